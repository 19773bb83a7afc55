"""Which matches a league is made of, which boards are missing, and how long they will take."""
