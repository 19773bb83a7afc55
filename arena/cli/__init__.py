"""The `arena` command. A command imports what it needs when it runs, to keep `--help` quick."""
