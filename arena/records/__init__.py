"""A finished game, its encodings, and replaying it."""
