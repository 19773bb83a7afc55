"""What the organiser of a league reads."""
