"""The reference bots, installed as `arena.reference_bots`. Each is an ordinary client of the SDK."""
