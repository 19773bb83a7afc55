"""The league's SQLite database."""
