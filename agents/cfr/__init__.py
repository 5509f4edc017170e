"""The agents that search at each decision, and their configs."""
