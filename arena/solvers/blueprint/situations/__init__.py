"""Abstraction 2: one strategy for all decisions that are summed up as the same situation."""
