"""`arena play`: a person at a table of bots, in the browser."""
