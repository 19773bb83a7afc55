"""The game of Spades, with no I/O, clock or random state."""
