"""The text that PokerStars writes, and GGPoker's dialect of it."""
