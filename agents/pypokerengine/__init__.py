"""Seats a player that was written for PyPokerEngine."""
