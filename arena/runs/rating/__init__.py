"""`rate`: how good one bot is, against @pro and against a best response."""
