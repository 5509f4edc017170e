"""Reads one hand of PokerStars or GGPoker text.

A line belongs to the seated player whose name it starts with, since a name may hold any text.
"""

cimport cython

import re
import unicodedata
from functools import lru_cache
from itertools import combinations

from arena.histories.hand_info import Finish
from arena.histories.parsed_hand import (
    Action, InvalidHand, ParsedHand, Player, RecordedPot, Street, UnsupportedHand, Win, exact_sum,
    known_cards,
)
from arena.histories.pokerstars.header import MONEY, parse_header
from arena.histories.pokerstars.names import unescape
from arena.histories.source import CUT_SHORT, hand_text

cdef Py_ssize_t MAX_LINE = 13_000, MAX_PLAYERS = 100  # the longest name fits, encoded
cdef Py_ssize_t SHORT_TEXT = 40  # what follows a name is remembered up to this length

_CARDS = r"\[([^\[\]]*)\]"
cdef object _SEAT = re.compile(rf"Seat ([0-9]{{1,3}}): (.+) \({MONEY} in [Cc]hips(?:,[^()]*)?\)")
cdef object _MARKER = re.compile(
    r"\*\*\* (?:(?:FIRST|SECOND|THIRD) )?(HOLE CARDS|FLOP|TURN|RIVER|SHOW ?DOWN|SUMMARY) \*\*\*"
    rf"(?: *{_CARDS})*",
    re.IGNORECASE,
)
cdef dict PLAIN_MARKERS = {  # found without the pattern
    f"*** {name} ***": name.title() for name in ("HOLE CARDS", "SHOW DOWN", "SHOWDOWN", "SUMMARY")
}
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
cdef object _ARTICLE = re.compile(" (?:an?|the) ")
cdef object _BET = re.compile(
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
cdef dict USUAL_WITHOUT_CHIPS = {": folds": "Fold", ": checks": "Check"}
cdef object _NO_CHIPS = re.compile(
    rf": ({'|'.join(_PLAIN)})(?: {_CARDS})?(?: \(.*\))?", re.IGNORECASE
)
cdef object _COLLECTED = re.compile(
    rf" collected {MONEY} from (?:the )?(?:main |side )?pot(?:[- ][0-9]+)?"
)
cdef object _CASHED_OUT = re.compile(rf" cashed out the hand for {MONEY}(?: \|.*)?")
cdef object _INSURED = re.compile(
    r": (Pays Cashout Risk|Receives Cashout|(?:pay premium|get compensation) of all-in insurance)"
    rf" \({MONEY}\)",
    re.IGNORECASE,
)
cdef object _FINISH = re.compile(
    r" (?:finished the tournament in ([0-9]{1,7})[a-z]{2} place|wins the tournament)"
    rf"(?: and receive[ds] {MONEY})?.*"
)
_NO_PART_OF_THE_HAND = (": get an all-in insurance", ": Table deposit")
cdef object _DEALT = re.compile(rf"Dealt to (?:(.+) {_CARDS}|.+)")
cdef object _RETURNED = re.compile(rf"Uncalled bet \({MONEY}\) returned to .+")
cdef object _HOUSE = re.compile(rf"(?:(?:\w+ )?Cash Drop to Pot ?:(?: total)?|STP added:) {MONEY}")
cdef object _TOTAL = re.compile(
    rf"Total pot(?: ?: ?| ){MONEY}\.?(?: [^|]*)?((?:\|[^|]*)*)", re.IGNORECASE
)
cdef object _FEE = re.compile(rf" *([A-Za-z][A-Za-z ]*):? {MONEY} *")
_PARTS_OF_THE_POT = ("main pot", "side pot", "stp")
_MAX_FEES = 8
cdef object _NO_BREAK_SPACE = re.compile("[\xa0\u2007\u202f]")
cdef object _IN_SUMMARY = re.compile(rf"(?: \([a-z ]+\))* (showed|mucked) {_CARDS}")


def parse_hand(data):
    cdef str text = hand_text(data), line
    cdef bint is_ascii = text.isascii()
    if not is_ascii:
        text = unicodedata.normalize("NFC", text).replace("\ufeff", "")
    cdef list lines = [line.strip() for line in text.replace("\r", "\n").split("\n")]
    lines = [line for line in lines if line]
    if len(lines) < 2:
        raise InvalidHand(CUT_SHORT)
    # From a web page, if the first line has one. Otherwise they can be part of a name.
    if not is_ascii and _NO_BREAK_SPACE.search(lines[0]):
        lines = [_NO_BREAK_SPACE.sub(" ", line) for line in lines]
    header = parse_header(lines[0], lines[1])
    cdef Reader reader = Reader(header)
    try:
        for line in lines[2:]:
            reader.read(line[:MAX_LINE])
        return reader.finish()
    except InvalidHand:
        if not header.unsupported:
            raise
        raise UnsupportedHand(header.unsupported) from None


cdef double amount_of(str digits) except? -1:
    return float(digits.replace(",", "") if "," in digits else digits)


cdef list cards_in(str text):
    cdef list names = text.split()
    cdef str name
    for name in names:
        if name[0] in "Xx?*_-":
            return known_cards(names)
    return names


def _read_bet(rest):
    """The verb, the amount and whether it is all-in, if this is what follows a bettor's name."""
    if not (found := _BET.fullmatch(rest)):
        return None
    words, amount, total, all_in = found.groups()
    return _verb(words.lower(), total is not None), amount_of(total or amount), all_in is not None


_read_usual_bet = lru_cache(maxsize=4096)(_read_bet)


cdef str _verb(str words, bint has_total):
    """The action that a bet's words name, or "" if they do not go with its amounts."""
    verb = _BETS.get(words) or _BETS.get(_ARTICLE.sub(" ", words), "")
    if has_total:
        return "Raise" if verb in ("raise by", "bet or raise") else ""
    if verb == "bet or raise":
        return "Bet"
    return "" if verb == "raise by" else verb


@cython.final
cdef class Reader:
    cdef object header, unsupported, pot
    cdef list players, streets, wins, dealt
    cdef list actions  # of the last street
    cdef list fees  # apart from the rake
    cdef list names  # as they are written, the longest first
    cdef dict ids, seat_labels  # by those names
    cdef dict cashouts, finishes  # by player, as are the next two
    cdef dict blinds, insured
    cdef double returned
    cdef bint has_begun, in_summary

    def __cinit__(self, header):
        self.header, self.unsupported = header, header.unsupported
        self.players, self.wins, self.dealt, self.fees, self.names = [], [], [], [], []
        self.ids, self.seat_labels, self.cashouts, self.finishes = {}, {}, {}, {}
        self.blinds, self.insured = {}, {}
        self.streets = []
        self._start_street("Preflop", None)

    cdef int read(self, str line) except -1:
        cdef str name
        if self.in_summary:
            return self._summary(line)
        if line in PLAIN_MARKERS:
            return self._marker(PLAIN_MARKERS[line], None)
        if line.startswith("***") and (found := _MARKER.fullmatch(line)):
            return self._marker(found[1].title(), found[2])
        if not self.has_begun and line.startswith("Seat ") and (found := _SEAT.match(line)):
            number, name, stack = found.groups()
            return self._seat(int(number), name, amount_of(stack))
        cdef list after_names = []
        for name in self.names:
            if line.startswith(name):
                after_names.append(line[len(name):])
                if self._by_player(self.ids[name], after_names[-1]):
                    return 0
        if not self._by_dealer(line):
            self._check_harmless(line, after_names)

    cdef int _start_street(self, str name, cards) except -1:
        self.actions = []
        self.streets.append(Street(name, self.actions, cards))

    cdef int _marker(self, str name, cards) except -1:
        if name == "Summary":
            self.in_summary = True
        elif name.startswith("Show"):
            self._start_street("Showdown", None)
        elif name != "Hole Cards":
            self._start_street(name, (cards or "").split())

    cdef int _seat(self, seat, str written, double stack) except -1:
        if written in self.ids:
            raise InvalidHand(f"two players are called {written:.80}")
        if len(self.players) == MAX_PLAYERS:
            raise InvalidHand(f"there are more than {MAX_PLAYERS} seats")
        self.ids[written] = len(self.players)
        self.seat_labels[written] = f"Seat {seat}: {written}"
        cdef Py_ssize_t place = 0
        while place < len(self.names) and len(self.names[place]) >= len(written):
            place += 1
        self.names.insert(place, written)
        self.players.append(Player(len(self.players), seat, unescape(written), stack))

    cdef int _add(self, action) except -1:
        self.actions.append(action)
        self.has_begun |= len(self.streets) == 1

    cdef bint _by_player(self, player, str rest) except -1:
        if rest.startswith(": "):
            return self._action(player, rest)
        if found := _COLLECTED.fullmatch(rest):
            self.wins.append(Win(player, amount_of(found[1])))
        elif found := _CASHED_OUT.fullmatch(rest):
            self.cashouts[player] = self.cashouts.get(player, 0) + amount_of(found[1])
        elif found := _FINISH.fullmatch(rest):
            self.finishes[player] = Finish(player, int(found[1] or 1), amount_of(found[2] or "0"))
        return found is not None

    cdef bint _action(self, player, str rest) except -1:
        if rest in USUAL_WITHOUT_CHIPS:
            self._add(Action(USUAL_WITHOUT_CHIPS[rest], player))
            return True
        read_bet = _read_usual_bet if len(rest) < SHORT_TEXT else _read_bet
        if not rest.startswith(": shows") and (bet := read_bet(rest)):
            verb, amount, all_in = bet
            if verb:
                self._bet(player, verb, amount, all_in)
            return bool(verb)
        if found := _NO_CHIPS.fullmatch(rest):
            words, cards = found.groups()
            self._without_chips(player, words.lower(), cards and cards_in(cards))
        elif found := _INSURED.fullmatch(rest):
            sign = -1 if found[1].lower().startswith("pay") else 1
            amount = sign * amount_of(found[2])
            self.insured[player] = exact_sum(self.insured.get(player, 0.0), amount)
        return found is not None

    cdef int _without_chips(self, player, str words, cards) except -1:
        verb = _PLAIN[words]
        if verb == "fold or muck":
            verb = "Fold" if self._has_been_raised(player) else "Mucks Cards"
        self._add(Action(verb, player))
        if cards:
            if words == "folds":
                self._add(Action("Shows Cards", player))
            self.actions[-1].cards = cards

    def _has_been_raised(self, player):
        """Whether the player has chips left, and another has made this street's last bet."""
        bets = [each for each in self.actions if each.action in ("Bet", "Raise")]
        is_all_in = any(bet.is_allin for bet in bets if bet.player_id == player)
        return bool(bets) and bets[-1].player_id != player and not is_all_in

    cdef int _bet(self, player, str verb, amount, all_in) except -1:
        if verb == "both blinds":
            dead = min(amount, self.header.small_blind or 0)
            self._add(Action("Post Dead", player, dead))
            verb, amount = "Post Extra Blind", exact_sum(amount, -dead)
        elif verb == "straddle to":  # GGPoker counts in the blind that the player has posted
            verb, amount = "Straddle", max(exact_sum(amount, -self.blinds.get(player, 0.0)), 0)
        if verb not in ("Post Ante", "Post Dead"):
            self.blinds[player] = self.blinds.get(player, 0.0) + amount
        self._add(Action(verb, player, amount, all_in))

    cdef bint _by_dealer(self, str line) except -1:
        found = _DEALT.fullmatch(line) if line.startswith("Dealt to ") else None
        if found and line[len("Dealt to "):] in self.ids:
            return True
        if found and found[1] in self.ids:
            cards = cards_in(found[2])
            self._add(Action("Dealt Cards", self.ids[found[1]], cards=cards))
            if cards:
                self.dealt.append(self.players[self.ids[found[1]]])
        elif found:
            raise InvalidHand(f'nobody at the table has the name in the line "{line:.120}"')
        elif found := _RETURNED.fullmatch(line):
            amount = amount_of(found[1])
            self.returned = exact_sum(self.returned, amount) if self.returned else amount
        elif found := _HOUSE.fullmatch(line):
            self._add(Action("Add to Pot", None, amount_of(found[1])))
        elif line == "Hand cancelled":
            self.unsupported = self.unsupported or "a cancelled hand"
        return bool(found)

    def _check_harmless(self, line, after_names):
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

    cdef int _summary(self, str line) except -1:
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
        elif line.startswith("Seat ") and "[" in line:
            for name in self.names:
                start = self.seat_labels[name]
                if line.startswith(start) and (found := _IN_SUMMARY.match(line, len(start))):
                    self.players[self.ids[name]].cards = found[2].split()

    def _settle_fees(self, pot):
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

    def _info(self):
        info = self.header.info
        if len(self.dealt) == 1:
            info = info._replace(hero=self.dealt[0].name)
        if not (info.tournament and self.finishes):
            return info
        by_seat = [player.id for player in sorted(self.players, key=lambda player: player.seat)]
        finishes = [
            finish._replace(seat=by_seat.index(player)) for player, finish in self.finishes.items()
        ]
        return info._replace(tournament=info.tournament._replace(finishes=tuple(finishes)))

    def finish(self):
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
