"""The checks that anyone can make of a league's games against its published standings."""
