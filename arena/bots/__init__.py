"""Naming, building, starting and stopping a bot."""
