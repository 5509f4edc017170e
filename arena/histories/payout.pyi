"""Compares what a history pays with what the engine awards. It is for replay.pyx only."""
