"""The rules of no-limit hold'em, once, as functions on the flat struct in rules.pxd.

A hand moves by `step` (whatever needs neither cards nor a decision), `deal_hole`, `deal_board`
and `act`. Callers check which is due; nothing here allocates or touches Python.
"""

from arena.cards.evaluator cimport CardSet, count_bits, lowest_bit, no_cards, strength, with_card


cdef int seat_after(Seats seats, int seat) noexcept nogil:
    """The first of `seats` clockwise from `seat`, which itself comes last."""
    cdef unsigned later = <unsigned>seats >> (seat + 1) << (seat + 1)
    if later:
        return lowest_bit(later)
    return lowest_bit(seats) if seats else NOBODY


cdef int blind_seat(const Hand* hand, int blind) noexcept nogil:
    """Who owes POST_SMALL_BLIND or POST_BIG_BLIND."""
    cdef int small = hand.dealer
    if several(hand.dealt_in & (hand.dealt_in - 1)) and not hand.dead_small_blind:
        small = seat_after(hand.dealt_in, hand.dealer)
    return small if blind == POST_SMALL_BLIND else seat_after(hand.dealt_in, small)


cdef int position_of(const Hand* hand, int seat) noexcept nogil:
    """Seats back from the big blind: 0 is the big blind, 1 the small, 2 the button."""
    cdef int position = 0, big_blind = blind_seat(hand, POST_BIG_BLIND)
    while seat != big_blind:
        seat = seat_after(hand.dealt_in, seat)
        position += 1
    return position


cdef void set_up(Hand* hand, const Chips* stacks) noexcept nogil:
    """Seat a zeroed hand whose seats, dealer, blinds, ante and max_raises are filled in."""
    cdef int seat
    for seat in range(hand.seats):
        hand.seat[seat].stack = stacks[seat]
        hand.hole[seat][0] = hand.hole[seat][1] = UNKNOWN_CARD
        if stacks[seat]:
            hand.dealt_in |= 1 << seat
    if not stacks[hand.dealer]:
        hand.dealer = seat_after(hand.dealt_in, hand.dealer)
    hand.live = hand.dealt_in
    hand.min_raise = hand.big_blind
    hand.to_act = NOBODY


cdef inline void pay(Hand* hand, int seat, int kind, Chips chips, Move* move) noexcept nogil:
    cdef Seat* player = &hand.seat[seat]
    chips = min(chips, player.stack)
    player.stack -= chips
    player.paid += chips
    hand.pot += chips
    if kind != POST_ANTE:
        player.bet += chips
    if player.stack:
        hand.all_in &= ~(1 << seat)
    else:
        hand.all_in |= 1 << seat
    move[0] = Move(
        chips if chips > 0 else -chips, player.bet, seat, hand.round, kind, SAY_NOTHING, AS_SAID,
        player.stack == 0, False, 0,
    )


cdef inline void pass_turn(Hand* hand, int after) noexcept nogil:
    cdef Seats with_chips = hand.live & ~hand.all_in
    cdef int seat
    hand.due &= with_chips
    if not several(hand.live):
        hand.due = 0
    elif hand.due and not several(with_chips):
        hand.current_bet = 0
        for seat in range(hand.seats):
            if hand.live >> seat & 1:
                hand.current_bet = max(hand.current_bet, hand.seat[seat].bet)
        if hand.seat[lowest_bit(with_chips)].bet == hand.current_bet:
            hand.due = 0
    hand.to_act = seat_after(hand.due, after)


cdef inline void enter(Hand* hand, int round) noexcept nogil:
    cdef int seat
    if is_betting(hand.round):
        for seat in range(hand.seats):
            hand.seat[seat].bet = 0
        hand.current_bet = hand.raises = hand.acted = 0
        hand.min_raise = hand.big_blind
    hand.round = round
    if round == DEAL_PREFLOP or (round == ANTE and hand.ante):
        hand.due = hand.dealt_in
    elif round != PREFLOP and is_betting(round):
        hand.due = hand.live
        pass_turn(hand, hand.dealer)


cdef inline bint post_blind(Hand* hand, Move* move) noexcept nogil:
    cdef int blind = POST_SMALL_BLIND + hand.blinds_posted
    cdef int seat = blind_seat(hand, blind)
    pay(hand, seat, blind, hand.big_blind if hand.blinds_posted else hand.small_blind, move)
    hand.blinds_posted += 1
    hand.current_bet = hand.seat[seat].bet
    if blind == POST_BIG_BLIND:
        hand.current_bet = hand.big_blind
        hand.due = hand.live
        pass_turn(hand, seat)
    return move.added > 0


cdef inline bint return_uncalled(Hand* hand, Move* move) noexcept nogil:
    cdef Chips highest = 0, matched = 0
    cdef int seat, owner = 0
    for seat in range(hand.seats):
        matched = max(matched, min(highest, hand.seat[seat].bet))
        if hand.seat[seat].bet > highest:
            highest = hand.seat[seat].bet
            owner = seat
    if highest == matched:
        return False
    pay(hand, owner, RETURN, matched - highest, move)
    hand.current_bet = matched
    return True


cdef inline bint hands_known(const Hand* hand) noexcept nogil:
    cdef int seat
    for seat in range(hand.seats):
        if hand.live >> seat & 1 and hand.hole[seat][0] == UNKNOWN_CARD:
            return False
    return True


cdef int step(Hand* hand, Move* move) noexcept nogil:
    """Take one automatic step and return its kind, or WAIT. `move` is set up to RETURN."""
    cdef int seat
    cdef int[MAX_SEATS] strengths
    if hand.to_act != NOBODY or hand.round == COMPLETE or cards_due(hand):
        return WAIT
    if hand.round == ANTE and hand.due:
        seat = seat_after(hand.due, hand.dealer)
        hand.due &= ~(1 << seat)
        pay(hand, seat, POST_ANTE, hand.ante, move)
        return POST_ANTE
    while hand.round == PREFLOP and hand.blinds_posted < 2:
        if post_blind(hand, move):
            return move.kind
        if hand.to_act != NOBODY:
            return WAIT
    if hand.settled:
        enter(hand, COMPLETE)
        return NEXT_ROUND
    if hand.current_bet and return_uncalled(hand, move):
        return RETURN
    if hand.round == SHOWDOWN or not several(hand.live):
        if several(hand.live) and not hands_known(hand):
            return WAIT
        rank_hands(hand, strengths)
        settle(hand, strengths)
        return SETTLE
    enter(hand, hand.round + 1)
    return NEXT_ROUND


cdef void run_on(Hand* hand) noexcept nogil:
    """Step until cards or a decision are due, or the hand is over."""
    cdef Move move
    while step(hand, &move) != WAIT:
        pass


cdef int cards_due(const Hand* hand) noexcept nogil:
    """Two for the next seat's hole cards, or what the board lacks on this street."""
    if hand.round == DEAL_PREFLOP:
        return 2 if hand.due else 0
    if hand.round == DEAL_FLOP or hand.round == DEAL_TURN or hand.round == DEAL_RIVER:
        return hand.round // 2 + 1 - hand.board_size
    return 0


cdef void deal_hole(Hand* hand, int first, int second) noexcept nogil:
    cdef int seat = seat_after(hand.due, hand.dealer)
    hand.hole[seat][0] = first
    hand.hole[seat][1] = second
    hand.due &= ~(1 << seat)


cdef void deal_board(Hand* hand, int card) noexcept nogil:
    hand.board[hand.board_size] = card
    hand.board_size += 1


cdef inline bint raise_can_be_answered(const Hand* hand) noexcept nogil:
    cdef int seat
    for seat in range(hand.seats):
        if seat != hand.to_act and hand.live >> seat & 1:
            if most_total(hand, seat) > hand.current_bet:
                return True
    return False


cdef inline int raise_bar(const Hand* hand) noexcept nogil:
    """The correction that would turn a raise into a call, or AS_SAID."""
    if hand.raises == hand.max_raises:
        return PAST_CAP
    # A seat that has acted matched the bet of that moment, so what it owes is the growth since.
    if hand.acted >> hand.to_act & 1:
        if hand.current_bet - hand.seat[hand.to_act].bet < hand.min_raise:
            return NOT_REOPENED
    return AS_SAID


cdef bint may_raise(const Hand* hand) noexcept nogil:
    return (
        most_total(hand, hand.to_act) > hand.current_bet
        and raise_bar(hand) == AS_SAID
        and raise_can_be_answered(hand)
    )


cdef inline int judge(const Hand* hand, int said, Chips* total, int* correction) noexcept nogil:
    """What becomes of an action: FOLD, CALL, or RAISE to `total`."""
    cdef Chips most = most_total(hand, hand.to_act)
    if said == SAY_CALL:
        return CALL
    if said == SAY_NOTHING:
        correction[0] = AGENT_ERROR
        return FOLD if to_call(hand) else CALL
    if said == SAY_FOLD:
        if to_call(hand):
            return FOLD
        correction[0] = FREE_FOLD
        return CALL
    if said == SAY_ALL_IN:
        total[0] = most
    elif total[0] < 0:
        correction[0] = NOT_AN_AMOUNT
        return FOLD
    elif total[0] > most:
        correction[0] = ABOVE_STACK
        total[0] = most
    if total[0] <= hand.current_bet:
        if total[0] == hand.current_bet or total[0] == most:
            return CALL
        correction[0] = BELOW_CALL
        return FOLD
    if not raise_can_be_answered(hand):
        return CALL
    if raise_bar(hand) != AS_SAID:
        correction[0] = raise_bar(hand)
        return CALL
    if total[0] < min(most, hand.current_bet + hand.min_raise):
        correction[0] = BELOW_MIN_RAISE
        return FOLD
    return RAISE


cdef void act(Hand* hand, int said, Chips amount, Move* move) noexcept nogil:
    """Play what the seat to act said. `amount` is a SAY_BET's total, negative for nonsense."""
    cdef int seat = hand.to_act, correction = AS_SAID
    cdef int verdict = judge(hand, said, &amount, &correction)
    if verdict == FOLD:
        hand.live &= ~(1 << seat)
        pay(hand, seat, FOLD, 0, move)
    elif verdict == CALL:
        pay(hand, seat, CALL if to_call(hand) else CHECK, to_call(hand), move)
    else:
        pay(hand, seat, RAISE if hand.current_bet else BET, amount - hand.seat[seat].bet, move)
        hand.min_raise = max(hand.min_raise, amount - hand.current_bet)
        hand.current_bet = amount
        hand.raises += 1
        hand.due = hand.live
    move.said = said
    move.correction = correction
    hand.acted |= 1 << seat
    hand.due &= ~(1 << seat)
    pass_turn(hand, seat)


cdef bint next_pot(const Hand* hand, Pot* pot) noexcept nogil:
    """Move `pot` on to the next pot, if there is one. Level 0 stands before the main pot."""
    cdef Chips floor = pot.level
    cdef int seat
    pot.eligible = pot.amount = 0
    for seat in range(hand.seats):
        if hand.live >> seat & 1 and hand.seat[seat].paid > floor:
            if not pot.eligible or hand.seat[seat].paid < pot.level:
                pot.level = hand.seat[seat].paid
            pot.eligible |= 1 << seat
    for seat in range(hand.seats):
        pot.amount += max(0, min(hand.seat[seat].paid, pot.level) - floor)
    return pot.eligible != 0


cdef void rank_hands(const Hand* hand, int* strengths) noexcept nogil:
    """Each seat's strength at showdown; 0 without one, and for cards that stay unknown."""
    cdef CardSet board = no_cards()
    cdef int index, seat
    for index in range(hand.board_size):
        board = with_card(board, hand.board[index])
    for seat in range(hand.seats):
        strengths[seat] = 0
        if hand.round >= SHOWDOWN and several(hand.live) and hand.hole[seat][0] != UNKNOWN_CARD:
            strengths[seat] = strength(
                with_card(with_card(board, hand.hole[seat][0]), hand.hole[seat][1])
            )


cdef Seats best_of(Seats eligible, const int* strengths) noexcept nogil:
    cdef Seats winners = 0
    cdef int seat, best = -1
    while eligible:
        seat = lowest_bit(eligible)
        eligible &= eligible - 1
        if strengths[seat] > best:
            best = strengths[seat]
            winners = 0
        if strengths[seat] == best:
            winners |= 1 << seat
    return winners


cdef Chips share_of(const Hand* hand, Chips amount, Seats winners, int seat) noexcept nogil:
    """A winner's part of a pot. Odd chips go one each, from the button's left."""
    if not several(winners):
        return amount
    cdef int ahead = 0, winner = seat_after(winners, hand.dealer), count = count_bits(winners)
    while winner != seat:
        winner = seat_after(winners, winner)
        ahead += 1
    return amount // count + (ahead < amount % count)


cdef void settle(Hand* hand, const int* strengths) noexcept nogil:
    cdef Pot pot = Pot(0, 0, 0)
    cdef Seats winners
    cdef Chips share
    cdef int seat
    while next_pot(hand, &pot):
        winners = best_of(pot.eligible, strengths)
        for seat in range(hand.seats):
            if winners >> seat & 1:
                share = share_of(hand, pot.amount, winners, seat)
                hand.seat[seat].won += share
                hand.seat[seat].stack += share
                hand.pot -= share
    for seat in range(hand.seats):
        hand.seat[seat].bet = 0
    hand.current_bet = 0
    hand.settled = True
