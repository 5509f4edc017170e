"""Turns what a user names (folders, files, JSON, classes) into configs and agents."""
