"""Looks for holes in @pro: `python benchmarks/pro_holes.py [--tables NAME...] [--rules NAME...]`.

A challenger is @pro with one rule laid over it, or a simple rule bot, among copies of @pro.

A deal is first played by @pro in every seat, which wins nothing in all. Then it is played again
for each seat in which a rule would have acted otherwise, and the difference is that rule's gain.
"""

import argparse
import asyncio

import exploiters
import numpy as np
from exploiters import raise_by
from pro import profits

from arena import Agent, AllIn, Bet, Call, Fold, GameState, HoldemSimulation, load_agent
from arena.cards.unknown import equity_vs_unknown

FOLD, CALL = Fold(), Call()


def table(seats, depth, **forced):
    return GameState([10 * depth] * seats, small_blind=5, big_blind=10, **forced)


TABLES = {
    "2": table(2, 100),
    "2-20bb": table(2, 20),
    "2-50bb": table(2, 50),
    "2-200bb": table(2, 200),
    "2-bb-ante": table(2, 100, big_blind_ante=10),
    "3-ante-30bb": table(3, 30, ante=1),
    "6": table(6, 100),
    "6-20bb": table(6, 20),
    "6-200bb": table(6, 200),
    "6-ante": table(6, 100, ante=1),
    "6-bb-ante": table(6, 100, big_blind_ante=10),
    "6-straddle": table(6, 100, straddle=20),
    "9": table(9, 100),
    "9-ante-40bb": table(9, 40, ante=1),
}


def is_first_in(state):
    return not state.board and all(move.kind == "fold" for move in state.actions)


def may_steal(state):
    return is_first_in(state) and state.position() in ("CO", "BTN", "SB")


def equity(state):
    return equity_vs_unknown(state.hole_cards, state.board, 1)


def checks(state, action):
    return action == CALL and not state.to_call


def raises(action):
    return action not in (FOLD, CALL)


def likeliest_after_the_flop(state, action, pro):
    if not state.board:
        return action
    actions, chances = pro._blueprints().for_table(state).strategy(state)
    return actions[chances.index(max(chances))]


def steals(state, action, pro):
    return raise_by(state, 0.6) if action == FOLD and may_steal(state) else action


def steals_with_the_minimum(state, action, pro):
    return raise_by(state, 0) if action == FOLD and may_steal(state) else action


def opens_large(state, action, pro):
    return raise_by(state, 1.6) if isinstance(action, Bet) and is_first_in(state) else action


def limps_for_folds(state, action, pro):
    return CALL if action == FOLD and may_steal(state) else action


def reraises_any_two(state, action, pro):
    is_chance = action == FOLD and not state.board and state.raises == 1
    return raise_by(state, 1) if is_chance and state.position() in ("SB", "BB") else action


def never_folds_the_big_blind(state, action, pro):
    is_cheap = not state.board and state.raises == 1 and state.to_call <= 3 * state.big_blind
    return CALL if action == FOLD and is_cheap and state.position() == "BB" else action


def bets_every_flop(state, action, pro):
    return raise_by(state, 0.33) if len(state.board) == 3 and checks(state, action) else action


def bets_the_minimum_for_checks(state, action, pro):
    return raise_by(state, 0) if state.board and checks(state, action) else action


def bluffs_every_river(state, action, pro):
    is_chance = len(state.board) == 5 and checks(state, action) and equity(state) < 0.4
    return raise_by(state, 1) if is_chance else action


def overbets_for_value(state, action, pro):
    is_chance = len(state.board) == 5 and not state.to_call and equity(state) > 0.97
    return raise_by(state, 3) if is_chance else action


def shoves_for_value(state, action, pro):
    return AllIn() if state.board and raises(action) and equity(state) > 0.95 else action


def raises_for_flop_folds(state, action, pro):
    is_chance = action == FOLD and len(state.board) == 3 and state.raises == 1
    return raise_by(state, 0.4) if is_chance and state.can_raise else action


def never_bluffs_the_river(state, action, pro):
    if len(state.board) == 5 and raises(action) and equity(state) < 0.5:
        return exploiters.give_up(state)
    return action


def folds_rivers_without_a_strong_hand(state, action, pro):
    is_chance = len(state.board) == 5 and state.to_call and action == CALL
    return FOLD if is_chance and equity(state) < 0.75 else action


RULES = {
    rule.__name__: rule
    for rule in (
        likeliest_after_the_flop,
        steals,
        steals_with_the_minimum,
        opens_large,
        limps_for_folds,
        reraises_any_two,
        never_folds_the_big_blind,
        bets_every_flop,
        bets_the_minimum_for_checks,
        bluffs_every_river,
        overbets_for_value,
        shoves_for_value,
        raises_for_flop_folds,
        never_bluffs_the_river,
        folds_rivers_without_a_strong_hand,
    )
}


class WithRule(Agent):
    """Draws as @pro does, so that a hand goes the same way until the rule changes it."""

    def __init__(self, source, rule=None):
        self.pro, self.rule, self.decisions = load_agent(source), rule, []

    async def act(self, hand_id, state):
        self.pro.rng = self.rng
        action = await self.pro.act(hand_id, state)
        if self.rule:
            return self.rule(state, action, self.pro)
        self.decisions.append((state, action))
        return action


async def gains(source, start, rules, seeds):
    """For each deal and rule, the big blinds per hand that the rule gains."""
    plain = [WithRule(source) for _ in range(start.seats)]
    others = [load_agent(source) for _ in range(start.seats)]
    challengers = [WithRule(source, rule) for rule in rules]
    won = np.zeros((len(seeds), len(rules)))
    for deal, seed in enumerate(seeds):
        usual = (await HoldemSimulation(start, plain, seed=seed, strict=True).run()).profits
        for seat, agent in enumerate(plain):
            for column, challenger in enumerate(challengers):
                rule, pro = challenger.rule, agent.pro
                if any(rule(state, action, pro) != action for state, action in agent.decisions):
                    seated = [*others[:seat], challenger, *others[seat + 1 :]]
                    final = await HoldemSimulation(start, seated, seed=seed, strict=True).run()
                    won[deal, column] += final.profits[seat] - usual[seat]
            agent.decisions.clear()
    return won / start.seats / start.big_blind


def in_bb_per_100(won):
    return f"{100 * won.mean():+.1f} ± {196 * won.std() / len(won) ** 0.5:.1f}"


def main(options):
    rules = options.rules or list(RULES)
    for name in options.tables or TABLES:
        start = TABLES[name]
        seeds = range(options.seed, options.seed + options.n // start.seats)
        if options.bots:
            others = [load_agent(options.agent) for _ in range(start.seats - 1)]
            found = {
                bot: asyncio.run(profits([agent, *others], start, seeds))
                for bot, agent in exploiters.BOTS.items()
            }
        else:
            won = asyncio.run(gains(options.agent, start, [RULES[rule] for rule in rules], seeds))
            found = dict(zip(rules, won.T, strict=True))
        best = sorted(found, key=lambda each: -found[each].mean())[: options.show]
        print(name, *(f"{each} {in_bb_per_100(found[each])}" for each in best), sep=" | ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="@pro")
    parser.add_argument("--tables", nargs="*", choices=TABLES)
    parser.add_argument("--rules", nargs="*", choices=RULES)
    parser.add_argument("--bots", action="store_true", help="the rule bots in place of the rules")
    parser.add_argument("--show", type=int, default=3, help="how many of the best at each table")
    parser.add_argument("--seed", type=int, default=0, help="of the first deal")
    parser.add_argument("-n", type=int, default=120_000, help="hands for each challenger")
    main(parser.parse_args())
