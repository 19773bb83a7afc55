"""Turns results into TrueSkill ratings, intervals and statistical tests."""
