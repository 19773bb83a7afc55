"""What the games show: a bot's statistics and logs, highlights, and finding games."""
