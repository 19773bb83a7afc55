"""Results in, numbers out: TrueSkill, intervals and tests."""
