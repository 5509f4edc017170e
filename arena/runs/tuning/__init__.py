"""`tune`: search a bot's parameters, and measure what the result gains."""
