"""Goes back through one seat's decisions in a hand, from the public log alone."""

cimport cython

from arena.game cimport rules
from arena.game.rules cimport SAY_BET, SAY_CALL, SAY_FOLD, UNKNOWN_CARD
from arena.game.chips cimport to_amount

from arena.game.actions import AllIn, Bet, Call, Fold


cdef void deal_on(Hand* hand, const Hand* source) noexcept:
    """Go on to the next decision, without hole cards. The board is `source`'s, then filler."""
    rules.run_on(hand)
    while rules.cards_due(hand):
        if hand.round == rules.DEAL_PREFLOP:
            rules.deal_hole(hand, UNKNOWN_CARD, UNKNOWN_CARD)
        else:
            rules.deal_board(hand, source.board[hand.board_size])
        rules.run_on(hand)


cdef object action_of(GameState state, int said, Chips total):
    if said != SAY_BET:
        return Call() if said == SAY_CALL else Fold()
    if total == rules.most_total(&state.hand, state.hand.to_act):
        return AllIn()
    return Bet(to_amount(state.hand.rules.unit, total))


@cython.final
cdef class Replay:
    def __cinit__(self, GameState state not None, seat):
        self.state, self.seat, self.index = state, state.checked_seat(seat), -1
        rules.reopen(&self.hand, &state.hand)

    cdef bint next_decision(self) noexcept:
        """Stop just before the seat's next decision, or else after the last of anyone's."""
        cdef Move* move = &self.move
        while self.index < self.state.logged:
            if rules.FOLD <= move.kind <= rules.RAISE:
                rules.act(&self.hand, move.said, move.total, move)
            self.index += 1
            if self.index < self.state.logged:
                move[0] = self.state.log.moves[self.index]
                if rules.FOLD <= move.kind <= rules.RAISE:
                    move.said = SAY_BET if move.kind >= rules.BET else SAY_CALL
                    move.said = SAY_FOLD if move.kind == rules.FOLD else move.said
                    deal_on(&self.hand, &self.state.hand)
                    if move.seat == self.seat:
                        return True
        return False


cdef GameState moment_of(Replay replay):
    cdef GameState moment = replay.state.copy()
    moment.hand, moment.logged = replay.hand, replay.index
    return moment


def turns(GameState state not None):
    if not rules.awaits_action(&state.hand):
        raise ValueError("nobody is to act")
    cdef Replay replay = Replay(state, state.hand.to_act)
    cdef Move move
    found = []
    while True:
        earlier = replay.next_decision()
        if not earlier:
            deal_on(&replay.hand, &state.hand)
        moment = moment_of(replay)
        key = (
            (<char*>&replay.hand)[:rules.size_of(&replay.hand)], state.chip,
            *[(move.total << 4) + move.kind for move in state.log.moves[:replay.index]],
        )
        if not earlier:
            return [*found, (key, moment, None)]
        found.append((key, moment, action_of(moment, replay.move.said, replay.move.total)))


def before_raise(GameState state not None):
    if not state.logged or state.log.moves[state.logged - 1].kind not in (rules.BET, rules.RAISE):
        return None
    cdef Replay replay = Replay(state, state.log.moves[state.logged - 1].seat)
    while replay.next_decision() and replay.index < state.logged - 1:
        pass
    return moment_of(replay)
