"""`duel`: play two agents on the same cards until it is clear which is better."""
