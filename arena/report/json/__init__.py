"""Results as JSON, for programs. A released field is never removed or renamed."""
