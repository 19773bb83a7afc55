"""The reference bots, installed as `arena.reference_bots`. Each is an ordinary client of the SDK."""

# Stored games are labelled with these. Raise a bot's number whenever its play changes.
VERSIONS = {"random": 1, "greedy": 1, "careful": 1, "tactician": 1, "searcher": 1, "learner": 1}
