"""Plays a parsed hand through the engine, and names the first thing that they disagree on."""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport llabs
from libc.string cimport memcpy, memset

from arena.cards.stream cimport scramble
from arena.game cimport rules
from arena.game.chips cimport to_amount, to_chips
from arena.game.dealing cimport decide
from arena.game.rules cimport MAX_SEATS, NOBODY, UNKNOWN_CARD, Chips, Hand, Move
from arena.game.state cimport GameState
from arena.histories.payout cimport Payout
from arena.histories.steps cimport Step, Steps

from hashlib import blake2b

from arena.errors import InputError
from arena.game.records import CORRECTIONS
from arena.histories.acpc.averages import as_averaged, without_result
from arena.histories.finished_hand import FinishedHand
from arena.histories.parsed_hand import (
    STREET_NAMES, UNFINISHED, InvalidHand, UnsupportedHand, amount_text,
)
from arena.histories.readings import has_open_showdown, is_rake_in_doubt
from arena.histories.seating import infer_precision, own_opening, site_openings

cdef enum:
    SHOWDOWN_STREET = 4  # its place in STREET_NAMES
    MAX_SEAT_NUMBER = 99  # that is kept for writing


def replay(hand):
    """The FinishedHand that a ParsedHand tells of. Raises InvalidHand or UnsupportedHand."""
    try:
        return replay_as_written(hand)
    except InvalidHand:
        averaged = averaged_version(hand) if hand.may_be_averaged else None
        if averaged is None:
            raise
        return replay_as_written(averaged)


cdef object averaged_version(hand):
    try:
        return as_averaged(hand, replay_as_written(without_result(hand)).state)
    except (InvalidHand, UnsupportedHand):
        return None


cdef object replay_as_written(hand):
    try:
        return replay_steps(Steps(hand))
    except (InvalidHand, UnsupportedHand):
        raise
    except InputError as error:  # the engine has refused the table
        raise InvalidHand(str(error)) from None


cdef object replay_steps(Steps steps):
    cdef Replay attempt
    if (opening := own_opening(steps)) is not None:
        attempt = Replay(steps, opening, True, 0, 0)
        if (problem := attempt.deal_and_post()) is not None:
            raise problem
        return attempt.play()
    precision, first_problem, raked = infer_precision(steps), None, []
    for opening in site_openings(steps, precision):
        attempt = Replay(steps, opening, False, precision.noise, precision.odd_chip)
        if attempt.deal_and_post() is None or attempt.hand.recorded:
            try:
                finished = attempt.play()
            except InvalidHand as problem:
                first_problem = first_problem or problem
                continue
            if not (finished.rake and is_rake_in_doubt(steps.hand)):
                return finished
            raked.append(finished)
    if raked:
        return min(raked, key=total_rake)
    raise first_problem


def total_rake(finished):
    return sum(finished.rake)


@cython.final
cdef class Replay:
    """Changes `state` in place. The arena's `own` hands get none of the allowances for sites."""

    cdef Steps steps
    cdef GameState state
    cdef Hand* hand
    cdef bint own, raises_are_totals, calls_are_implied
    cdef Chips noise, odd_chip
    cdef Chips min_bet  # 0 unless it is below the big blind
    cdef Chips largest_raise  # on this street
    cdef Chips put_in[MAX_SEATS]  # as the history has it, uncalled bets included

    def __cinit__(self, Steps steps, GameState state, bint own, Chips noise, Chips odd_chip):
        self.steps, self.state, self.hand = steps, state, &state.hand
        self.own, self.noise, self.odd_chip = own, noise, odd_chip
        self.raises_are_totals = steps.hand.raises_are_totals
        self.calls_are_implied = steps.hand.calls_are_implied
        self.min_bet = to_chips(state.hand.rules.unit, steps.hand.info.min_bet)

    cdef inline bint same(self, Chips one, Chips other) noexcept:
        return llabs(one - other) <= self.noise

    cdef str text(self, Chips chips):
        return amount_text(to_amount(self.hand.rules.unit, chips))

    cdef int advance(self) except -1:
        """Stop short of settling a showdown, which needs every board and the recorded winners."""
        while self.hand.round != rules.SHOWDOWN and self.state.take_step() != rules.WAIT:
            pass

    cdef object deal_and_post(self):
        """Go on to the first decision. Return the fault if the recorded forced bets differ."""
        cdef Hand* hand = self.hand
        cdef int seat
        self.advance()
        while hand.round == rules.DEAL_PREFLOP:
            seat = rules.seat_after(hand.due, hand.dealer)
            # A mucked hand gives up the pot however good it is, so the engine must not see it.
            if self.steps.mucked >> seat & 1:
                rules.deal_hole(hand, UNKNOWN_CARD, UNKNOWN_CARD)
            else:
                rules.deal_hole(hand, self.steps.hole[seat][0], self.steps.hole[seat][1])
            self.advance()
        return self.check_forced_bets()

    cdef object check_forced_bets(self):
        cdef Chips[MAX_SEATS][2] due, posted  # dead and live
        cdef Move* move
        cdef Step step
        cdef int index, seat, live
        memset(due, 0, sizeof(due))
        memset(posted, 0, sizeof(posted))
        for index in range(self.state.logged):
            move = &self.state.log.moves[index]
            if rules.is_forced(move.kind):
                due[move.seat][rules.is_live(move.kind)] += move.added
                self.put_in[move.seat] += move.added
        for step in self.steps.forced:
            live = rules.is_live(step.code)
            posted[step.seat][live] += to_chips(self.hand.rules.unit, step.amount)
            posted[step.seat][live] = min(posted[step.seat][live], 1LL << 60)
        for step in self.steps.forced:
            seat, live = step.seat, rules.is_live(step.code)
            if posted[seat][live] and not due[seat][live]:
                button = self.steps.names[self.hand.dealer]
                return self.steps.blame(step, f"that is not due, with {button} on the button")
            if not self.same(posted[seat][live], due[seat][live]):
                return self.steps.blame(step, f"the amount due is {self.text(due[seat][live])}")
            stack = rules.starting_stack(self.hand, seat)
            if self.own and step.all_in and self.put_in[seat] < stack:
                return self.steps.blame(step, "it is marked all-in, but chips are left")
        for seat in range(self.hand.seats):
            for live in range(2):
                if due[seat][live] and not posted[seat][live]:
                    name, what = self.steps.names[seat], "blind" if live else "ante"
                    return InvalidHand(f"Preflop: {name} does not post the {what}")

    cdef object play(self):
        cdef Steps steps = self.steps
        cdef Hand* hand = self.hand
        cdef Payout payout = Payout.__new__(Payout)
        cdef Step step
        cdef int seat
        for step in steps.decisions:
            if hand.to_act == NOBODY:
                self.deal_board(False)
            self.play_decision(step)
        self.deal_board(steps.hand.may_be_unfinished)
        self.check_ending()
        if steps.house and not hand.recorded:
            raise InvalidHand("chips are added to the pot, which these rules do not allow")
        payout.steps, payout.noise, payout.odd_chip = steps, self.noise, self.odd_chip
        payout.own, payout.put_in = self.own, self.put_in
        cdef GameState final = payout.settle(self.state)
        if not steps.hand.has_result and final.went_to_showdown:
            if has_open_showdown(steps, final):
                raise UnsupportedHand(UNFINISHED)
        mucked = ()
        if steps.mucked:
            final.keep_standings()
            for seat in range(hand.seats):
                memcpy(final.hand.hole[seat], steps.hole[seat], 2)
            if final.went_to_showdown:
                mucked = tuple([n for n in final.in_hand if steps.mucked >> <int>n & 1])
        parsed, numbers = steps.hand, steps.seat_numbers
        if numbers[0] < 1 or numbers[-1] > MAX_SEAT_NUMBER:
            numbers = None
        return FinishedHand(
            final, steps.names, parsed.number, parsed.info, numbers, payout.rake,
            payout.cashouts(), mucked, key_of(final, steps), parsed.has_result,
        )

    cdef int deal_board(self, bint may_stop) except -1:
        cdef Hand* hand = self.hand
        cdef int card
        while rules.cards_due(hand):
            card = self.steps.board[0][hand.board_size]
            if card == UNKNOWN_CARD:
                if may_stop:
                    raise UnsupportedHand(UNFINISHED)
                street = STREET_NAMES[rules.street_of(hand.round)]
                raise InvalidHand(f"the {street} is due, but the record has no cards for it")
            rules.deal_board(hand, card)
            self.largest_raise = 0
            self.advance()

    cdef int play_decision(self, Step step) except -1:
        cdef Hand* hand = self.hand
        cdef int seat = hand.to_act if step.seat == NOBODY else step.seat
        cdef Chips chips = to_chips(hand.rules.unit, step.amount)
        # Some converters file what follows a shown card under "Showdown".
        cdef bint on_street = step.street in (SHOWDOWN_STREET, rules.street_of(hand.round))
        if not rules.awaits_action(hand) or hand.to_act != seat or not on_street:
            if self.is_idle(step, chips):
                return 0
            if self.is_fold_of_all_in_post(step):
                self.steps.mucked |= 1 << seat
                hand.hole[seat][0] = hand.hole[seat][1] = UNKNOWN_CARD
                return 0
            raise self.steps.blame(step, self.expected())
        cdef Chips bet = hand.seat[seat].bet, most = rules.most_total(hand, seat)
        cdef Chips least = min(hand.current_bet + hand.min_raise, most), owed = rules.to_call(hand)
        cdef Chips deepest = self.deepest_opponent() if step.all_in else 0
        cdef int said = rules.SAY_CALL
        cdef Move move
        if rules.is_raise(step.code) and self.raises_are_totals:
            chips -= bet
        elif step.code == rules.CALL and self.calls_are_implied:
            chips = owed
        cdef Chips total = bet + chips
        cdef bint raises = rules.is_raise(step.code) or self.is_bet_called_a_call(step, total)
        if step.code == rules.FOLD:
            said = rules.SAY_FOLD if owed else rules.SAY_FOLD | rules.AS_RECORDED
        elif raises and self.same(total, most):
            said = rules.SAY_ALL_IN
        elif raises:
            said = rules.SAY_BET
            if self.same(total, least):
                total = least
        if raises and not self.own and total <= most + self.noise:
            if self.is_raise_that_sites_allow(total, least):
                said |= rules.AS_RECORDED
            self.largest_raise = max(self.largest_raise, total - hand.current_bet)
        decide(hand, said, total, &move)
        if said & ~rules.AS_RECORDED == rules.SAY_BET:
            move.tried = to_amount(hand.rules.unit, total)
        if move.correction:
            raise self.steps.blame(step, self.refusal(move.correction, least, most))
        # Sites also mark a player all-in who puts in all that the deepest opponent has.
        if step.all_in and step.code != rules.FOLD and not move.all_in:
            if total + self.noise < (most if self.own else min(most, deepest)):
                stack = self.text(most - bet)
                raise self.steps.blame(step, f"it is marked all-in, but the stack is {stack}")
        # A raise that nobody could answer has become a call, and the rest of it is uncalled.
        if not raises and not self.same(move.added, chips):
            self.check_call(step, chips, &move, min(hand.rules.big_blind, most) - bet)
        self.put_in[seat] += chips
        self.state.record(&move)
        self.advance()

    cdef bint is_raise_that_sites_allow(self, Chips total, Chips least) noexcept:
        """Whether a raise that our rules refuse stands all the same."""
        cdef Hand* hand = self.hand
        cdef Chips bet = hand.seat[hand.to_act].bet, full = max(self.min_bet, self.largest_raise)
        cdef bint is_open = rules.may_raise(hand)
        if is_open and total + self.noise >= least:
            return False
        if is_open and (total >= self.deepest_opponent() or total == hand.rules.big_blind):
            return True  # nobody could top it, or it completes a short all-in to the least bet
        if not self.min_bet or not (is_open or hand.current_bet - bet >= full):
            return False
        return total >= min(hand.current_bet + full, rules.most_total(hand, hand.to_act))

    cdef bint is_fold_of_all_in_post(self, Step step) except -1:
        """Whether a seat whose forced bets took all its chips folds, and so gives up the pot."""
        cdef Step other
        if self.own or step.code != rules.FOLD or step.seat == NOBODY:
            return False
        for other in self.steps.decisions:
            if other.seat == step.seat and other is not step:
                return False
        return self.hand.seat[step.seat].stack == 0

    cdef bint is_bet_called_a_call(self, Step step, Chips total) noexcept:
        """Some sites write a bet of the minimum as a call."""
        return (
            step.code == rules.CALL and not self.own and step.street > 0
            and self.hand.current_bet + self.noise < total <= self.hand.rules.big_blind + self.noise
        )

    cdef Chips deepest_opponent(self) noexcept:
        cdef Chips deepest = 0
        cdef int seat
        for seat in range(self.hand.seats):
            if seat != self.hand.to_act and self.hand.live >> seat & 1:
                deepest = max(deepest, rules.most_total(self.hand, seat))
        return deepest

    cdef int check_call(self, Step step, Chips chips, Move* move, Chips to_big_blind) except -1:
        """The history's amount is not the engine's."""
        if step.code == rules.FOLD:
            raise self.steps.blame(step, "a fold moves no chips")
        # With nobody left to bet against, a site may still take the whole of a short big blind.
        if step.code == rules.CALL and not step.street and to_big_blind > move.added:
            if self.same(chips, to_big_blind):
                return 0
        cause = f"the amount to call is {self.text(move.added)}"
        if chips and self.same(chips, move.total):
            cause += "; an amount is what the action adds, not the total for the street"
        raise self.steps.blame(step, cause)

    cdef bint is_idle(self, Step step, Chips chips) noexcept:
        """Whether this is a turn that changes nothing, which the engine would not have asked for.

        Sites let the last player with chips check to nobody, or everybody check before the flop
        of a bomb pot, or they ask for a rounding error.
        """
        cdef Hand* hand = self.hand
        if step.code != rules.CHECK and step.code != rules.CALL or not self.same(chips, 0):
            return False
        if step.seat == NOBODY:
            return not rules.awaits_action(hand) and rules.several(hand.live)
        if not hand.live >> step.seat & 1:
            return False
        if hand.live & ~hand.all_in == 1 << step.seat or hand.opener == NOBODY and not step.street:
            return True
        return self.noise > 0 and (step.amount > 0 or hand.all_in >> step.seat & 1)

    cdef str expected(self):
        if not rules.awaits_action(self.hand):
            return "the betting is already over"
        street = STREET_NAMES[rules.street_of(self.hand.round)]
        return f"{self.steps.names[self.hand.to_act]} is to act on the {street}"

    cdef str refusal(self, int correction, Chips least, Chips most):
        cause = str(CORRECTIONS[correction])
        if correction == rules.ABOVE_STACK:
            return f"{cause}, which allows a total of {self.text(most)}"
        if correction == rules.BELOW_CALL or correction == rules.BELOW_MIN_RAISE:
            return f"{cause}; a raise must reach a total of {self.text(least)}"
        return cause

    cdef int check_ending(self) except -1:
        cdef Hand* hand = self.hand
        cdef int street, runs_due
        if rules.awaits_action(hand):
            if self.steps.hand.may_be_unfinished:
                raise UnsupportedHand(UNFINISHED)
            raise InvalidHand(f"the record ends while {self.expected()}")
        for street in range(3, 0, -1):
            if hand.round == rules.SHOWDOWN:
                runs_due = self.steps.boards
            else:
                runs_due = 1 if rules.board_size_of(street) <= hand.board_size else 0
            if self.steps.runs[street] > runs_due:
                raise InvalidHand(f"the {STREET_NAMES[street]} is dealt after the hand has ended")
        hand.boards = self.steps.boards
        memcpy(hand.other_boards, self.steps.board[1], 5 * (hand.boards - 1))


cdef inline uint64_t mixed(uint64_t digest, double number) noexcept:
    cdef uint64_t bits = 0
    memcpy(&bits, &number, sizeof(bits))
    return scramble(digest + 1) ^ bits


cdef object key_of(GameState state, Steps steps):
    """A digest of the hand's place, number, time, players, stacks, cards and decisions.

    Cards that were not shown down count only if all are known and there is no hero, so that two
    players' exports of a hand agree.
    """
    cdef Hand* hand = &state.hand
    cdef uint64_t play = 0
    cdef bint all_known = True
    cdef int index
    cdef Move* move
    parsed, info = steps.hand, steps.hand.info
    cdef list texts = [info.site, info.table or "", parsed.number, info.date]
    for index in range(hand.seats):
        if hand.dealt_in >> index & 1:
            texts.append(steps.names[index])
            play = mixed(play, to_amount(hand.rules.unit, rules.starting_stack(hand, index)))
            play = mixed(play, to_amount(hand.rules.unit, hand.seat[index].paid))
            all_known &= hand.hole[index][0] != UNKNOWN_CARD
    if not (all_known or hand.board_size or parsed.number):
        return 0
    cdef rules.Seats seen = hand.live & ~steps.mucked if rules.several(hand.live) else 0
    if all_known and info.hero is None:
        seen = hand.dealt_in
    for index in range(hand.seats):
        if seen >> index & 1:
            play = scramble(play) ^ 1ULL << hand.hole[index][0] ^ 1ULL << hand.hole[index][1]
    for index in range(hand.board_size):
        play = mixed(play, hand.board[index])
    for index in range(state.logged):
        move = &state.log.moves[index]
        if rules.is_decision(move.kind):
            play = mixed(mixed(play, move.kind), to_amount(hand.rules.unit, move.added))
    digest = blake2b("\0".join(texts).encode() + (<char*>&play)[:8], digest_size=8)
    return int.from_bytes(digest.digest())


def showing(GameState state not None, seats):
    return state.showing(sum([1 << seat for seat in set(seats)]))
