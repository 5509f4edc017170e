"""Abstraction 1: a strategy for every node of the betting tree of a bet menu.

Every line is played once on the engine's rules to build the tree, and a node gets its storage when
it is first visited. A player remembers only the current street's bucket. With three or more
players, lines that reach the same chips and the same last raiser share a node.
"""
