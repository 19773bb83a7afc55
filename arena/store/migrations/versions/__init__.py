"""One file for each schema. A released one is never edited."""
