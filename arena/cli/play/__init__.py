"""`arena play`: a person's game in the terminal."""
