"""The card abstraction that both kinds of blueprint use: hands sorted into buckets.

On the river, a hand's level is its exact equity against the 990 hands that it does not block,
stretched so that strong hands are told apart more finely. On the flop and the turn it has two
features: the mean and the spread of its level over the cards to come. The spread separates a draw
from a made hand of the same equity. Buckets come from halving the most scattered group again and
again, so one set of tables serves every number of buckets.
"""
