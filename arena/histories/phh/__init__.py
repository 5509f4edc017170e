"""Poker Hand History (PHH): a TOML document per hand, or a table per hand in a .phhs file."""
