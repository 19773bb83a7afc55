"""Units of work, the workers that play them, and the commands that need no league."""
