"""Seats a bot that was written for MIT Pokerbots: a folder with a commands.json."""
