"""The card abstraction that both kinds of blueprint use: hands sorted into buckets."""
