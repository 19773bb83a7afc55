"""Reading and writing files: text, TOML settings, whole writes, and the files that ship with the arena."""
