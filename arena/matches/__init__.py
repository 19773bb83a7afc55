"""The commands that play with no league: match, compare, check, a person's game, and asking a turn again."""
