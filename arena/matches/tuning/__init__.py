"""Finding good values of a bot's options by play."""
