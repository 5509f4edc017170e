"""Bots outside this process: HTTP servers and ACPC programs."""
