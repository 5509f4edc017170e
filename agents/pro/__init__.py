"""`@pro`, the standard opponent, and the agents that are built on it."""
