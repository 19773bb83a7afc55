"""A league: its settings, entries, schedule and standings."""
