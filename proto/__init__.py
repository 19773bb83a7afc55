"""The wire contract, installed as `arena.proto`."""
