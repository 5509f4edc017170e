"""AIVAT: takes the luck out of a heads-up hand against an agent that states its range."""
