"""Comparing two bots by the hands that they play from the same positions."""
