"""Abstractions 2 and 3: one strategy for all decisions that are summed up as the same situation.

Situations. A decision is summed up in a few small numbers (features.py): the street, position,
opponents left, raises so far, who raised last on each earlier street, the price, the stack over
the pot, and the starting stack. Abstraction 3 adds the antes and a straddle.

Bets (lines.py). Sizes are shares of the pot after calling, and all-in is always offered. A size is
left out if it takes over 35% of the stack behind before the flop, or over 55% after it.

    Decision                    Heads-up                    Three to six seats
    First in, abstraction 3     to 2, 2.5 or 3.5 bb         the same
    First in, abstraction 2     to 2.2 or 4.5 bb            to 2.3 or 4.75 bb; small blind 100%
    Over a limp                 100% or 250%                100%
    Second raise                80% or 170%                 90% in position, 140% out of it
    Third raise                 55%                         55%
    Bet, two players left       33%, 75% or 150%            flop 33% or 80%; later 50% or 115%
    Bet into the last raiser    flop 40%; later 40%, 100%   the same
    Raise, two players left     65%                         65%
    Bet, more players left                                  50%

Only the small blind limps, only the big blind is a third caller, and nobody calls a second raise
cold unless it is all-in.

Cards (hand_rows.pyx). A situation starts with one row per bucket. Each time that it has had enough
visits, it is split further: by 6 kinds of board, then into 24, then into 72. So the detail goes to
the frequent decisions, most of them on the flop.

Tables (tables.py). Abstraction 2 also trains four shorter stacks. Abstraction 3 trains stacks from
a twentieth of the given one to twice it, with antes and, from three seats, a straddle. No stack is
under 4 bb.

Play. Abstraction 2 looks for the nearest situation (strategy.pyx). Abstraction 3 first chooses a
spot, whatever the size of the bet faced, so that a larger bet is never called more (spots.pyx).

Sampling (mccfr.pyx). An iteration takes 48 hands of the updating seat down the tree together,
which costs three to four times as much as one. Opponents act at random in 0.6% of their decisions,
so that answers to bad play are learned too. The average strategy weights iteration t by t squared,
and drops actions under 4%.
"""
