"""Writing the files that leave the league: its standings, its site, and the feedback for entrants."""
