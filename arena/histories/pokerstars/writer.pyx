"""A finished hand as PokerStars text. Compiled, because it bounds `generate` and `convert`."""

cimport cython
from libc.stdint cimport int64_t, uint8_t

from arena.cards.evaluator cimport CardSet, no_cards, strength, with_card
from arena.game cimport rules
from arena.game.chips cimport signed_chips, to_amount
from arena.game.rules cimport MAX_SEATS, UNKNOWN_CARD, Chips, Hand, Move, Seats
from arena.game.state cimport GameState

from functools import lru_cache

from arena.cards.card import DECK
from arena.histories.finished_hand import writable_names
from arena.histories.hand_info import CURRENCY_SYMBOLS
from arena.histories.pokerstars.descriptions import describe
from arena.histories.pokerstars.names import escape
from arena.histories.pokerstars.wording import finish_lines, first_lines, money_text

HAND_END = b"\n\n\n\n"

cdef tuple STREETS = ("", "FLOP", "TURN", "RIVER")
cdef tuple RUNS = ("FIRST ", "SECOND ", "THIRD ")
cdef tuple CARD_NAMES = tuple(map(str, DECK))
cdef dict VERBS = {
    rules.POST_ANTE: "posts the ante",
    rules.POST_BIG_BLIND_ANTE: "posts the ante",
    rules.POST_SMALL_BLIND: "posts small blind",
    rules.POST_DEAD_BLIND: "posts small blind",
    rules.POST_BIG_BLIND: "posts big blind",
    rules.POST_EXTRA_BLIND: "posts big blind",
    rules.POST_STRADDLE: "posts straddle",
    rules.CALL: "calls",
    rules.BET: "bets",
}
cdef dict descriptions = {}  # by the strength of a hand, of which there are a few thousand


def encode(finished):
    return "\n".join(Writer(finished).write()).encode() + HAND_END


@lru_cache(maxsize=4096)
def _escaped_names(names):
    return tuple(map(escape, writable_names(names)))


cdef str cards_text(const uint8_t* cards, int count):
    cdef int index
    return f"[{' '.join([CARD_NAMES[cards[index]] for index in range(count)])}]"


cdef str pot_name(int index, int count):
    if count == 1:
        return "pot"
    if index == 0:
        return "Main pot"
    return "Side pot" if count == 2 else f"Side pot-{index}"


cdef inline bint is_returning_post(const Move* move) noexcept:
    return move.kind == rules.POST_DEAD_BLIND or move.kind == rules.POST_EXTRA_BLIND


@cython.final
cdef class Writer:
    cdef object finished, info
    cdef GameState state
    cdef Hand* hand
    cdef list lines, pots
    cdef tuple names, runs
    cdef str symbol
    cdef dict cashouts
    cdef Seats known, dealt, at_showdown, shown, mucked

    def __cinit__(self, finished):
        cdef int seat
        self.finished, self.info, self.state = finished, finished.info, <GameState?>finished.state
        self.hand = &self.state.hand
        self.names = _escaped_names(tuple(finished.names))
        self.symbol = CURRENCY_SYMBOLS.get(self.info.currency, "")
        self.pots, self.cashouts = finished.pots_by_board(), finished.cashouts or {}
        self.runs = RUNS if self.hand.boards > 1 else ("",)
        hero = self.info.hero
        for seat in range(self.hand.seats):
            if self.hand.hole[seat][0] != UNKNOWN_CARD:
                self.known |= 1 << seat
                # A tracker takes the player who is dealt cards for its user.
                if hero is not None and finished.names[seat] == hero:
                    self.dealt |= 1 << seat
        if hero is None and self.known == self.hand.dealt_in:
            self.dealt = self.known
        for seat in finished.mucked:
            self.mucked |= 1 << seat
        if self.state.went_to_showdown:
            self.at_showdown = self.hand.live
        self.shown = self.at_showdown & self.known & ~self.mucked

    cdef str money(self, double amount):
        cdef int64_t cents = <int64_t>(min(amount, 1e13) * 100 + 0.5)
        if cents / 100.0 != amount:
            return money_text(self.symbol, amount)
        if cents % 100:
            return f"{self.symbol}{cents // 100}.{cents % 100:02d}"
        return f"{self.symbol}{cents // 100}"

    cdef str chips(self, Chips chips):
        return self.money(to_amount(self.hand.rules.unit, chips))

    cdef str hole(self, int seat):
        return cards_text(self.hand.hole[seat], 2)

    cdef str seat_label(self, int seat):
        return f"Seat {self.finished.seat_number(seat)}: {self.names[seat]}"

    cdef str description(self, int seat, int run):
        cdef const uint8_t* board = rules.board_of(self.hand, run)
        cdef const uint8_t* hole = self.hand.hole[seat]
        cdef CardSet cards = with_card(with_card(no_cards(), hole[0]), hole[1])
        cdef int card
        for card in board[:5]:
            cards = with_card(cards, card)
        text = descriptions.get(strength(cards))
        if text is None:
            held = [DECK[card] for card in hole[:2]] + [DECK[card] for card in board[:5]]
            text = descriptions[strength(cards)] = describe(tuple(held))
        return text

    def write(self):
        cdef Hand* hand = self.hand
        cdef int seat
        big_blind = self.state.big_blind
        small_blind = self.state.small_blind or min(self.info.small_blind, big_blind)
        stakes = f"{self.money(small_blind)}/{self.money(big_blind)}"
        self.lines = first_lines(self.finished, stakes)
        for seat in range(hand.seats):
            if hand.dealt_in >> seat & 1:
                stack = self.chips(rules.starting_stack(hand, seat))
                self.lines.append(f"{self.seat_label(seat)} ({stack} in chips)")
        if self.state.house_chips:
            self.lines.append(f"Cash Drop to Pot : total {self.money(self.state.house_chips)}")
        self.add_posts()
        self.lines.append("*** HOLE CARDS ***")
        for seat in range(hand.seats):
            if self.dealt >> seat & 1:
                self.lines.append(f"Dealt to {self.names[seat]} {self.hole(seat)}")
        self.add_betting()
        self.add_showdown()
        if self.info.tournament:
            self.lines += finish_lines(self.info.tournament, self.names)
        self.add_totals()
        self.add_outcomes()
        return self.lines

    cdef int add_posts(self) except -1:
        """A dead blind is told from the table's own by coming after it."""
        cdef Move* moves = self.state.log.moves
        cdef int[MAX_SEATS] dead, live, last  # the indices of each seat's posts
        cdef int index, seat
        cdef Chips chips
        cdef list forced = [
            index for index in range(self.state.logged) if rules.is_forced(moves[index].kind)
        ]
        cdef list posts = [index for index in forced if not is_returning_post(&moves[index])]
        posts += [index for index in forced if is_returning_post(&moves[index])]
        for seat in range(MAX_SEATS):
            dead[seat] = live[seat] = -1
        for index in posts:
            seat = moves[index].seat
            last[seat] = index
            if moves[index].kind == rules.POST_DEAD_BLIND:
                dead[seat] = index
            elif moves[index].kind == rules.POST_EXTRA_BLIND:
                live[seat] = index
        for index in posts:
            verb, chips, seat = VERBS[moves[index].kind], moves[index].added, moves[index].seat
            if dead[seat] >= 0 and live[seat] >= 0 and self.is_small_blind(moves[dead[seat]].added):
                if index == live[seat]:
                    continue
                if index == dead[seat]:
                    verb, chips = "posts small & big blinds", chips + moves[live[seat]].added
            all_in = " and is all-in" if moves[index].all_in and index == last[seat] else ""
            self.lines.append(f"{self.names[seat]}: {verb} {self.chips(chips)}{all_in}")

    cdef bint is_small_blind(self, Chips chips) except -1:
        small_blind = self.state.small_blind or self.info.small_blind
        return to_amount(self.hand.rules.unit, chips) == small_blind

    cdef int add_betting(self) except -1:
        cdef Move* move
        cdef Chips highest = 0
        cdef int index, run, later, street = 0
        for index in range(self.state.logged):
            move = &self.state.log.moves[index]
            while street < rules.street_of(move.round):
                street, highest = street + 1, 0
                self.add_street(0, street)
            if not rules.is_forced(move.kind):
                self.lines.append(self.move_line(move, highest))
            highest = max(highest, move.total)
        for later in range(street + 1, self.hand.board_size - 1):
            self.add_street(0, later)
        for run in range(1, self.hand.boards):
            for later in range(1, 4):
                if self.is_rerun(run, later):
                    self.add_street(run, later)

    cdef bint is_rerun(self, int run, int street) noexcept:
        return rules.board_of(self.hand, run)[street + 1] != self.hand.board[street + 1]

    cdef int add_street(self, int run, int street) except -1:
        cdef const uint8_t* board = rules.board_of(self.hand, run)
        cdef int old = 0 if street == 1 else street + 1
        label = self.runs[run] if self.hand.boards > 1 and self.is_rerun(1, street) else ""
        before = f" {cards_text(board, old)}" if old else ""
        new = cards_text(board + old, street + 2 - old)
        self.lines.append(f"*** {label}{STREETS[street]} ***{before} {new}")

    cdef str move_line(self, const Move* move, Chips highest):
        name, all_in = self.names[move.seat], " and is all-in" if move.all_in else ""
        if move.kind == rules.RETURN:
            return f"Uncalled bet ({self.chips(move.added)}) returned to {name}"
        if move.kind == rules.FOLD:
            is_news = (self.known & ~self.dealt) >> move.seat & 1
            return f"{name}: folds {self.hole(move.seat)}" if is_news else f"{name}: folds"
        if move.kind == rules.CHECK:
            return f"{name}: checks"
        if move.kind == rules.RAISE:
            lift = self.chips(move.total - highest)
            return f"{name}: raises {lift} to {self.chips(move.total)}{all_in}"
        return f"{name}: {VERBS[move.kind]} {self.chips(move.added)}{all_in}"

    cdef int add_showdown(self) except -1:
        cdef int run, seat, index
        for run, pots in enumerate(self.pots):
            if self.at_showdown:
                self.lines.append(f"*** {self.runs[run]}SHOW DOWN ***")
            for seat in range(self.hand.seats):
                name = self.names[seat]
                if self.shown >> seat & 1:
                    held = self.description(seat, run)
                    self.lines.append(f"{name}: shows {self.hole(seat)} ({held})")
                elif self.at_showdown >> seat & 1:
                    if self.mucked >> seat & 1 or not self.state.winnings[seat]:
                        self.lines.append(f"{name}: mucks hand")
            for index in reversed(range(len(pots))):
                where = pot_name(index, len(pots)).lower()
                for seat, amount in pots[index].awards:
                    if amount and seat not in self.cashouts:
                        won = self.money(amount)
                        self.lines.append(f"{self.names[seat]} collected {won} from {where}")
        for seat, amount in self.cashouts.items():
            self.lines.append(f"{self.names[seat]} cashed out the hand for {self.money(amount)}")

    cdef double rounded(self, double amount) noexcept:
        return to_amount(self.hand.rules.unit, signed_chips(self.hand.rules.unit, amount))

    cdef double paid_from(self, pots, int winner) except? -1:
        """What these pots paid one seat, or with NOBODY all seats."""
        cdef double paid = 0
        for pot in pots:
            for seat, amount in pot.awards:
                if winner == rules.NOBODY or seat == winner:
                    paid += amount
        return self.rounded(paid)

    cdef int add_totals(self) except -1:
        cdef int index, run, count = len(self.pots[0])
        cdef double total = self.rounded(sum([pot.amount for pot in self.state.pots]))
        cdef double rake = max(self.rounded(total - sum(self.finished.winnings)), 0.0)
        parts = ""
        if count > 1:
            for index, shares in enumerate(zip(*self.pots, strict=True)):
                net = self.money(self.paid_from(shares, rules.NOBODY))
                parts += f" {pot_name(index, count)} {net}."
        self.lines.append("*** SUMMARY ***")
        self.lines.append(f"Total pot {self.money(total)}{parts} | Rake {self.money(rake)}")
        if self.hand.boards > 1:
            self.lines.append(f"Hand was run {'twice' if self.hand.boards == 2 else 'three times'}")
        for run in range(self.hand.boards if self.hand.board_size else 0):
            board = cards_text(rules.board_of(self.hand, run), self.hand.board_size)
            self.lines.append(f"{self.runs[run]}Board {board}")

    cdef int add_outcomes(self) except -1:
        cdef Move* move
        cdef const Move* fold
        cdef int seat, index
        winnings = self.finished.winnings
        for seat in range(self.hand.seats):
            if not self.hand.dealt_in >> seat & 1:
                continue
            roles, fold = " (button)" if seat == self.hand.dealer else "", NULL
            for index in range(self.state.logged):
                move = &self.state.log.moves[index]
                if move.seat == seat and move.kind == rules.POST_SMALL_BLIND:
                    roles += " (small blind)"
                elif move.seat == seat and move.kind == rules.POST_BIG_BLIND:
                    roles += " (big blind)"
                elif move.seat == seat and move.kind == rules.FOLD:
                    fold = move
            outcome = folded(fold) if fold else self.outcome(seat, winnings[seat])
            self.lines.append(f"{self.seat_label(seat)}{roles} {outcome}")

    cdef str outcome(self, int seat, double won):
        cdef bint is_known = self.known >> seat & 1
        cdef int run
        if self.shown >> seat & 1:
            results = [
                f"{self.result(seat, pots)} with {self.description(seat, run)}"
                for run, pots in enumerate(self.pots)
            ]
            is_unpaid = won and seat in self.cashouts
            note = " (pot not awarded as player cashed out)" if is_unpaid else ""
            return f"showed {self.hole(seat)} and {', and '.join(results)}{note}"
        if self.at_showdown >> seat & 1 and not won:
            return f"mucked {self.hole(seat)}" if is_known else "mucked"
        showed = f"showed {self.hole(seat)} and " if is_known and not self.dealt >> seat & 1 else ""
        return f"{showed}collected ({self.money(won)})"

    cdef str result(self, int seat, pots):
        cdef double won = self.paid_from(pots, seat)
        return f"won ({self.money(won)})" if won else "lost"


cdef str folded(const Move* fold):
    if street := rules.street_of(fold.round):
        return f"folded on the {STREETS[street].title()}"
    return "folded before Flop" if fold.total else "folded before Flop (didn't bet)"
