"""The public `compare`, `duel` and `generate`: matches, with their progress and files."""
