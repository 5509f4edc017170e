"""Earlier moments of a hand that the search goes back to."""

from arena.game cimport rules
from arena.game.replay cimport Replay, next_decision, replay_state, state_at
from arena.game.state cimport GameState
from arena.solvers.search.action_menu cimport action_of


def turns(GameState state not None):
    if not rules.awaits_action(&state.hand):
        raise ValueError("nobody is to act")
    cdef Replay replay
    cdef const rules.Move* move
    cdef int said
    cdef bint earlier = True
    replay_state(&replay, state)
    found, line = [], []
    while earlier:
        earlier = next_decision(&replay)
        move = replay.move
        if replay.hand.to_act == state.hand.to_act:
            key = (<char*>&replay.hand)[:rules.size_of(&replay.hand)], *line
            moment, played = state_at(state, &replay), None
            if earlier:
                said = rules.SAY_FOLD if move.kind == rules.FOLD else rules.SAY_CALL
                said = rules.SAY_BET if rules.is_raise(move.kind) else said
                played = action_of(moment, said, move.total)
            found.append((key, moment, played))
        if earlier:
            line.append((move.total << 4) + move.kind)
    return found


def before_raise(GameState state not None):
    if not state.logged or not rules.is_raise(state.log.moves[state.logged - 1].kind):
        return None
    cdef Replay replay
    replay_state(&replay, state)
    while next_decision(&replay) and replay.index < state.logged - 1:
        pass
    return state_at(state, &replay)
