"""`leaks`: find the habits that cost a bot most, by playing its hands again with other actions."""
