"""From what a user names or sends to a program that is ready to start."""
