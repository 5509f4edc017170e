"""The rules, the state of a hand, and the simulation that plays it."""
