"""The errors that a user is shown, and making any text safe to show."""
