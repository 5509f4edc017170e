"""The shipped field and example bots, installed as `arena.examples`."""
