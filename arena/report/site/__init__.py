"""The static site in `leaderboards/NAME/`."""
