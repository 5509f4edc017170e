"""A decision is summed up as a situation: a few small numbers, described in features.py.

Any real decision has a situation, at any table. Saved blueprints hold these numbers, so a change
to them is a new abstraction.
"""

from libc.string cimport memset

from arena.cards.evaluator cimport count_bits
from arena.game.rules cimport (
    BET, NOBODY, PREFLOP, Chips, Move, Seats, awaits_action, most_total, position_of, seat_after,
    street_of, to_call,
)
from arena.game.state cimport GameState
from arena.solvers.blueprint.history cimport no_history, note_move

from arena.errors import InputError
from arena.solvers.blueprint.situations.features import Features

cdef enum:
    EARLIEST = 5  # the position of the first of six seats
    STEPS = 40

cdef enum:  # the values of `role` before the flop
    HAS_WAITED, HAS_CALLED, HAS_RAISED

cdef enum:  # the values of a street's lead
    ANOTHER_LED, NOBODY_LED, ACTOR_LED

cdef double FIRST_STEP = 0.2, STEP = 1.45, FIRST_STACK_STEP = 1.05, STACK_STEP = 1.19
# Abstraction 3 tells the opening sizes apart, and lets similar stacks share their later streets.
cdef double PREFLOP_PRICE_STEP = 1.15, FIRST_POSTFLOP_STACK_STEP = 3.9, POSTFLOP_STACK_STEP = 2
cdef double TOKEN_BET = 0.15  # of the pot; later streets remember a smaller bet as a check


cdef int step_of(double ratio, double limit, double factor) noexcept nogil:
    """A logarithmic scale, without a logarithm, whose last bits could differ between machines."""
    cdef int step = 0
    while step < STEPS and ratio >= limit:
        limit *= factor
        step += 1
    return step


cdef inline bint has_straddle(const Hand* hand) noexcept nogil:
    return hand.rules.straddle > 0 and count_bits(hand.dealt_in) > 2


cdef Chips last_blind(const Hand* hand) noexcept nogil:
    return hand.rules.straddle if has_straddle(hand) else max(hand.rules.big_blind, 1)


cdef int preflop_position(const Hand* hand, int seat, int abstraction) noexcept nogil:
    cdef int position = position_of(hand, seat)
    if abstraction > 2 and has_straddle(hand):
        position = (position + 1) % count_bits(hand.dealt_in)
    return min(position, EARLIEST)


cdef Chips deepest_opponent(const Hand* hand) noexcept nogil:
    """The largest total on this street that anybody could call."""
    cdef Chips deepest = 0
    cdef int seat
    for seat in range(hand.seats):
        if seat != hand.to_act and hand.live >> seat & 1:
            deepest = max(deepest, most_total(hand, seat))
    return deepest


cdef Chips stack_at_risk(const Hand* hand, const History* history) noexcept nogil:
    """The most that the actor's total on this street can come to, and be called.

    Before the flop only the last raiser counts, so that a short all-in is read as one.
    """
    cdef Chips own = most_total(hand, hand.to_act)
    if hand.round == PREFLOP and history.opener != NOBODY:
        return min(own, most_total(hand, history.last_raiser))
    return min(own, deepest_opponent(hand))


cdef inline Chips antes(const Hand* hand) noexcept nogil:
    return hand.rules.ante * count_bits(hand.dealt_in) + hand.rules.big_blind_ante


cdef inline Chips forced_bets(const Hand* hand) noexcept nogil:
    return hand.rules.small_blind + hand.rules.big_blind + hand.rules.straddle + antes(hand)


cdef Chips pot_before_raises(const Hand* hand) noexcept nogil:
    """The pot without the bets that the actor faces, and without the calls of them."""
    cdef Chips level = hand.seat[hand.to_act].bet, pot = hand.pot
    cdef int seat
    if hand.round == PREFLOP:
        level = max(level, last_blind(hand))
    for seat in range(hand.seats):
        pot -= max(0, hand.seat[seat].bet - level)
    return max(pot, 1)


cdef void describe_preflop(
    const Hand* hand, const History* history, int abstraction, uint8_t* out
) noexcept nogil:
    cdef int seat = hand.to_act
    cdef Seats entered = (history.called | history.raised) & hand.live & ~(1 << seat)
    out[OPPONENTS] = min(count_bits(entered), 3)
    out[POSITION] = preflop_position(hand, seat, abstraction)
    out[DUE] = entered & hand.due != 0
    if history.raised >> seat & 1:
        out[ROLE] = HAS_RAISED
    elif history.called >> seat & 1:
        out[ROLE] = HAS_CALLED
    else:
        out[ROLE] = HAS_WAITED
    if hand.raises:
        out[RAISER] = preflop_position(hand, history.last_raiser, abstraction)
    elif out[POSITION] > 1:  # each limper counts as one more player to get past
        out[POSITION] = min(out[POSITION] + out[OPPONENTS], EARLIEST)


cdef void describe_postflop(
    const Hand* hand, const History* history, int abstraction, uint8_t* out
) noexcept nogil:
    cdef int street, raiser, seat = hand.to_act, behind = 0
    cdef Seats able = hand.live & ~hand.all_in
    if abstraction > 2 and hand.raises:  # or a bet of all chips would change the actor's position
        able |= 1 << history.last_raiser
    cdef int first = seat_after(able, hand.dealer), other = seat_after(able, seat)
    while other != first:
        behind, other = behind + 1, seat_after(able, other)
    out[OPPONENTS] = min(count_bits(hand.live) - 1, 3)
    out[POSITION] = min(behind, 2)
    out[DUE] = hand.due & ~(1 << seat) != 0
    out[ROLE] = hand.seat[seat].bet > 0
    out[PREFLOP_RAISES] = min(history.preflop_raises, 3)
    if history.opener != NOBODY and out[OPPONENTS] == 1:
        out[RAISER] = preflop_position(hand, history.opener, abstraction) // 2
    # Against several opponents, only the street before is remembered.
    cdef int first_street = 0 if out[OPPONENTS] == 1 else out[STREET] - 1
    for street in range(first_street, out[STREET]):
        raiser = history.raisers[street]
        if raiser == seat:
            out[PREFLOP_LEAD + street] = ACTOR_LED
        elif raiser == NOBODY:
            out[PREFLOP_LEAD + street] = NOBODY_LED
        else:
            out[PREFLOP_LEAD + street] = ANOTHER_LED


cdef inline double starting_stack_at_risk(const Hand* hand, const Situation* at) noexcept nogil:
    return at.most - hand.seat[hand.to_act].bet + hand.seat[hand.to_act].paid


cdef void measure_chips_2(const Hand* hand, Chips pot, Situation* at) noexcept nogil:
    """The features that count chips, in abstraction 2. `pot` is without what is owed."""
    cdef double stack = starting_stack_at_risk(hand, at) / max(forced_bets(hand), 1)
    cdef double behind = at.most - hand.seat[hand.to_act].bet
    at.features[STACK] = step_of(stack, FIRST_STACK_STEP, STACK_STEP)
    if hand.round != PREFLOP or hand.raises:
        at.features[PRICE] = step_of(at.price, FIRST_STEP, STEP)
        at.features[DEPTH] = step_of(behind / pot, FIRST_STEP, STEP)


cdef void measure_chips_3(const Hand* hand, Situation* at) noexcept nogil:
    """The same in abstraction 3, where only the price depends on the size of the bet faced."""
    cdef Chips blind = last_blind(hand)
    cdef double stack = starting_stack_at_risk(hand, at) / blind
    cdef double behind = at.most - hand.seat[hand.to_act].bet
    cdef Chips half_blinds_of_antes = (4 * antes(hand) + blind) // (2 * blind)
    if hand.round == PREFLOP:
        at.features[STACK] = step_of(stack, FIRST_STACK_STEP, STACK_STEP)
        at.features[PRICE] = step_of(at.price, FIRST_STEP, PREFLOP_PRICE_STEP)
        at.features[ANTES] = min(half_blinds_of_antes, 4)
        at.features[STRADDLE] = has_straddle(hand)
    else:
        at.features[STACK] = step_of(stack, FIRST_POSTFLOP_STACK_STEP, POSTFLOP_STACK_STEP)
        at.features[PRICE] = step_of(at.price, FIRST_STEP, STEP)
        at.features[ANTES] = half_blinds_of_antes > 0
    if hand.round != PREFLOP or hand.raises > 1:
        at.features[DEPTH] = step_of(behind / pot_before_raises(hand), FIRST_STEP, STEP)


cdef Situation situation_of(
    const Hand* hand, const History* history, int abstraction
) noexcept nogil:
    cdef Situation at
    cdef Chips owed = to_call(hand), bet = hand.seat[hand.to_act].bet, pot = hand.pot
    cdef Chips most = max(stack_at_risk(hand, history), bet + owed)
    cdef int seat
    for seat in range(hand.seats):  # without what the actor could not win
        pot -= max(0, hand.seat[seat].bet - bet - owed)
    memset(&at, 0, sizeof(at))
    at.features[STREET] = street_of(hand.round)
    at.features[OWES] = owed > 0
    at.features[RAISES] = min(hand.raises, 4)
    at.features[ALL_IN] = most == bet + owed
    at.most = most
    at.room = 100.0 * (most - bet - owed) / max(pot + owed, 1)
    if hand.round == PREFLOP:
        describe_preflop(hand, history, abstraction, at.features)
    else:
        describe_postflop(hand, history, abstraction, at.features)
    if hand.round != PREFLOP or hand.raises:
        at.price = <double>owed / max(pot - owed, 1)
    if abstraction == 2:
        measure_chips_2(hand, max(pot - owed, 1), &at)
    else:
        measure_chips_3(hand, &at)
    return at


cdef History history_of(GameState state, int abstraction) except *:
    cdef History history = no_history()
    cdef const Move* move
    cdef Chips pot = 0
    cdef int index
    if not awaits_action(&state.hand):
        raise InputError("a strategy needs a seat to act")
    for index in range(state.logged):
        move = &state.log.moves[index]
        note_move(&history, move)
        if abstraction > 2 and move.kind == BET and move.added < TOKEN_BET * pot:
            history.raisers[street_of(move.round)] = NOBODY
        pot += move.added
    return history


def read_situation(GameState state not None, int abstraction):
    """The features of the decision of the seat to act."""
    cdef History history = history_of(state, abstraction)
    cdef Situation at = situation_of(&state.hand, &history, abstraction)
    return Features(*(<char*>at.features)[:FEATURES])
