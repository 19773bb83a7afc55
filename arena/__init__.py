"""Spades Arena. The public Python API is `arena.sdk`; every other module is private."""
