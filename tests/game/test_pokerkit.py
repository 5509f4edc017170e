"""Random hands beside PokerKit. For a long run: python tests/game/test_pokerkit.py 100000"""

import random
import sys
from collections import Counter
from functools import lru_cache

from pokerkit import Automation, Mode, NoLimitTexasHoldem, StandardHighHand

from arena import Bet, Call, Fold, GameState, Kind, Round, assert_valid_game_state
from arena.cards.card import DECK, format_cards

BY_HAND = (Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING)
AUTOMATED = tuple(step for step in Automation if step not in BY_HAND)
SHORT_BIG_BLIND = "set aside: a call priced at a short big blind"
SHORT_FIRST_ALL_IN = "played on: a checker or limper may raise a short first all-in"
RUN_OF_ALL_INS = "played on: short all-ins reopen the betting, and one more closes it again"
ODD_CHIPS = "played on: all odd chips go to one player"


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
            assert theirs.min_completion_betting_or_raising_to_amount == least
            assert theirs.max_completion_betting_or_raising_to_amount == most
            total = self.rng.choice([least, least, most, self.rng.randint(least, most)])
            theirs.complete_bet_or_raise_to(total)
            self.ours = ours.apply(Bet(total))
        else:
            theirs.check_or_call()
            self.ours = ours.apply(Call())
        assert self.ours.actions[-1].correction is None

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
        for pot in self.ours.pots:
            odd_chips.update({seat: pot.amount % len(pot.awards) for seat, _ in pot.awards})
        for seat, stack in zip(self.order, self.theirs.stacks, strict=True):
            assert abs(stack - self.ours.stacks[seat]) <= odd_chips[seat]
            if stack != self.ours.stacks[seat]:
                self.notes.add(ODD_CHIPS)


def compare_engines(seeds):
    outcomes = Counter()
    for seed in seeds:
        pair = Pair(random.Random(seed))
        try:
            outcomes.update(pair.play())
        except Exception as error:
            error.add_note(f"seed {seed}: {pair.ours!r}\n{pair.ours.moves}")
            raise
    return outcomes


def test_random_hands_agree_with_pokerkit():
    assert compare_engines(range(300))["agreed"] > 240


def test_a_further_short_all_in_does_not_close_the_betting_again():
    assert compare_engines([18134, 21407])[RUN_OF_ALL_INS] == 2


if __name__ == "__main__":
    print(*compare_engines(range(int(sys.argv[1]))).most_common(), sep="\n")
