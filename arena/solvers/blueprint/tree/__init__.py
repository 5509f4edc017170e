"""Abstraction 1: a strategy for every node of the betting tree of a bet menu."""
