"""Decision-time search: depth-limited CFR over ranges, for the `cfr_*` agents.

1. Buckets. The combos that fit the board are sorted into 32 buckets, with draws apart from made
   hands. Run-outs give each bucket's equity against each other one. They are enumerated from the
   turn on, and are a fixed sample before it.
2. Ranges. Each opponent is a mixture of eight styles (styles.py), of which four ignore their
   cards. Every public action updates the range and the weight of each style. The agent's own range
   follows from its earlier strategies in the hand.
3. Tree. The engine's rules build the betting tree for the rest of the street. One round of betting
   on the river stands for the later streets. Rare lines with little at stake are cut until the
   tree fits its limit.
4. CFR. Discounted CFR+ updates the agent's strategy, and the free part of up to two opponents'
   ranges. The rest plays as the styles predict. Each iteration covers whole ranges. If no opponent
   has a free part, one iteration finds the exact best response.
5. Play. The agent draws from the average strategy of its bucket, without the actions that have
   under 15% of the likeliest one's chance.

An agent that starts from @pro keeps, for each opponent, the odds that the styles explain its play
better than @pro's strategy does (baseline.py). The odds start at 1 to 10, and the opponent has
departed from @pro while they are above even. They never fall below 1 to 300, so that a change of
play is noticed, and above 10,000 to 1 they are final.
"""
