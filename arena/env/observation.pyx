"""One seat's view of a hand as a row of floats. docs/reference/tables.md defines each input.

`write_betting` reads no cards and `write_cards` only those that it is given, so a row cannot
depend on another seat's cards.
"""

from arena.cards.evaluator cimport (
    CATEGORY_SHIFT, CardSet, count_bits, lowest_bit, no_cards, strength, with_card,
)
from arena.game cimport rules
from arena.game.rules cimport UNKNOWN_CARD, Chips

VERSION = 1

cdef enum:  # the first of the evaluator's categories
    HIGH_CARD, PAIR

cdef double BIG_BLINDS_PER_UNIT = 100
cdef float[2] FLAG = [0, 1]  # a cast would compile to a branch that is hard to predict

# How many distinct five-card hands each category has, from high card to straight flush.
cdef float[CATEGORIES] CLASSES = [1277, 2860, 858, 858, 10, 1277, 156, 156, 10]


def layout(bint with_strength):
    """The columns of each part of a row."""
    sizes = {
        "hole": 52,
        "board": 52,
        "street": STREETS,
        "position": sizeof(Position) // sizeof(float),
        "betting": sizeof(Betting) // sizeof(float),
        "rules": sizeof(RuleInputs) // sizeof(float),
        "seats": MAX_SEATS * sizeof(SeatInputs) // sizeof(float),
        "history": STREETS * RAISES_KEPT * sizeof(RaiseInputs) // sizeof(float),
    }
    if with_strength:
        sizes["strength"] = sizeof(Strength) // sizeof(float)
    parts, start = {}, 0
    for name, size in sizes.items():
        parts[name] = slice(start, start + size)
        start += size
    return parts


cdef void start_context(Context* context, const Hand* hand) noexcept nogil:
    cdef const rules.Rules* table = &hand.rules
    cdef double per_big_blind = 1.0 / table.big_blind
    cdef bint straddles = table.straddle and count_bits(hand.dealt_in) > 2
    context.scale = per_big_blind / BIG_BLINDS_PER_UNIT
    context.rules = RuleInputs(
        table.small_blind * per_big_blind, table.ante * per_big_blind,
        table.big_blind_ante * per_big_blind, table.straddle * per_big_blind if straddles else 0,
        <double>table.rake_per_million / <int>rules.MILLION, table.rake_cap * context.scale,
    )
    context.small_blind_seat = rules.NOBODY if table.dead_small_blind else hand.small_blind_seat
    context.straddle_seat = (
        rules.seat_after(hand.dealt_in, hand.big_blind_seat) if straddles else rules.NOBODY
    )
    context.kept = 0


cdef void note_raise(Context* context, const Move* move, double pot) noexcept nogil:
    """Keep a bet or raise, given the pot after it. On a full street it replaces the last one."""
    cdef int first = rules.street_of(move.round) * RAISES_KEPT
    cdef int entry = first + min(lowest_bit(~(context.kept >> first)), RAISES_KEPT - 1)
    context.kept |= 1 << entry
    context.raises[entry] = Raise(move.total * context.scale, move.added / pot, move.seat)


cdef void read_context(Context* context, GameState state) noexcept:
    cdef const Move* move
    cdef Chips pot = state.hand.posts.house if state.hand.recorded else 0
    cdef int index
    start_context(context, &state.hand)
    for index in range(state.logged):
        move = &state.log.moves[index]
        pot += -move.added if move.kind == rules.RETURN else move.added
        if rules.is_raise(move.kind):
            note_raise(context, move, pot)


cdef void write_betting(
    const Hand* hand, const Context* context, int seat, float* row
) noexcept nogil:
    """Fill a row of zeros, except for the cards, for a seat that was dealt in."""
    cdef Observation* out = <Observation*>row
    cdef const rules.Seat* player
    cdef const Raise* kept
    cdef int[MAX_SEATS] distance  # clockwise from `seat`, counting only the seats dealt in
    cdef int index, other, players = 0, in_hand = 0
    cdef unsigned live = hand.live, entries = context.kept
    cdef unsigned clockwise = (<unsigned>hand.dealt_in << MAX_SEATS | hand.dealt_in) >> seat
    cdef double scale = context.scale
    cdef Chips deepest_opponent = 0
    out.street[max(hand.board_size - 2, 0)] = 1
    out.rules = context.rules

    clockwise &= (1 << MAX_SEATS) - 1
    while clockwise:
        other = (seat + lowest_bit(clockwise)) & (MAX_SEATS - 1)
        clockwise &= clockwise - 1
        player, distance[other] = &hand.seat[other], players
        out.seats[players].stack = player.stack * scale
        out.seats[players].bet = player.bet * scale
        out.seats[players].paid = player.paid * scale
        if live >> other & 1:
            out.seats[players].in_hand = 1
            in_hand += 1
            if players:
                deepest_opponent = max(deepest_opponent, player.stack + player.bet)
        players += 1

    out.position = Position(
        FLAG[seat == hand.dealer], FLAG[seat == context.small_blind_seat],
        FLAG[seat == hand.big_blind_seat], FLAG[seat == context.straddle_seat],
        <float>(players - 1 - distance[hand.dealer]) / (players - 1),
    )

    player = &hand.seat[seat]
    cdef Chips most = player.stack + player.bet
    cdef Chips owed = max(min(hand.current_bet, most) - player.bet, 0) * (hand.live >> seat & 1)
    cdef Chips behind = max(min(most, deepest_opponent) - hand.current_bet, 0)
    cdef int raises_left = RAISES_KEPT
    if hand.rules.max_raises != rules.NO_CAP:
        raises_left = min(hand.rules.max_raises - hand.raises, raises_left)
    out.betting = Betting(
        hand.pot * scale, owed * scale, hand.min_raise * scale,
        <float>owed / max(hand.pot + owed, 1), <float>behind / max(hand.pot + owed + behind, 1),
        <float>hand.raises / <int>RAISES_KEPT, <float>raises_left / <int>RAISES_KEPT,
        <float>players / <int>MAX_SEATS, <float>in_hand / <int>MAX_SEATS,
    )

    while entries:
        index = lowest_bit(entries)
        entries &= entries - 1
        kept = &context.raises[index]
        out.history[index] = RaiseInputs(
            FLAG[kept.seat == seat], <float>distance[kept.seat] / players, kept.total,
            kept.pot_share,
        )


cdef void write_cards(
    const uint8_t* hole, const uint8_t* board, int board_size, bint with_strength, float* row
) noexcept nogil:
    """Add the board, and the hole cards if they are known."""
    cdef Observation* out = <Observation*>row
    cdef Strength* made = <Strength*>(out + 1)
    cdef CardSet cards
    cdef int index, value, category
    for index in range(board_size):
        out.board[board[index]] = 1
    if hole[0] == UNKNOWN_CARD:
        return
    out.hole[hole[0]] = out.hole[hole[1]] = 1
    if not with_strength:
        return
    if board_size < 3:
        category = PAIR if hole[0] // 4 == hole[1] // 4 else HIGH_CARD
        made.category[category] = 1
        return
    cards = with_card(with_card(no_cards(), hole[0]), hole[1])
    for index in range(board_size):
        cards = with_card(cards, board[index])
    value = strength(cards)
    category = value >> CATEGORY_SHIFT
    made.category[category] = 1
    value -= category << CATEGORY_SHIFT
    made.value = (category + value / CLASSES[category]) / <int>CATEGORIES
