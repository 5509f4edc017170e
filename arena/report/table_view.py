"""A hand as the plain data that assets/table.js draws, one step at a time.

A view has these keys. Amounts are text, so the page never rounds one.

    names, positions, hands        by seat; the name is None for a seat that sits out
    stacks, bets, equities         by seat; a bet reads "raise 3", "check" or "wins 7"
    folded, winners                by seat, true or false
    dealer, acting                 a seat; `acting` is the one that has just moved, or None
    turn                           the seat that is to act; only a live table sets it
    boards                         the cards shown of each board
    pot                            the line in the middle of the table
    pots                           for each pot and for the rake, a title and then a sentence

A sentence is a list of text, seat numbers (shown as names) and lists of cards.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from arena.cards.card import Card
from arena.cards.equity import equity
from arena.cards.evaluator import evaluate
from arena.game.records import STREET_NAMES, Kind, Move, Pot, Round
from arena.game.replay import decisions
from arena.game.state import GameState
from arena.report.amounts import Amounts

EQUITY_TRIALS = 10_000  # before the flop; afterwards every runout is counted
_BOARD_SIZES = (0, 3, 4, 5)  # by street
_VERBS = {
    Kind.ANTE: " posts an ante of {amount}",
    Kind.BIG_BLIND_ANTE: " posts an ante of {amount}",
    Kind.SMALL_BLIND: " posts the small blind of {amount}",
    Kind.BIG_BLIND: " posts the big blind of {amount}",
    Kind.STRADDLE: " straddles to {total}",
    Kind.POSTED_BLIND: " posts a blind of {amount}",
    Kind.DEAD_BLIND: " posts a dead blind of {amount}",
    Kind.FOLD: " folds",
    Kind.CHECK: " checks",
    Kind.CALL: " calls {amount}",
    Kind.BET: " bets {amount}",
    Kind.RAISE: " raises to {total}",
    Kind.RETURN: " takes back {amount}",
}
_CATEGORY_SHIFT = 12  # a strength has its category above this many bits
_CATEGORIES = (
    "a high card",
    "a pair",
    "two pair",
    "three of a kind",
    "a straight",
    "a flush",
    "a full house",
    "four of a kind",
    "a straight flush",
)

View = dict[str, Any]
Sentence = list[str | int | list[str]]


class Step(NamedTuple):
    text: Sentence
    view: View  # the table afterwards
    move: int | None = None  # its index in `state.moves`


def changes(before: View, after: View) -> View:
    """What `PokerTable.changed` needs to turn one view into the other."""
    changed = {key: value for key, value in after.items() if before.get(key, ()) != value}
    for key in ("stacks", "bets", "folded"):
        if before and key in changed:
            pairs = enumerate(zip(before[key], after[key], strict=True))
            changed[key] = {str(seat): new for seat, (old, new) in pairs if old != new}
    return changed


def card_names(cards: Sequence[Card]) -> list[str]:
    return [str(card) for card in cards]


class TableView:
    """Shows only the cards in `state`, and equity only while every hand still in is known."""

    def __init__(self, state: GameState, names: Sequence[str], amounts: Amounts) -> None:
        self.state, self.amounts, self.hands = state, amounts, state.hands
        self.live, self.stacks = list(state.dealt_in), list(state.starting_stacks)
        self.total, self.street = state.house_chips, 0
        self.side_pots: Sequence[Pot] = ()  # with the main pot, as the last street ended
        self.showing_equity, self.just_folded = True, False
        seats = range(state.seats)
        self.view: View = {
            "names": [names[seat] if seat in self.live else None for seat in seats],
            "positions": [state.position(seat) if seat in self.live else "" for seat in seats],
            "hands": [card_names(sorted(cards, reverse=True)) for cards in self.hands],
            "dealer": state.dealer,
            "stacks": [amounts[stack] for stack in self.stacks],
            "bets": [""] * state.seats,
            "winners": [False] * state.seats,
            "boards": [[]],
            "acting": None,
            "pot": "",
        }
        self._show_chances()

    def steps(
        self,
        withheld: Sequence[float] | None = None,
        rake: Sequence[float] | None = None,
        is_averaged: bool = False,
    ) -> Iterator[Step]:
        """Every move and deal so far, and the result if there is one.

        `withheld` is, by seat, what a history paid out less than the rules award, and `rake` is the
        part of that which the pots did not pay. The rest comes from cash-outs and bonuses, or
        with `is_averaged` from paying an all-in its mean.
        """
        state, moves = self.state, self.state.moves
        next_rounds = [*(move.round for move in moves[1:]), state.round]
        for index, (move, next_round) in enumerate(zip(moves, next_rounds, strict=False)):
            yield from self._deal_until(move.round.street)
            yield self._play(move, Round.PREFLOP <= move.round < next_round, index)
        yield from self._deal_the_rest()
        if state.is_complete:
            nothing = [0.0] * state.seats
            yield self._settle(withheld or nothing, rake or nothing, is_averaged)

    def _play(self, move: Move, ends_street: bool, index: int) -> Step:
        seat, kind, amounts = move.seat, move.kind, self.amounts
        paid = -move.amount if kind is Kind.RETURN else move.amount
        self.stacks[seat] -= paid
        self.total += paid
        stacks, bets = self.view["stacks"].copy(), self.view["bets"].copy()
        stacks[seat] = "all-in" if move.all_in else amounts[self.stacks[seat]]
        bet = amounts[move.total] if move.total else ""
        bets[seat] = f"{kind} {bet}".strip() if kind.is_decision else bet
        self.view = self.view | {"stacks": stacks, "bets": bets, "acting": seat}
        self.view["pot"] = f"Pot {amounts[self.total]}"
        if ends_street:
            self.side_pots = self._side_pots_after(move.round)
        if self.just_folded or (ends_street and self.side_pots):
            self._show_chances()
        if kind is Kind.FOLD:  # for this one step the seat still shows the equity that it gives up
            self.live.remove(seat)
            self.just_folded = True
        text = _VERBS[kind].format(amount=amounts[move.amount], total=bet)
        if kind is Kind.CALL and move.total != move.amount:
            text += f" ({bet} in all)"
        if move.all_in:
            text += " and is all-in"
        return Step([seat, text], self.view, index)

    def _side_pots_after(self, round_: Round) -> Sequence[Pot]:
        """Mid-hand, a bet that is not yet called would read as a side pot, so ask a later state."""
        if not self.state.all_in:
            return ()
        later = (before for before, _ in decisions(self.state) if before.round > round_)
        pots = next(later, self.state).pots
        return pots if len(pots) > 1 else ()

    def _deal_until(self, street: int) -> Iterator[Step]:
        while self.street < street:
            self.street += 1
            board = card_names(self.state.board[: _BOARD_SIZES[self.street]])
            yield self._deal("", self.street, [board])

    def _deal_the_rest(self) -> Iterator[Step]:
        boards = [card_names(board) for board in self.state.boards]
        if len(boards) < 2:
            yield from self._deal_until(_BOARD_SIZES.index(len(self.state.board)))
            return
        self.showing_equity = False  # it is reckoned for one board
        shown = self.view["boards"] * len(boards)
        for number, board in enumerate(boards):
            for street in range(self.street + 1, len(_BOARD_SIZES)):
                shown = shown.copy()  # each step keeps its own
                shown[number] = board[: _BOARD_SIZES[street]]
                yield self._deal(f" of board {number + 1}", street, shown, number)

    def _deal(self, which: str, street: int, boards: list[list[str]], number: int = 0) -> Step:
        self.view = self.view | {"boards": boards, "bets": [""] * self.state.seats, "acting": None}
        self._show_chances()
        fresh = boards[number][_BOARD_SIZES[street - 1] :]
        return Step([f"{STREET_NAMES[street].capitalize()}{which} ", fresh], self.view)

    def _show_chances(self) -> None:
        """Bring up to date who is still in, which pots they can win, and their equity."""
        pots = [
            (pot.amount, [seat for seat in pot.eligible if seat in self.live])
            for pot in self.side_pots
        ]
        self.view["folded"] = [seat not in self.live for seat in range(self.state.seats)]
        self.view["equities"] = self._equities(pots or [(1, self.live)])
        self.view["pots"] = [
            [f"{title}: {self.amounts[amount]}", ", which ", *_listed(seats, "or"), " can win"]
            for title, (amount, seats) in zip(_pot_titles(len(pots)), pots, strict=False)
        ]
        self.just_folded = False

    def _equities(self, pots: list[tuple[float, list[int]]]) -> list[str]:
        """Each seat's expected share of all the pots."""
        texts = [""] * self.state.seats
        if (
            self.showing_equity
            and len(self.live) > 1
            and all(self.hands[seat] for seat in self.live)
        ):
            board = self.state.board[: len(self.view["boards"][0])]
            expected = dict.fromkeys(self.live, 0.0)
            for amount, seats in pots:
                shares = _shares(tuple(self.hands[seat] for seat in seats), board)
                for seat, share in zip(seats, shares, strict=True):
                    expected[seat] += share * amount
            total = sum(expected.values())
            for seat, amount in expected.items():
                texts[seat] = _percent(amount / total, exact=bool(board))
        return texts

    def _settle(self, withheld: Sequence[float], rake: Sequence[float], is_averaged: bool) -> Step:
        state, amounts = self.state, self.amounts
        got = [award - kept for award, kept in zip(state.winnings, withheld, strict=True)]
        # A cash-out is no win.
        outside = [round(raked - kept, 9) for raked, kept in zip(rake, withheld, strict=True)]
        won = [total - amount for total, amount in zip(got, outside, strict=True)]
        pots = [*self._results(), *self._house_lines(sum(rake), outside)]
        if is_averaged:
            won, pots = got, [[f"Pot: {amounts[sum(got)]}, paid by equity, whatever fell"]]
        paid = [amount > 0 and amounts[amount] != amounts[0] for amount in won]
        self._show_chances()
        self.view = self.view | {
            "stacks": [amounts[left + more] for left, more in zip(self.stacks, got, strict=True)],
            "bets": [
                f"wins {amounts[amount]}" if wins else ""
                for amount, wins in zip(won, paid, strict=True)
            ],
            "winners": paid,
            "equities": [""] * state.seats,
            "acting": None,
            "pots": pots,
        }
        text: Sentence = ["Showdown:" if state.went_to_showdown else "End:"]
        for seat in range(state.seats):
            if paid[seat]:
                text += [" ", seat, f" wins {amounts[won[seat]]}."]
        return Step(text, self.view)

    def _results(self) -> Iterator[Sentence]:
        by_board = self.state.pots_by_board
        if not any(by_board):  # a lone big blind that everybody folds to
            return
        for number, (board, pots) in enumerate(zip(self.state.boards, by_board, strict=True), 1):
            which = f" on board {number}" if len(by_board) > 1 else ""
            for title, pot in zip(_pot_titles(len(pots)), pots, strict=True):
                yield [f"{title}{which}: {self.amounts[pot.amount]}", *self._result(pot, board)]

    def _result(self, pot: Pot, board: tuple[Card, ...]) -> Sentence:
        winners = [seat for seat, _ in pot.awards]
        losers = [seat for seat in pot.eligible if seat not in winners]
        is_split = len(winners) > 1
        text: Sentence = [", split by " if is_split else ", won by ", *_listed(winners, "and")]
        cards = self.hands[winners[0]]
        if cards and (losers or is_split):
            text.append(f" with {_CATEGORIES[evaluate(cards + board) >> _CATEGORY_SHIFT]}")
        if losers:
            text += [", against ", *_listed(losers, "and")]
        return text

    def _house_lines(self, rake: float, outside: Sequence[float]) -> Iterator[Sentence]:
        for title, amount in (
            ("Added by the house", self.state.house_chips),
            ("Rake", self.state.rake),
            ("Rake and fees", round(rake, 9)),
        ):
            if amount > 0:
                yield [f"{title}: {self.amounts[amount]}"]
        for seat, amount in enumerate(outside):
            if amount < 0:
                yield [f"Cash-out: {self.amounts[amount]}", ", paid by ", seat]
            elif amount > 0:
                yield [f"Cash-out or bonus: {self.amounts[amount]}", ", paid to ", seat]


@lru_cache(maxsize=1024)
def _shares(hands: tuple[tuple[Card, ...], ...], board: tuple[Card, ...]) -> list[float]:
    if len(hands) < 2:
        return [1.0] * len(hands)
    return equity(hands, board, trials=None if board else EQUITY_TRIALS, seed=0)


def _percent(share: float, exact: bool) -> str:
    """Never 0% for a seat that can still win, or 100% for one that can still lose."""
    text = f"{share:.0%}"
    if exact and round(share, 9) in (0, 1):
        return text
    return {"0%": "<1%", "100%": ">99%"}.get(text, text)


def _pot_titles(count: int) -> list[str]:
    if count < 2:
        return ["Pot"]
    if count == 2:
        return ["Main pot", "Side pot"]
    return ["Main pot", *(f"Side pot {number}" for number in range(1, count))]


def _listed(seats: Sequence[int], last: str) -> Sentence:
    parts: Sentence = [*seats[:1]]
    for seat in seats[1:]:
        parts += [f" {last} " if seat == seats[-1] else ", ", seat]
    return parts
