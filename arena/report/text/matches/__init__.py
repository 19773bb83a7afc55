"""The results of `match`, `compare`, `tune` and `check`."""
