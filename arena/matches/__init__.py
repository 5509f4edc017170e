"""Runs of many hands: compare, duel and generate."""
