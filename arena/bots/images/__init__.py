"""Images: building them from source, vetting them, and keeping each part of them once."""
