"""Moved to `own_process`."""

from arena.bots.running.own_process import become_cleaner

__all__ = ["become_cleaner"]
