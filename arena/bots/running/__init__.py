"""Starting bot processes, reading their output, and cleaning up after them."""
