"""Random hands beside PokerKit. For a long run: python tests/game/test_pokerkit.py 100000"""

import random
import sys
from collections import Counter
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain

import pytest
from pokerkit import Automation, Mode, NoLimitTexasHoldem, StandardHighHand, rake

from arena import Bet, Call, Fold, GameState, Kind, Round, assert_valid_game_state
from arena.cards.card import DECK, format_cards

BY_HAND = (Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING)
AUTOMATED = tuple(step for step in Automation if step not in BY_HAND)
SHORT_BIG_BLIND = "set aside: a call priced at a short big blind"
SHORT_FIRST_ALL_IN = "played on: a checker or limper may raise a short first all-in"
RUN_OF_ALL_INS = "played on: short all-ins reopen the betting, and one more closes it again"
ODD_CHIPS = "played on: all odd chips go to one player"
STRADDLE_RAISE = "played on: a straddle does not set the minimum raise"
RAKE_ROUNDING = "played on: each pot's rake is rounded to the nearest chip"
RAKE_ELSEWHERE = "set aside: the cap is per pot, and a winner's last bet is not raked"
OPTIONS = ("big-blind ante", "straddle", "posted and dead blinds", "rake", "run twice")


class RememberedHand(StandardHighHand):
    """PokerKit's own ranking, kept: it asks for the same hands many times in a showdown."""

    @classmethod
    def from_game(cls, hole_cards, board_cards=()):
        return _ranked(tuple(hole_cards), tuple(board_cards))


_ranked = lru_cache(maxsize=64)(StandardHighHand.from_game)


class Holdem(NoLimitTexasHoldem):
    hand_types = (RememberedHand,)


class Pair:
    """One hand on both engines. PokerKit numbers its seats from the button's left."""

    def __init__(self, rng):
        seats, small_blind = rng.randint(2, 9), rng.randint(1, 5)
        big_blind, ante = rng.randint(small_blind + 1, 10), rng.choice([0, 0, 1, 3])
        stacks = [rng.randint(1, rng.choice([40, 200, 200, 2000])) for _ in range(seats)]
        self.rng, self.deck, self.notes = rng, rng.sample(DECK, 52), set()
        self.ours = GameState(
            stacks,
            small_blind=small_blind,
            big_blind=big_blind,
            ante=ante,
            dealer=rng.randrange(seats),
            max_raises=None,
            chip=1,
        ).advance()
        self.order = [(self.ours.dealer + 1 + index) % seats for index in range(seats)]
        self.theirs = Holdem.create_state(
            AUTOMATED,
            ante_trimming_status=True,
            raw_antes=ante,
            raw_blinds_or_straddles=(small_blind, big_blind),
            min_bet=big_blind,
            raw_starting_stacks=[stacks[seat] for seat in self.order],
            player_count=seats,
            mode=Mode.TOURNAMENT,
        )

    def play(self):
        while not self.ours.is_complete:
            if self.ours.cards_due:
                self.deal()
            elif self.prices_a_short_big_blind():
                return {SHORT_BIG_BLIND}
            else:
                self.decide()
        self.compare_stacks()
        return self.notes or {"agreed"}

    def deal(self):
        cards, seat = [self.deck.pop() for _ in range(self.ours.cards_due)], self.ours.to_deal
        if seat is None:
            self.pass_an_empty_turn()
            self.theirs.burn_card("??")
            self.theirs.deal_board(format_cards(cards))
        else:
            self.theirs.deal_hole(format_cards(cards), self.order.index(seat))
        self.ours = self.ours.deal(cards)

    def pass_an_empty_turn(self):
        """PokerKit asks the last player with chips to check, when it can do nothing else."""
        if self.theirs.actor_index is not None and len(self.ours.active) == 1:
            assert not self.theirs.checking_or_calling_amount
            assert not self.theirs.can_complete_bet_or_raise_to()
            self.theirs.check_or_call()

    def prices_a_short_big_blind(self):
        ours = self.ours
        return ours.round is Round.PREFLOP and ours.current_bet > max(ours.bets)

    def decide(self):
        ours, theirs = self.ours, self.theirs
        assert theirs.actor_index == self.order.index(ours.to_act)
        assert theirs.checking_or_calling_amount == ours.to_call
        they_allow_a_raise = theirs.can_complete_bet_or_raise_to()
        if they_allow_a_raise and not ours.can_raise:
            assert self.faces_a_short_first_all_in()
            self.notes.add(SHORT_FIRST_ALL_IN)
        elif ours.can_raise and not they_allow_a_raise:
            assert self.faces_a_run_of_short_all_ins()
            self.notes.add(RUN_OF_ALL_INS)
        choice = self.rng.random()
        if choice < 0.25 and ours.to_call:
            theirs.fold()
            self.ours = ours.apply(Fold())
        elif choice > 0.7 and ours.can_raise and they_allow_a_raise:
            least, most = int(ours.min_bet), int(ours.max_bet)
            self.compare_least_raise(theirs.min_completion_betting_or_raising_to_amount)
            assert theirs.max_completion_betting_or_raising_to_amount == most
            total = self.rng.choice([least, least, most, self.rng.randint(least, most)])
            theirs.complete_bet_or_raise_to(total)
            self.ours = ours.apply(Bet(total))
        else:
            theirs.check_or_call()
            self.ours = ours.apply(Call())
        assert self.ours.actions[-1].correction is None

    def compare_least_raise(self, theirs):
        assert theirs == self.ours.min_bet

    def faces_a_short_first_all_in(self):
        ours = self.ours
        street = [move for move in ours.actions if move.round is ours.round]
        lifts = [move for move in street if move.kind in (Kind.BET, Kind.RAISE)]
        opening = ours.big_blind if ours.round is Round.PREFLOP else 0
        has_acted = any(move.seat == ours.to_act for move in street)
        return has_acted and lifts[0].all_in and lifts[0].total - opening < ours.big_blind

    def faces_a_run_of_short_all_ins(self):
        ours = self.ours
        street = [move for move in ours.actions if move.round is ours.round]
        last = [move for move in street if move.kind in (Kind.BET, Kind.RAISE)][-3:]
        grown = ours.current_bet - ours.bets[ours.to_act]
        is_short = last[-1].total - last[-2].total < ours.min_raise
        return [move.all_in for move in last] == [True] * 3 and is_short and grown >= ours.min_raise

    def compare_stacks(self):
        assert_valid_game_state(self.ours)
        assert not self.theirs.status
        odd_chips = Counter()
        for pot in chain(*self.ours.pots_by_board):
            odd_chips.update({seat: pot.amount % len(pot.awards) for seat, _ in pot.awards})
        for pot in self.ours.pots * (len(self.ours.boards) - 1):  # it merges pots, then halves
            odd_chips.update({seat: pot.amount % 2 for seat, _ in pot.awards})
        for seat, stack in zip(self.order, self.theirs.stacks, strict=True):
            assert abs(stack - self.ours.stacks[seat]) <= odd_chips[seat]
            if stack != self.ours.stacks[seat]:
                self.notes.add(ODD_CHIPS)


class PairWithOption(Pair):
    """Every stack covers its forced bets: the engines differ in which a short one pays first."""

    def __init__(self, rng, option):
        seats = rng.randint(4 if option.startswith("posted") else 3, 7)
        stacks = [rng.randint(1, rng.choice([40, 200, 2000])) for _ in range(seats)]
        blinds, antes, theirs = [5, 10] + [0] * (seats - 2), [0] * seats, {"mode": Mode.TOURNAMENT}
        rules = GameState(stacks, small_blind=5, big_blind=10, max_raises=None, chip=1).rules
        posts = None
        if option == "big-blind ante":
            antes[1] = rng.randint(1, 15)
            rules = replace(rules, big_blind_ante=antes[1])
        elif option == "straddle":
            blinds[2] = rng.choice([20, 25])
            rules = replace(rules, straddle=blinds[2])
        elif option == "rake":
            percent, cap = rng.choice([2.5, 5, 10]), rng.choice([None, 8])
            rules = replace(rules, rake_percent=percent, rake_cap=cap)
            theirs["rake"] = partial(
                rake, percentage=percent / 100, cap=cap or 10**9, no_flop_no_drop=True
            )
        elif option == "run twice":
            theirs["mode"] = Mode.CASH_GAME
        else:
            poster = rng.randrange(2, seats)
            blinds[poster], antes[poster] = -10, rng.choice([0, 5])  # PokerKit's way to say so
            posts = [(0, "small_blind", 5), (1, "big_blind", 10)]
            posts += [(poster, "dead_blind", antes[poster]), (poster, "posted_blind", 10)]
        stacks = [sum(map(abs, chips)) for chips in zip(stacks, blinds, antes, strict=True)]
        self.rng, self.deck, self.notes = rng, rng.sample(DECK, 52), set()
        self.option, self.order = option, list(range(seats))
        self.ours = GameState.from_rules(rules, stacks, seats - 1).advance()
        if posts:
            self.ours = GameState._recorded(stacks, rules, seats - 1, posts).advance()
        automated = [step for step in AUTOMATED if step is not Automation.RUNOUT_COUNT_SELECTION]
        self.theirs = Holdem.create_state(
            automated, False, antes, blinds, 10, stacks, seats, **theirs
        )

    def deal(self):
        ours = self.ours
        if self.option != "run twice" or ours.to_deal is not None or len(ours.active) > 1:
            super().deal()
            return
        self.pass_an_empty_turn()
        while self.theirs.can_select_runout_count():
            self.theirs.select_runout_count(2)
        boards = [list(ours.board), list(ours.board)]
        for board in boards:
            while len(board) < 5:
                cards = [self.deck.pop() for _ in range(1 if board else 3)]
                self.theirs.burn_card("??")
                self.theirs.deal_board(format_cards(cards))
                board += cards
        self.ours = ours.run_out(boards)
        self.notes.add("two boards")

    def compare_least_raise(self, theirs):
        if theirs < self.ours.min_bet and self.is_straddled():
            self.notes.add(STRADDLE_RAISE)
        else:
            super().compare_least_raise(theirs)

    def is_straddled(self):
        return self.option == "straddle" and self.ours.round is Round.PREFLOP

    def faces_a_short_first_all_in(self):
        return self.is_straddled() or super().faces_a_short_first_all_in()

    def compare_stacks(self):
        ours, theirs = self.ours, tuple(self.theirs.stacks)
        if self.option != "rake" or theirs == ours.stacks:
            super().compare_stacks()
            return
        assert_valid_game_state(ours)
        last_street = [move for move in ours.actions if move.round is ours.actions[-1].round]
        called = sum(move.amount > 0 for move in last_street) > 1
        if (ours.rules.rake_cap and len(ours.pots) > 1) or (called and not ours.went_to_showdown):
            self.notes.add(RAKE_ELSEWHERE)
            return
        for seat, stack in enumerate(theirs):
            pots = [pot for pot in ours.pots if seat in dict(pot.awards)]
            assert abs(stack - ours.stacks[seat]) <= sum(len(pot.awards) for pot in pots)
        self.notes.add(RAKE_ROUNDING)


def compare_engines(seeds, option=None):
    outcomes = Counter()
    for seed in seeds:
        pair = PairWithOption(random.Random(seed), option) if option else Pair(random.Random(seed))
        try:
            outcomes.update(pair.play())
        except Exception as error:
            error.add_note(f"seed {seed}: {pair.ours!r}\n{pair.ours.moves}")
            raise
    return outcomes


@pytest.mark.slow
def test_random_hands_agree_with_pokerkit():
    assert compare_engines(range(300))["agreed"] > 240


def test_a_further_short_all_in_does_not_close_the_betting_again():
    assert compare_engines([18134, 21407])[RUN_OF_ALL_INS] == 2


@pytest.mark.parametrize("option", OPTIONS)
def test_the_options_of_real_tables_agree_with_pokerkit(option):
    outcomes = compare_engines(range(40), option)
    assert outcomes["two boards" if option == "run twice" else "agreed"] >= 8


if __name__ == "__main__":
    for option in (None, *OPTIONS):
        hands = int(sys.argv[1]) // (10 if option else 1)
        print(f"{hands:,} hands with {option or 'no option'}:")
        print(*compare_engines(range(hands), option).most_common(), sep="\n")
