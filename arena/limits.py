"""Limits and defaults that the command line needs before it has imported anything slow."""

MAX_BOARDS = 10_000_000
MAX_JOBS = 1024
MAX_MEMORY_MB = 2**30
MAX_MS = 3_600_000
DEFAULT_BOARDS = 100
DEFAULT_TABLES = 1024
MAX_TABLES = 2048
"""The most games put to one bot process at once: this many of the largest turns fit in one message."""
