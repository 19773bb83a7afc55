"""Writing the files that leave the league: its standings, its site, and the feedback for entrants."""

from arena.publishing.site import publish

__all__ = ["publish"]
