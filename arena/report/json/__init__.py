"""Filling in the models of `arena.documents` from results."""
