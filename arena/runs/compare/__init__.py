"""`compare`: rank a field over every seating."""
