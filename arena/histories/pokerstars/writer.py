"""A finished hand as PokerStars text."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from arena.cards.card import Card
from arena.game.records import Kind, Move, Pot
from arena.histories.finished_hand import FinishedHand, writable_names
from arena.histories.hand_info import CURRENCY_SYMBOLS, NO_DATE, SITE, Tournament, derived_number
from arena.histories.parsed_hand import exact_text
from arena.histories.pokerstars.descriptions import describe
from arena.histories.pokerstars.header import ROMAN
from arena.histories.pokerstars.names import escape
from arena.histories.pokerstars.times import EASTERN

HAND_END = b"\n\n\n\n"
_STREETS = ("", "FLOP", "TURN", "RIVER")
_RUNS = ("FIRST ", "SECOND ", "THIRD ")
_VERBS = {
    Kind.ANTE: "posts the ante",
    Kind.BIG_BLIND_ANTE: "posts the ante",
    Kind.SMALL_BLIND: "posts small blind",
    Kind.DEAD_BLIND: "posts small blind",
    Kind.BIG_BLIND: "posts big blind",
    Kind.POSTED_BLIND: "posts big blind",
    Kind.STRADDLE: "posts straddle",
    Kind.CALL: "calls",
    Kind.BET: "bets",
}


def encode(hand: FinishedHand) -> bytes:
    """The hand's lines in UTF-8, and three blank ones."""
    return "\n".join(_Writer(hand).lines()).encode() + HAND_END


def _cards(cards: Iterable[Card]) -> str:
    return f"[{' '.join(map(str, cards))}]"


def _money(symbol: str, amount: float) -> str:
    text = exact_text(amount)
    return f"{symbol}{text}0" if text[-2:-1] == "." else symbol + text


@lru_cache(maxsize=1)
def _eastern_time(date: str) -> str:
    moment = datetime.fromisoformat(min(max(date, "1900-01-01T00:00:00Z"), "9000-01-01T00:00:00Z"))
    moment = moment.astimezone(ZoneInfo(EASTERN))
    return f"{moment:%Y/%m/%d} {moment.hour}:{moment:%M:%S} ET"


def _roman(number: int) -> str:
    text, left = "", number
    for letters, value in ROMAN.items():
        text, left = text + letters * (left // value), left % value
    return text if 0 < number < 400 else str(number)


def _ordinal(number: int) -> str:
    if number % 100 in (11, 12, 13):
        return f"{number}th"
    return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")


def _tournament_number(tournament: Tournament) -> str:
    number = str(tournament.number)
    return number if re.fullmatch("[0-9]{1,18}", number) else derived_number("", number)


class _Writer:
    def __init__(self, hand: FinishedHand) -> None:
        self.hand, self.state, self.info = hand, hand.state, hand.info
        self.names = [escape(name) for name in writable_names(tuple(hand.names))]
        self.moves, self.hands, self.boards = self.state.moves, self.state.hands, self.state.boards
        self.symbol = CURRENCY_SYMBOLS.get(self.info.currency, "")
        self.pots = hand.pots_by_board()
        self.runs = _RUNS if len(self.boards) > 1 else ("",)
        self.at_showdown = self.state.in_hand if self.state.went_to_showdown else ()
        self.shown = [s for s in self.at_showdown if self.hands[s] and s not in hand.mucked]
        self.strengths = [
            {seat: describe(self.hands[seat] + board) for seat in self.shown}
            for board in self.boards
        ]
        known = [seat for seat, cards in enumerate(self.hands) if cards]
        # A tracker takes the player who is dealt cards for its user.
        if self.info.hero is not None:
            self.dealt = [seat for seat in known if hand.names[seat] == self.info.hero]
        else:
            self.dealt = known if len(known) == len(self.state.dealt_in) else []

    def money(self, amount: float) -> str:
        return _money(self.symbol, amount)

    def lines(self) -> Iterator[str]:
        yield from self._header()
        stacks = self.state.starting_stacks
        for seat in self.state.dealt_in:
            yield f"{self._seat(seat)} ({self.money(stacks[seat])} in chips)"
        if self.state.house_chips:
            yield f"Cash Drop to Pot : total {self.money(self.state.house_chips)}"
        yield from self._posts()
        yield "*** HOLE CARDS ***"
        for seat in self.dealt:
            yield f"Dealt to {self.names[seat]} {_cards(self.hands[seat])}"
        yield from self._betting()
        yield from self._showdown()
        yield from self._finishes()
        yield from self._summary()

    def _seat(self, seat: int) -> str:
        return f"Seat {self.hand.seat_number(seat)}: {self.names[seat]}"

    def _header(self) -> Iterator[str]:
        hand, info, state = self.hand, self.info, self.state
        number, table = hand.number, escape(hand.table or "Table")
        if not re.fullmatch("[1-9][0-9]{8,17}", number):  # a tracker knows a hand by this alone
            number = derived_number(number, hand.key or (info.site, state.to_bytes()))
        small_blind = state.small_blind or min(info.small_blind, state.big_blind)
        stakes = f"{self.money(small_blind)}/{self.money(state.big_blind)}"
        if event := info.tournament:
            symbol = CURRENCY_SYMBOLS.get(event.currency, "")
            parts = [event.buy_in, event.bounty, event.fee]
            if not event.bounty:
                del parts[1]
            price = f"{'+'.join(_money(symbol, part) for part in parts)} {event.currency}"
            free = "Freeroll " if info.site in (SITE, "PokerStars") else ""  # or else unknown
            entry = price.strip() if event.buy_in else free
            title = f"Tournament #{_tournament_number(event)}, {entry}"
            game = f"{title} Hold'em No Limit - Level {_roman(event.level)} ({stakes})"
        else:
            game = f" Hold'em No Limit ({f'{stakes} {info.currency}'.strip()})"
        yield f"PokerStars Hand #{number}: {game} - {_eastern_time(info.date or NO_DATE)}"
        size = max(info.table_size, hand.seat_number(state.seats - 1))
        play = "" if info.currency or event else " (Play Money)"
        button = hand.seat_number(state.dealer)
        yield f"Table '{table}' {size}-max{play} Seat #{button} is the button"

    def _posts(self) -> Iterator[str]:
        """A dead blind is told from the table's own by coming after it."""
        posts = [move for move in self.moves if move.kind.is_forced]
        posts.sort(key=lambda move: move.kind in (Kind.DEAD_BLIND, Kind.POSTED_BLIND))
        dead = {move.seat: move for move in posts if move.kind is Kind.DEAD_BLIND}
        live = {move.seat: move for move in posts if move.kind is Kind.POSTED_BLIND}
        last = {move.seat: move for move in posts}
        small_blind = self.state.small_blind or self.info.small_blind
        for move in posts:
            verb, amount, seat = _VERBS[move.kind], move.amount, move.seat
            if seat in dead and seat in live and dead[seat].amount == small_blind:
                if move is live[seat]:
                    continue
                if move is dead[seat]:
                    verb = "posts small & big blinds"
                    amount = self.hand.rounded(amount + live[seat].amount)
            all_in = " and is all-in" if move.all_in and move is last[seat] else ""
            yield f"{self.names[seat]}: {verb} {self.money(amount)}{all_in}"

    def _betting(self) -> Iterator[str]:
        street, highest = 0, 0.0
        for move in self.moves:
            while street < move.round.street:
                street += 1
                highest = 0.0
                yield self._street(0, street)
            if not move.kind.is_forced:
                yield self._move(move, highest)
            highest = max(highest, move.total)
        for later in range(street + 1, len(self.boards[0]) - 1):
            yield self._street(0, later)
        for run in range(1, len(self.boards)):
            yield from (self._street(run, n) for n in range(1, 4) if self._is_rerun(run, n))

    def _is_rerun(self, run: int, street: int) -> bool:
        return self.boards[run][street + 1] != self.boards[0][street + 1]

    def _street(self, run: int, street: int) -> str:
        board, old = self.boards[run], 0 if street == 1 else street + 1
        label = self.runs[run] if len(self.boards) > 1 and self._is_rerun(1, street) else ""
        before = f" {_cards(board[:old])}" if old else ""
        return f"*** {label}{_STREETS[street]} ***{before} {_cards(board[old : street + 2])}"

    def _move(self, move: Move, highest: float) -> str:
        name, all_in = self.names[move.seat], " and is all-in" if move.all_in else ""
        match move.kind:
            case Kind.RETURN:
                return f"Uncalled bet ({self.money(move.amount)}) returned to {name}"
            case Kind.FOLD if self.hands[move.seat] and move.seat not in self.dealt:
                return f"{name}: folds {_cards(self.hands[move.seat])}"
            case Kind.FOLD | Kind.CHECK:
                return f"{name}: {move.kind}s"
            case Kind.RAISE:
                lift = self.money(self.hand.rounded(move.total - highest))
                return f"{name}: raises {lift} to {self.money(move.total)}{all_in}"
        return f"{name}: {_VERBS[move.kind]} {self.money(move.amount)}{all_in}"

    def _showdown(self) -> Iterator[str]:
        cashouts = self.hand.cashouts or {}
        for run, pots in enumerate(self.pots):
            if self.at_showdown:
                yield f"*** {self.runs[run]}SHOW DOWN ***"
            for seat in self.at_showdown:
                if seat in self.shown:
                    cards = _cards(self.hands[seat])
                    yield f"{self.names[seat]}: shows {cards} ({self.strengths[run][seat]})"
                elif seat in self.hand.mucked or not self.state.winnings[seat]:
                    yield f"{self.names[seat]}: mucks hand"
            for index in reversed(range(len(pots))):
                for seat, amount in pots[index].awards:
                    if amount and seat not in cashouts:
                        where = _pot_name(index, len(pots)).lower()
                        yield f"{self.names[seat]} collected {self.money(amount)} from {where}"
        for seat, amount in cashouts.items():
            yield f"{self.names[seat]} cashed out the hand for {self.money(amount)}"

    def _finishes(self) -> Iterator[str]:
        if not (event := self.info.tournament):
            return
        symbol = CURRENCY_SYMBOLS.get(event.currency, "")
        for finish in sorted(event.finishes, key=lambda finish: -finish.place):
            name, prize = self.names[finish.seat], _money(symbol, finish.prize)
            if finish.place == 1:
                receives = f" and receives {prize}" if finish.prize else ""
                yield f"{name} wins the tournament{receives} - congratulations!"
            else:
                received = f" and received {prize}." if finish.prize else ""
                yield f"{name} finished the tournament in {_ordinal(finish.place)} place{received}"

    def _summary(self) -> Iterator[str]:
        rounded, whole = self.hand.rounded, self.hand.whole_pot()
        yield "*** SUMMARY ***"
        parts = ""
        if len(self.pots[0]) > 1:
            for index, shares in enumerate(zip(*self.pots, strict=True)):
                net = rounded(sum(amount for pot in shares for _, amount in pot.awards))
                parts += f" {_pot_name(index, len(self.pots[0]))} {self.money(net)}."
        rake = rounded(whole.amount - sum(amount for _, amount in whole.awards))
        yield f"Total pot {self.money(whole.amount)}{parts} | Rake {self.money(max(rake, 0))}"
        if len(self.boards) > 1:
            yield "Hand was run twice" if len(self.boards) == 2 else "Hand was run three times"
        for label, board in zip(self.runs, self.boards, strict=False):
            if board:
                yield f"{label}Board {_cards(board)}"
        blinds = (Kind.SMALL_BLIND, Kind.BIG_BLIND)
        roles = [(self.state.dealer, "button")]
        roles += [(m.seat, m.kind.replace("_", " ")) for m in self.moves if m.kind in blinds]
        folds = {move.seat: move for move in self.moves if move.kind is Kind.FOLD}
        for seat in self.state.dealt_in:
            role = "".join(f" ({name})" for holder, name in roles if holder == seat)
            yield f"{self._seat(seat)}{role} {self._outcome(seat, folds.get(seat))}"

    def _outcome(self, seat: int, fold: Move | None) -> str:
        if fold and fold.round.street:
            return f"folded on the {fold.round}"
        if fold:
            return "folded before Flop" + ("" if fold.total else " (didn't bet)")
        cards, won = self.hands[seat], self.hand.winnings[seat]
        if seat in self.shown:
            results = (
                f"{self._result(seat, pots)} with {strengths[seat]}"
                for pots, strengths in zip(self.pots, self.strengths, strict=False)
            )
            unpaid = won and seat in (self.hand.cashouts or ())
            note = " (pot not awarded as player cashed out)" if unpaid else ""
            return f"showed {_cards(cards)} and {', and '.join(results)}{note}"
        if seat in self.at_showdown and not won:
            return f"mucked {_cards(cards)}" if cards else "mucked"
        showed = f"showed {_cards(cards)} and " if cards and seat not in self.dealt else ""
        return f"{showed}collected ({self.money(won)})"

    def _result(self, seat: int, pots: list[Pot]) -> str:
        won = sum(amount for pot in pots for winner, amount in pot.awards if winner == seat)
        return f"won ({self.money(self.hand.rounded(won))})" if won else "lost"


def _pot_name(index: int, count: int) -> str:
    if count == 1:
        return "pot"
    if index == 0:
        return "Main pot"
    return "Side pot" if count == 2 else f"Side pot-{index}"
