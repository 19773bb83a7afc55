"""The generated wire messages, and their translation to and from the rules' types."""
