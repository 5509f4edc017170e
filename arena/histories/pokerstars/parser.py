"""Reads one hand of PokerStars or GGPoker text.

A line belongs to the seated player whose name it starts with, since a name may hold any text.
"""

import re
import unicodedata
from collections import defaultdict
from itertools import combinations

from arena.histories.hand_info import Finish, HandInfo
from arena.histories.parsed_hand import (
    Action,
    InvalidHand,
    ParsedHand,
    Player,
    RecordedPot,
    Street,
    UnsupportedHand,
    Win,
    exact_sum,
    known_cards,
)
from arena.histories.pokerstars.header import MONEY, Header, amount_of, parse_header
from arena.histories.pokerstars.names import unescape
from arena.histories.source import CUT_SHORT, hand_text

_MAX_LINE, _MAX_PLAYERS = 13_000, 100  # the longest name fits, encoded
_CARDS = r"\[([^\[\]]*)\]"
_SEAT = re.compile(rf"Seat ([0-9]{{1,3}}): (.+) \({MONEY} in [Cc]hips(?:,[^()]*)?\)")
_MARKER = re.compile(
    r"\*\*\* (?:(?:FIRST|SECOND|THIRD) )?(HOLE CARDS|FLOP|TURN|RIVER|SHOW ?DOWN|SUMMARY) \*\*\*"
    rf"(?: *{_CARDS})*",
    re.IGNORECASE,
)
_BETS = {  # without the words "a", "an", "the" and "of", which converters add
    "posts ante": "Post Ante",
    "posts big blind ante": "Post Ante",
    "posts small blind": "Post SB",
    "posts big blind": "Post BB",
    "posts small & big blinds": "both blinds",
    "posts missed blind": "Post Dead",
    "posts dead blind": "Post Dead",
    "posts missing small blind": "Post Dead",
    "posts missed small blind": "Post Dead",
    "posts missed big blind": "Post Extra Blind",
    "posts straddle": "Straddle",
    "straddles": "Straddle",
    "straddle": "straddle to",
    "calls": "Call",
    "bets": "Bet",
    "raises": "raise by",
    "raises to": "Raise",
    "bet & muck": "bet or raise",  # GGPoker: the hand is mucked if the bet is called
}
_VERBS = "|".join(_BETS).replace("posts ", "posts (?:an? |the )?")
_ARTICLE = re.compile(" (?:an?|the) ")
_BET = re.compile(
    rf": ({_VERBS})(?: of)? {MONEY}(?: to {MONEY})?"
    r"(,? and (?:is|go|goes) all[- ]in| and has reached the \S+ cap)?",
    re.IGNORECASE,
)
_PLAIN = {
    "folds": "Fold",
    "checks": "Check",
    "shows": "Shows Cards",
    "mucks hand": "Mucks Cards",
    "bet & muck folds": "fold or muck",
}
_NO_CHIPS = re.compile(rf": ({'|'.join(_PLAIN)})(?: {_CARDS})?(?: \(.*\))?", re.IGNORECASE)
_COLLECTED = re.compile(rf" collected {MONEY} from (?:the )?(?:main |side )?pot(?:[- ][0-9]+)?")
_CASHED_OUT = re.compile(rf" cashed out the hand for {MONEY}(?: \|.*)?")
_INSURED = re.compile(
    r": (Pays Cashout Risk|Receives Cashout|(?:pay premium|get compensation) of all-in insurance)"
    rf" \({MONEY}\)",
    re.IGNORECASE,
)
_FINISH = re.compile(
    r" (?:finished the tournament in ([0-9]{1,7})[a-z]{2} place|wins the tournament)"
    rf"(?: and receive[ds] {MONEY})?.*"
)
_NO_PART_OF_THE_HAND = (": get an all-in insurance", ": Table deposit")
_DEALT = re.compile(rf"Dealt to (.+?)(?: {_CARDS})?")
_RETURNED = re.compile(rf"Uncalled bet \({MONEY}\) returned to .+")
_HOUSE = re.compile(rf"(?:(?:\w+ )?Cash Drop to Pot ?:(?: total)?|STP added:) {MONEY}")
_TOTAL = re.compile(rf"Total pot(?: ?: ?| ){MONEY}\.?(?: [^|]*)?((?:\|[^|]*)*)", re.IGNORECASE)
_FEE = re.compile(rf" *([A-Za-z][A-Za-z ]*):? {MONEY} *")
_PARTS_OF_THE_POT = ("main pot", "side pot", "stp")
_MAX_FEES = 8
_NO_BREAK_SPACE = re.compile("[\xa0\u2007\u202f]")
_IN_SUMMARY = re.compile(rf"(?: \([a-z ]+\))* (showed|mucked) {_CARDS}")


def parse_hand(data: bytes) -> ParsedHand:
    text = unicodedata.normalize("NFC", hand_text(data)).replace("\ufeff", "")
    lines = [line for each in re.split("[\r\n]+", text) if (line := each.strip())]
    if len(lines) < 2:
        raise InvalidHand(CUT_SHORT)
    if _NO_BREAK_SPACE.search(lines[0]):  # from a web page; otherwise they can be part of a name
        lines = [_NO_BREAK_SPACE.sub(" ", line) for line in lines]
    header = parse_header(lines[0], lines[1])
    reader = _Reader(header)
    try:
        for line in lines[2:]:
            reader.read(line[:_MAX_LINE])
        return reader.finish()
    except InvalidHand:
        if not header.unsupported:
            raise
        raise UnsupportedHand(header.unsupported) from None


def _verb(words: str, has_total: bool) -> str:
    """The action that a bet's words name, or "" if they do not go with its amounts."""
    verb = _BETS.get(words) or _BETS.get(_ARTICLE.sub(" ", words), "")
    if has_total:
        return "Raise" if verb in ("raise by", "bet or raise") else ""
    if verb == "bet or raise":
        return "Bet"
    return "" if verb == "raise by" else verb


class _Reader:
    def __init__(self, header: Header) -> None:
        self.header, self.unsupported = header, header.unsupported
        self.players: list[Player] = []
        self.ids: dict[str, int] = {}  # by the name as it is written, the longest first
        self.streets = [Street("Preflop", [])]
        self.blinds: dict[int, float] = defaultdict(float)
        self.wins: list[Win] = []
        self.cashouts: dict[int, float] = {}
        self.insured: dict[int, float] = defaultdict(float)
        self.dealt: list[Player] = []
        self.returned, self.in_summary = 0.0, False
        self.pot: RecordedPot | None = None
        self.fees: list[float] = []  # apart from the rake
        self.finishes: dict[int, Finish] = {}  # by player

    def read(self, line: str) -> None:
        if self.in_summary:
            self._summary(line)
        elif line.startswith("***") and (found := _MARKER.fullmatch(line)):
            self._marker(found[1].title(), found[2])
        elif not self.streets[0].actions and (found := _SEAT.match(line)):
            self._seat(int(found[1]), found[2], amount_of(found[3]))
        else:
            after_names = []
            for name in filter(line.startswith, self.ids):
                after_names.append(line[len(name) :])
                if self._by_player(self.ids[name], after_names[-1]):
                    return
            if not self._by_dealer(line):
                self._check_harmless(line, after_names)

    def _marker(self, name: str, cards: str | None) -> None:
        if name == "Summary":
            self.in_summary = True
        elif name.startswith("Show"):
            self.streets.append(Street("Showdown", []))
        elif name != "Hole Cards":
            self.streets.append(Street(name, [], (cards or "").split()))

    def _seat(self, seat: int, written: str, stack: float) -> None:
        if written in self.ids:
            raise InvalidHand(f"two players are called {written:.80}")
        if len(self.players) == _MAX_PLAYERS:
            raise InvalidHand(f"there are more than {_MAX_PLAYERS} seats")
        self.ids[written] = len(self.players)
        self.ids = {name: self.ids[name] for name in sorted(self.ids, key=len, reverse=True)}
        self.players.append(Player(len(self.players), seat, unescape(written), stack))

    def _add(self, action: Action) -> None:
        self.streets[-1].actions.append(action)

    def _by_player(self, player: int, rest: str) -> bool:
        if found := _NO_CHIPS.fullmatch(rest):
            verb = _PLAIN[found[1].lower()]
            if verb == "fold or muck":
                verb = "Fold" if self._has_been_raised(player) else "Mucks Cards"
            self._add(Action(verb, player))
            if cards := found[2] and known_cards(found[2].split()):
                if found[1].lower() == "folds":
                    self._add(Action("Shows Cards", player))
                self.streets[-1].actions[-1].cards = cards
        elif found := _BET.fullmatch(rest):
            verb = _verb(found[1].lower(), has_total=bool(found[3]))
            if not verb:
                return False
            self._bet(player, verb, amount_of(found[3] or found[2]), bool(found[4]))
        elif found := _COLLECTED.fullmatch(rest):
            self.wins.append(Win(player, amount_of(found[1])))
        elif found := _CASHED_OUT.fullmatch(rest):
            self.cashouts[player] = self.cashouts.get(player, 0) + amount_of(found[1])
        elif found := _INSURED.fullmatch(rest):
            sign = -1 if found[1].lower().startswith("pay") else 1
            self.insured[player] = exact_sum(self.insured[player], sign * amount_of(found[2]))
        elif found := _FINISH.fullmatch(rest):
            self.finishes[player] = Finish(player, int(found[1] or 1), amount_of(found[2] or "0"))
        return bool(found)

    def _has_been_raised(self, player: int) -> bool:
        """Whether the player has chips left, and another has made this street's last bet."""
        bets = [each for each in self.streets[-1].actions if each.action in ("Bet", "Raise")]
        is_all_in = any(bet.is_allin for bet in bets if bet.player_id == player)
        return bool(bets) and bets[-1].player_id != player and not is_all_in

    def _bet(self, player: int, verb: str, amount: float, all_in: bool) -> None:
        if verb == "both blinds":
            dead = min(amount, self.header.small_blind or 0)
            self._add(Action("Post Dead", player, dead))
            verb, amount = "Post Extra Blind", exact_sum(amount, -dead)
        elif verb == "straddle to":  # GGPoker counts in the blind that the player has posted
            verb, amount = "Straddle", max(exact_sum(amount, -self.blinds[player]), 0)
        if verb not in ("Post Ante", "Post Dead"):
            self.blinds[player] += amount
        self._add(Action(verb, player, amount, all_in))

    def _by_dealer(self, line: str) -> bool:
        if (found := _DEALT.fullmatch(line)) and line.removeprefix("Dealt to ") in self.ids:
            return True
        if found and found[1] in self.ids:
            cards = known_cards(found[2].split())
            self._add(Action("Dealt Cards", self.ids[found[1]], cards=cards))
            if cards:
                self.dealt.append(self.players[self.ids[found[1]]])
        elif found:
            raise InvalidHand(f'nobody at the table has the name in the line "{line:.120}"')
        elif found := _RETURNED.fullmatch(line):
            self.returned = exact_sum(self.returned, amount_of(found[1]))
        elif found := _HOUSE.fullmatch(line):
            self._add(Action("Add to Pot", None, amount_of(found[1])))
        elif line == "Hand cancelled":
            self.unsupported = self.unsupported or "a cancelled hand"
        return bool(found)

    def _check_harmless(self, line: str, after_names: list[str]) -> None:
        """Chat and notes on who comes and goes mean nothing. A line about chips might."""
        if ' said, "' in line or any(rest.startswith(_NO_PART_OF_THE_HAND) for rest in after_names):
            return
        if line.startswith("Seat ") and "in chips" in line.lower():
            raise InvalidHand(f'cannot read the line "{line:.120}"')
        if any(rest.startswith((": ", " collected", " cashed")) for rest in after_names):
            if re.search("[0-9]", after_names[0]):
                raise InvalidHand(f'cannot read the line "{line:.120}"')
        elif _BET.search(line) or line.endswith((": folds", ": checks")):
            raise InvalidHand(f'nobody at the table has the name in the line "{line:.120}"')

    def _summary(self, line: str) -> None:
        if self.pot is None and (found := _TOTAL.fullmatch(line)):
            self.pot = RecordedPot(amount_of(found[1]), self.wins, 0, 0)
            for part in found[2].removesuffix("|").split("|")[1:]:
                if not (fee := _FEE.fullmatch(part)):
                    raise InvalidHand(f'cannot read the line "{line:.120}"')
                title, amount = fee[1].lower(), amount_of(fee[2])
                if title == "rake":
                    self.pot.rake = amount
                elif amount and title not in _PARTS_OF_THE_POT:
                    self.fees.append(amount)
        elif "[" in line:
            for name, player in self.ids.items():
                start = f"Seat {self.players[player].seat}: {name}"
                if line.startswith(start) and (found := _IN_SUMMARY.match(line, len(start))):
                    self.players[player].cards = found[2].split()

    def _settle_fees(self, pot: RecordedPot) -> None:
        """Sites list fees that they did not take, and trackers give the pot after its rake."""
        pot.jackpot = exact_sum(*self.fees) if self.fees else 0
        if self.cashouts or not (self.fees or pot.rake):
            return
        kept = pot.amount - sum(win.win_amount for win in self.wins)
        rake, fees = pot.rake or 0, self.fees[:_MAX_FEES]
        for count in range(len(fees), -1, -1):
            for taken in combinations(fees, count):
                if round(kept - rake - sum(taken), 6) == 0:
                    pot.jackpot = exact_sum(*taken) if taken else 0
                    return
        if round(kept, 6) == 0:
            pot.amount = exact_sum(pot.amount, rake, pot.jackpot)

    def _info(self) -> HandInfo:
        info = self.header.info._replace(hero=self.dealt[0].name if len(self.dealt) == 1 else None)
        if not (info.tournament and self.finishes):
            return info
        by_seat = [player.id for player in sorted(self.players, key=lambda player: player.seat)]
        finishes = [
            finish._replace(seat=by_seat.index(player)) for player, finish in self.finishes.items()
        ]
        return info._replace(tournament=info.tournament._replace(finishes=tuple(finishes)))

    def finish(self) -> ParsedHand:
        if self.pot is None and not self.unsupported:
            raise InvalidHand(CUT_SHORT)
        if self.pot:
            self._settle_fees(self.pot)
        for player, amount in self.insured.items():
            won = [win.win_amount for win in self.wins if win.player_id == player]
            self.cashouts[player] = exact_sum(*won, amount)
        header = self.header
        return ParsedHand(
            number=header.number,
            info=self._info(),
            game=header.game,
            unsupported=self.unsupported,
            dealer_seat=header.button,
            small_blind=header.small_blind,
            big_blind=header.big_blind,
            cap=header.cap,
            players=self.players,
            streets=self.streets,
            raises_are_totals=True,
            pots=[self.pot] if self.pot else [],
            cashouts=self.cashouts,
            returned=self.returned,
        )
