"""Follows `Tables` with one `GameState` per table, and checks everything that a step shows.

Observations and masks are worked out again here from GameState's public reads, as
docs/reference/tables.md defines them.
"""

import numpy as np

from arena import AllIn, Bet, Call, Fold, Kind, Round, evaluate
from arena.game.bet_sizes import Basis, parse_sizes

STREETS = [Round.PREFLOP, Round.FLOP, Round.TURN, Round.RIVER]
HANDS_BY_CATEGORY = [1277, 2860, 858, 858, 10, 1277, 156, 156, 10]


def expected_actions(state, sizes):
    """Each index's Action, or None where it must be masked."""
    bet, pot, owed = (round(x / state.chip) for x in (state.current_bet, state.pot, state.to_call))
    actions, seen = [Fold() if owed else None, Call()], set()
    for size, streets in sizes.items():
        lift = (
            (pot + owed) * size.number / 100 if size.basis is Basis.POT else bet * (size.number - 1)
        )
        action = Bet((bet + round(lift)) * state.chip)
        offered = STREETS.index(state.round) in streets and (size.as_raise if owed else size.as_bet)
        move = state.apply(action).actions[-1] if offered else None
        if move and is_raise(move) and not (move.correction or move.all_in or move.total in seen):
            seen.add(move.total)
            actions.append(Bet(move.total))
        else:
            actions.append(None)
    return [*actions, AllIn() if is_raise(state.apply(AllIn()).actions[-1]) else None]


def is_raise(move):
    return move.kind in (Kind.BET, Kind.RAISE)


def expected_observation(state, with_strength):
    seat, rules, unit = state.to_act, state.rules, 100 * state.big_blind
    order = sorted(state.dealt_in, key=lambda other: (other - seat) % state.seats)
    stacks, bets, paid, in_hand = state.stacks, state.bets, state.paid, state.in_hand
    cards = np.zeros(104)
    cards[[*state.hole_cards, *(52 + card for card in state.board)]] = 1
    street = [state.round is each for each in STREETS]

    back, players = state.position_index(), len(order)
    straddle = rules.straddle * (players > 2)
    position = [
        seat == state.dealer,
        back == 1 and not rules.dead_small_blind,
        back == 0,
        straddle > 0 and back == players - 1,
        1 - order.index(state.dealer) / (players - 1),
    ]
    deepest = max(stacks[other] + bets[other] for other in in_hand if other != seat)
    behind = max(min(state.max_bet, deepest) - state.current_bet, 0)
    pot, owed = state.pot, state.to_call
    left = 4 if rules.max_raises is None else min(rules.max_raises - state.raises, 4)
    betting = [pot / unit, owed / unit, state.min_raise / unit, owed / (pot + owed)]
    betting += [behind / (pot + owed + behind), state.raises / 4, left / 4]
    betting += [players / 16, len(in_hand) / 16]
    table = [x / state.big_blind for x in (rules.small_blind, rules.ante, rules.big_blind_ante)]
    table += [straddle / state.big_blind, rules.rake_percent / 100, (rules.rake_cap or 0) / unit]

    seats = np.zeros((16, 4))
    seats[:players] = [
        (n in in_hand, stacks[n] / unit, bets[n] / unit, paid[n] / unit) for n in order
    ]
    history, kept, pot = np.zeros((4, 4, 4)), [0] * 4, 0
    for move in state.moves:
        pot += -move.amount if move.kind is Kind.RETURN else move.amount
        if is_raise(move):
            at = STREETS.index(move.round)
            who = move.seat == seat, order.index(move.seat) / players
            history[at, min(kept[at], 3)] = *who, move.total / unit, move.amount / pot
            kept[at] += 1
    parts = [cards, street, position, betting, table, seats.ravel(), history.ravel()]
    return np.concatenate([*parts, expected_strength(state)] if with_strength else parts)


def expected_strength(state):
    row, (first, second) = np.zeros(10), state.hole_cards
    if not state.board:
        row[int(first.rank == second.rank)] = 1
        return row
    category, place = divmod(evaluate([first, second, *state.board]), 4096)
    row[category], row[9] = 1, (category + place / HANDS_BY_CATEGORY[category]) / 9
    return row


def dealt_like(state, shown):
    """`state`, played on to its next decision or its end with the cards of `shown`."""
    state = state.advance()
    while due := state.cards_due:
        seat, size = state.to_deal, len(state.board)
        state = state.deal(shown.board[size : size + due] if seat is None else shown.hands[seat])
    return state


class TableChecker:
    """`start` must be the one that the tables were given, if any."""

    def __init__(self, tables, start=None):
        self.tables, self.start, self.sizes = tables, start, parse_sizes(tables.encoder.bets)
        self.shown = tables.reset()
        self.states = [self._new_hand(index) for index in range(len(tables))]
        self.hands = 0
        self._check_shown()

    def _new_hand(self, index):
        shown = self.tables.state(index)
        is_dealt = self.start is not None and self.start.to_act is not None
        first = self.start.with_hands(shown.hands) if is_dealt else self.start or shown.opening()
        return dealt_like(first, shown)

    def step(self, actions, amounts=None):
        self.shown = self.tables.step(actions, amounts)
        rewards = np.zeros(self.shown.rewards.shape)
        for index, state in enumerate(self.states):
            action = self.menus[index][actions[index]]
            if amounts is not None and amounts[index] and actions[index] > 1:
                action = Bet(amounts[index] * state.big_blind)
            done = self.shown.done[index]
            shown = self.tables.final_state(index) if done else self.tables.state(index)
            state = dealt_like(state.apply(action), shown)
            assert state == shown and state.is_complete == done
            assert state.actions[-1].correction is None
            if done:
                rewards[index] = np.divide(state.profits, state.big_blind)
            self.states[index] = self._new_hand(index) if done else state
            self.hands += int(done)
        assert np.allclose(self.shown.rewards, rewards, 1e-6, 0)
        self._check_shown()

    def _check_shown(self):
        encoder = self.tables.encoder
        self.menus = [expected_actions(state, self.sizes) for state in self.states]
        expected = [expected_observation(state, encoder.hand_strength) for state in self.states]
        np.testing.assert_allclose(self.shown.observations, expected, 1e-5, 1e-12)
        assert self.shown.masks.tolist() == [[a is not None for a in menu] for menu in self.menus]
        assert self.shown.seats.tolist() == [state.to_act for state in self.states]
        assert np.array_equal(self.shown.observations, [*map(encoder.observe, self.states)])
        for state, menu in zip(self.states, self.menus, strict=True):
            assert menu == [
                encoder.action(state, index) if legal else None
                for index, legal in enumerate(encoder.mask(state))
            ]
