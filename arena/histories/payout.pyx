"""Compares what a history pays with what the engine awards."""

cimport cython
from libc.stdlib cimport llabs

from arena.game cimport rules
from arena.game.chips cimport to_amount, to_chips
from arena.game.rules cimport UNKNOWN_CARD, Ranking

from itertools import islice, product

from arena.histories.parsed_hand import UNFINISHED, InvalidHand, UnsupportedHand, amount_text

cdef enum:
    MAX_GUESSES = 2000
    BITS_PER_STANDING = 4  # a board's standings pack one for each seat, the highest winning
    BEST_STANDING = 15
    MAX_POTS = 100  # and wins per pot, so that no sum can overflow


cdef Chips whole_pot(const Hand* hand) noexcept:
    cdef Chips total = hand.posts.house if hand.recorded else 0
    cdef int seat
    for seat in range(hand.seats):
        total += hand.seat[seat].paid
    return total


cdef GameState settled(GameState state, standings):
    if state.hand.round == rules.SHOWDOWN:
        state = state.copy()
        state.take_standings(standings)
        state.take_step()
    return state


@cython.final
cdef class Payout:
    cdef GameState settle(self, GameState state):
        """Finish the hand after its betting. Unknown cards lose, unless the history pays them."""
        cdef Hand* hand = &state.hand
        cdef Seats unknown = 0, claiming
        cdef GameState final
        cdef int seat
        parsed, self.unit = self.steps.hand, hand.rules.unit
        if hand.round == rules.SHOWDOWN:
            for seat in range(hand.seats):
                if hand.live >> seat & 1 and hand.hole[seat][0] == UNKNOWN_CARD:
                    unknown |= 1 << seat
        for player_id in parsed.cashouts or ():
            self.cashed_out |= 1 << self.steps.seat(player_id)
        if self.cashed_out & ~hand.live:
            raise InvalidHand("a player who is out of the hand cashes out")
        if parsed.pots is not None:
            self.read_pots(hand, parsed.pots)
        elif parsed.final_stacks:
            self.read_results(hand, parsed.final_stacks, True)
        elif parsed.winnings:
            self.read_results(hand, parsed.winnings, False)
        elif unknown != hand.live:
            return settled(state, None)
        else:
            claiming = hand.live & ~self.steps.mucked
            if rules.several(claiming) or not claiming:
                raise UnsupportedHand("a showdown with neither cards nor a result")
            winner_first = 1 << BITS_PER_STANDING * rules.seat_after(claiming, 0)
            return settled(state, [winner_first] * hand.boards)
        hidden_winners = [
            seat for seat in range(hand.seats)
            if unknown >> seat & 1 and self.wins[seat] > self.noise
        ]
        first_cause = None
        for standings in guesses(state, hidden_winners) if hidden_winners else (None,):
            final = settled(state, standings)
            if (cause := self.difference(final)) is None:
                return final
            first_cause = first_cause or cause
        raise InvalidHand(f"pots: {first_cause}")

    cdef dict cashouts(self):
        if self.cashed_out:
            return {self.steps.seat(key): value for key, value in self.steps.hand.cashouts.items()}

    cdef Chips chips(self, amount) except? -1:
        return to_chips(self.unit, amount) if amount else 0

    cdef str text(self, Chips chips):
        return amount_text(to_amount(self.unit, chips))

    cdef int read_pots(self, const Hand* hand, pots) except -1:
        cdef Chips total = 0, uncalled = 0, amount, shared, won, fees, bets = whole_pot(hand)
        cdef Chips given_back
        cdef int seat
        for number, pot in enumerate(pots):
            if number >= MAX_POTS or len(pot.player_wins) > MAX_POTS:
                raise InvalidHand(f"there are more than {MAX_POTS} pots or wins")
            amount, shared = self.chips(pot.amount), self.chips(pot.rake)
            fees = self.chips(pot.jackpot)
            for win in pot.player_wins:
                won = self.chips(win.win_amount)
                self.wins[self.steps.seat(win.player_id)] += won
                shared += won
            if self.cashed_out and amount > shared + fees:
                self.unawarded += amount - shared - fees
            # Sites differ on whether the rake includes the jackpot fee.
            elif llabs(amount - shared) > self.noise and amount != shared + fees:
                raise InvalidHand(
                    f"pot {number} holds {self.text(amount)}, "
                    f"but its wins and rake come to {self.text(shared)}"
                )
            total += amount
        self.taken = total - self.unawarded
        for seat in range(hand.seats):
            self.taken -= self.wins[seat]
            uncalled += self.put_in[seat] - hand.seat[seat].paid
        if total < bets:
            given_back = self.blind_given_back(hand)
            if given_back and llabs(total + given_back - bets) <= self.noise:
                self.wins[rules.seat_after(hand.live, 0)] += given_back
                total += given_back
                uncalled += given_back
        if llabs(total - bets) > self.noise:
            if llabs(total - bets - uncalled) > self.noise:
                raise InvalidHand(
                    f"the pots hold {self.text(total)}, but the bets come to {self.text(bets)}"
                )
            for seat in range(hand.seats):  # the uncalled bet is in the pot, and was won back
                self.wins[seat] -= self.put_in[seat] - hand.seat[seat].paid
            uncalled = 0
        returned = self.steps.hand.returned
        if returned and llabs(self.chips(returned) - uncalled) > self.noise:
            raise InvalidHand(
                f"{amount_text(returned)} is returned, but {self.text(uncalled)} is uncalled"
            )

    cdef Chips blind_given_back(self, const Hand* hand) except -1:
        """The matched part of the winner's bet, which some sites return when all fold preflop."""
        cdef int winner = rules.seat_after(hand.live, 0)
        if self.own or hand.board_size or rules.several(hand.live):
            return 0
        return max(hand.seat[winner].paid - hand.seat[winner].dead - hand.rules.ante, 0)

    cdef int read_results(self, const Hand* hand, dict results, bint are_stacks) except -1:
        """The rake is not stated here, so it is what is missing from the pot."""
        cdef Chips bets = whole_pot(hand)
        cdef int seat
        self.taken = bets
        for player_id, amount in results.items():
            seat = self.steps.seat(player_id)
            if hand.dealt_in >> seat & 1:
                self.wins[seat] = self.chips(amount)
                if are_stacks:
                    self.wins[seat] -= rules.starting_stack(hand, seat) - hand.seat[seat].paid
                self.taken -= self.wins[seat]
        if 0 < self.taken == bets and self.steps.hand.may_be_unfinished and not self.own:
            raise UnsupportedHand(UNFINISHED)  # the stacks are those before the pot is paid
        if self.taken < 0 and not are_stacks:  # the winnings include the uncalled bet
            for seat in range(hand.seats):
                self.wins[seat] -= self.put_in[seat] - hand.seat[seat].paid
                self.taken += self.put_in[seat] - hand.seat[seat].paid
        if self.own or not 0 < 2 * self.taken <= bets:
            self.taken = 0

    cdef str difference(self, GameState final):
        """Why the recorded wins are not these awards less rake. If they are, set `rake`."""
        cdef Hand* hand = &final.hand
        cdef Chips[MAX_SEATS] wins, slack
        cdef Chips unawarded = self.unawarded, taken = self.taken, overpaid = 0
        cdef bint exact = True
        cdef int seat
        for seat in range(hand.seats):
            wins[seat], slack[seat] = self.wins[seat], self.noise
            if -self.noise <= wins[seat] < 0:
                wins[seat] = 0
            if self.cashed_out >> seat & 1 and not wins[seat]:
                wins[seat] = min(hand.seat[seat].won, unawarded)
                unawarded -= wins[seat]
            exact &= wins[seat] == hand.seat[seat].won
            overpaid += wins[seat] - hand.seat[seat].won
        if unawarded > self.noise:
            return f"{self.text(unawarded)} is paid to nobody"
        if exact:
            return None
        if hand.rules.rake_per_million:
            taken = 0  # the awards are after rake already
        for pots in final.pots_by_board:
            for pot in pots:
                for seat, _ in pot.awards:
                    slack[seat] += self.odd_chip * (len(pot.awards) - 1 + (hand.boards > 1))
        for seat in range(hand.seats):  # an overpaid seat says more than an underpaid one
            if wins[seat] > hand.seat[seat].won + slack[seat]:
                return self.wrong_win(hand, seat, wins[seat])
        for seat in range(hand.seats):
            if wins[seat] < max(hand.seat[seat].won - taken - slack[seat], 0):
                return self.wrong_win(hand, seat, wins[seat])
        if overpaid > self.noise:
            return f"the players win {self.text(overpaid)} more than the pots hold"
        self.rake = [
            to_amount(self.unit, hand.seat[seat].won - wins[seat]) for seat in range(hand.seats)
        ]

    cdef str wrong_win(self, const Hand* hand, int seat, Chips won):
        who = f"{self.steps.names[seat]} wins {self.text(won)}"
        if not hand.live >> seat & 1:
            return f"{who}, but is out of the hand"
        return f"{who}, but the rules award {self.text(hand.seat[seat].won)}"


def guesses(GameState state, list hidden):
    """Standings for each board, with the `hidden` seats above, between or below the known hands."""
    cdef Ranking ranking
    rules.rank_boards(&state.hand, &ranking)
    gap, known, choices = len(hidden) + 1, [], []
    for board in range(state.hand.boards):
        shown = {seat: n for seat in state.in_hand if (n := ranking.strength[board][seat])}
        order = sorted(set(shown.values()))
        known.append({seat: gap * (order.index(n) + 1) for seat, n in shown.items()})
        choices += [range(gap * (len(order) + 1) - 1, 0, -1)] * len(hidden)
    for guess in islice(product(*choices), MAX_GUESSES):
        standings = []
        for board, places in enumerate(known):
            places.update(zip(hidden, guess[board * len(hidden):]))
            packed = 0
            for seat, place in places.items():
                beaten = sum([place > other for other in places.values()])
                packed += min(1 + beaten, BEST_STANDING) << BITS_PER_STANDING * seat
            standings.append(packed)
        yield standings
