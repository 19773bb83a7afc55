"""Judging the moves of recorded games by what each seat could know."""
