"""Goes through a hand's decisions again, with only what every seat could see."""

from libc.string cimport memset

from arena.game cimport rules
from arena.game.rules cimport UNKNOWN_CARD


cdef void deal_up_to(Hand* hand, const Hand* source, int board_size) noexcept nogil:
    rules.run_on(hand)
    while rules.cards_due(hand):
        if hand.round == rules.DEAL_PREFLOP:
            rules.deal_hole(hand, UNKNOWN_CARD, UNKNOWN_CARD)
        elif hand.board_size < board_size:
            rules.deal_board(hand, source.board[hand.board_size])
        else:
            return
        rules.run_on(hand)


cdef void deal_on(Hand* hand, const Hand* source) noexcept nogil:
    """Go on to the next decision, without hole cards. The board is `source`'s, then filler."""
    deal_up_to(hand, source, 5)


cdef void start_replay(
    Replay* replay, const Hand* source, const Move* moves, int count
) noexcept nogil:
    replay.source, replay.moves, replay.count = source, moves, count
    replay.index, replay.move = 0, NULL
    rules.reopen(&replay.hand, source)


cdef void replay_state(Replay* replay, GameState state) noexcept:
    """`start_replay` for a state. Nothing may play on from it meanwhile, as its log could move."""
    start_replay(replay, &state.hand, state.log.moves if state.logged else NULL, state.logged)


cdef bint next_decision(Replay* replay) noexcept nogil:
    """Stop just before the next decision. If none is left, go as far as the known board allows."""
    if replay.move:
        rules.redo(&replay.hand, replay.move)
        replay.index += 1
    while replay.index < replay.count and not rules.is_decision(replay.moves[replay.index].kind):
        replay.index += 1
    replay.move = &replay.moves[replay.index] if replay.index < replay.count else NULL
    deal_up_to(&replay.hand, replay.source, replay.source.board_size)
    return replay.move != NULL


cdef GameState state_at(GameState state, const Replay* replay):
    """Where a replay of `state` has stopped for a decision."""
    cdef GameState moment = state.copy()
    rules.copy_hand(&moment.hand, &replay.hand)
    moment.logged, moment.ranked = replay.index, False
    memset(moment.standings, 0, sizeof(moment.standings))
    return moment


def decisions(GameState state not None):
    cdef Replay replay
    replay_state(&replay, state)
    found = []
    while next_decision(&replay):
        found.append((state_at(state, &replay), state.read_move(replay.index)))
    return found


def deal_public(GameState state not None, board):
    state = state.advance()
    while state.to_deal is not None:
        state = state.deal(None)
    shown, due = state.hand.board_size, state.cards_due
    return state.deal(board[shown:shown + due]) if due and len(board) >= shown + due else state
