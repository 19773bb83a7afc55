"""The limit on the size of a request."""

MAX_TABLES = 2048
"""The most games put to one bot process at once: this many of the largest turns fit in one message."""
