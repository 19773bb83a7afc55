"""Entering bots in a league, and taking them out."""
