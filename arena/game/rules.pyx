"""The rules of no-limit hold'em, once, as functions on the flat struct in rules.pxd.

A hand moves by `step` (whatever needs neither cards nor a decision), `deal_hole`, `deal_board`
and `act`. Callers check which is due; nothing here allocates or touches Python.
"""

from libc.string cimport memset

from arena.cards.evaluator cimport CardSet, count_bits, lowest_bit, no_cards, strength, with_card

cdef enum:  # the forced bets that rules can ask for, in the order in which they are posted
    BIG_BLIND_ANTE, SMALL_BLIND, BIG_BLIND, STRADDLE

cdef struct Post:
    int seat, kind
    Chips chips


cdef int seat_after(Seats seats, int seat) noexcept nogil:
    """The first of `seats` clockwise from `seat`, which itself comes last."""
    # Twice round the table, since a branch on whether it wraps is hard to predict.
    cdef unsigned later = (<unsigned>seats << MAX_SEATS | seats) >> (seat + 1)
    return (lowest_bit(later) + seat + 1) & (MAX_SEATS - 1) if seats else NOBODY


cdef int position_of(const Hand* hand, int seat) noexcept nogil:
    """Seats back from the big blind: 0 is the big blind, 1 the small, 2 the button."""
    cdef int position = 0
    while seat != hand.big_blind_seat:
        seat = seat_after(hand.dealt_in, seat)
        position += 1
    return position


cdef void open_hand(
    Hand* hand, const Rules* rules, int seats, int dealer, const Chips* stacks
) noexcept nogil:
    """Start a hand. At least two stacks must have chips, and `rules` must lie outside `hand`."""
    cdef int seat
    memset(hand, 0, <char*>&hand.seat[seats] - <char*>hand)
    hand.rules, hand.seats, hand.boards, hand.to_act = rules[0], seats, 1, NOBODY
    for seat in range(seats):
        hand.seat[seat].stack = stacks[seat]
        hand.hole[seat][0] = hand.hole[seat][1] = UNKNOWN_CARD
        if stacks[seat]:
            hand.dealt_in |= 1 << seat
    hand.live, hand.min_raise = hand.dealt_in, rules.big_blind
    hand.dealer = hand.small_blind_seat = seat_after(hand.dealt_in, dealer - 1)
    cdef bint heads_up = not several(hand.dealt_in & (hand.dealt_in - 1))  # less one seat
    if not heads_up and not rules.dead_small_blind:
        hand.small_blind_seat = seat_after(hand.dealt_in, hand.dealer)
    hand.big_blind_seat = seat_after(hand.dealt_in, hand.small_blind_seat)
    hand.opener = seat_after(hand.dealt_in, hand.big_blind_seat)
    hand.posted = BIG_BLIND_ANTE if rules.big_blind_ante else SMALL_BLIND
    hand.post_count = BIG_BLIND + 1
    if rules.straddle and not heads_up:
        hand.post_count, hand.opener = STRADDLE + 1, seat_after(hand.dealt_in, hand.opener)


cdef void use_posts(Hand* hand, const Posts* posts) noexcept nogil:
    """Give a new hand the forced bets of a record. Their seats must have been dealt in."""
    cdef int index, straddler = NOBODY, blinds = 0
    memset(&hand.seat[hand.seats], 0, (MAX_SEATS - hand.seats) * sizeof(Seat))
    memcpy(&hand.posts, posts, sizeof(Posts))
    hand.recorded, hand.posted, hand.post_count = True, 0, posts.count
    hand.pot = hand.dead = posts.house
    for index in range(posts.count):
        if posts.kind[index] == POST_STRADDLE:
            straddler = posts.seat[index]
        elif posts.kind[index] == POST_SMALL_BLIND and not blinds >> POST_SMALL_BLIND & 1:
            hand.small_blind_seat = posts.seat[index]
        elif posts.kind[index] == POST_BIG_BLIND and not blinds >> POST_BIG_BLIND & 1:
            hand.big_blind_seat = posts.seat[index]
        if is_live(posts.kind[index]):
            blinds |= 1 << posts.kind[index]
    if not blinds:  # a bomb pot
        hand.opener = NOBODY
    elif posts.first != NOBODY:
        hand.opener = posts.first
    else:
        hand.opener = seat_after(
            hand.dealt_in, hand.big_blind_seat if straddler == NOBODY else straddler
        )


cdef void reopen(Hand* hand, const Hand* later) noexcept nogil:
    """Set `hand` to the start of another."""
    cdef Chips[MAX_SEATS] stacks
    cdef int seat
    for seat in range(later.seats):
        stacks[seat] = starting_stack(later, seat)
    open_hand(hand, &later.rules, later.seats, later.dealer, stacks)
    if later.recorded:
        use_posts(hand, &later.posts)


cdef inline void pay(Hand* hand, int seat, int kind, Chips chips, Move* move) noexcept nogil:
    cdef Seat* player = &hand.seat[seat]
    chips = min(chips, player.stack)
    player.stack -= chips
    player.paid += chips
    hand.pot += chips
    if is_live(kind):
        player.bet += chips
    elif is_dead(kind):
        player.dead += chips
        hand.dead += chips
    if player.stack:
        hand.all_in &= ~(1 << seat)
    else:
        hand.all_in |= 1 << seat
    move[0] = Move(
        chips if chips > 0 else -chips, player.bet, seat, hand.round, kind, SAY_NOTHING, AS_SAID,
        player.stack == 0, False, False, 0,
    )


cdef Seats folding_all_in(const Hand* hand) noexcept nogil:
    """The seats of a recorded hand that have no chips, but still get a turn in which to fold."""
    cdef Seats seats = 0
    cdef int seat
    for seat in range(hand.seats):
        if not hand.seat[seat].stack:
            seats |= 1 << seat
    return seats & hand.live & ~hand.all_in


cdef inline void pass_turn(Hand* hand, int after) noexcept nogil:
    cdef Seats with_chips = hand.live & ~hand.all_in
    cdef int seat
    hand.due &= with_chips
    if hand.recorded:
        with_chips &= ~folding_all_in(hand)
    if not several(hand.live):
        hand.due = 0
    elif hand.due & with_chips and not several(with_chips):
        hand.current_bet = 0
        for seat in range(hand.seats):
            if hand.live >> seat & 1:
                hand.current_bet = max(hand.current_bet, hand.seat[seat].bet)
        if hand.seat[lowest_bit(with_chips)].bet == hand.current_bet:
            hand.due &= ~with_chips
    hand.to_act = seat_after(hand.due, after)


cdef inline void enter(Hand* hand, int round) noexcept nogil:
    cdef int seat
    if is_betting(hand.round):
        for seat in range(hand.seats):
            hand.seat[seat].bet = 0
        hand.current_bet = hand.raises = hand.acted = 0
        hand.min_raise = hand.rules.big_blind
    hand.round = round
    if round == DEAL_PREFLOP or (round == ANTE and hand.rules.ante and not hand.recorded):
        hand.due = hand.dealt_in
    elif round != PREFLOP and is_betting(round):
        hand.due = hand.live
        pass_turn(hand, hand.dealer)


cdef inline Post next_post(const Hand* hand) noexcept nogil:
    cdef int index = hand.posted, seat = hand.big_blind_seat
    if hand.recorded:
        return Post(hand.posts.seat[index], hand.posts.kind[index], hand.posts.chips[index])
    if index == SMALL_BLIND:
        return Post(hand.small_blind_seat, POST_SMALL_BLIND, hand.rules.small_blind)
    if index == BIG_BLIND:
        return Post(seat, POST_BIG_BLIND, hand.rules.big_blind)
    if index == STRADDLE:
        return Post(seat_after(hand.dealt_in, seat), POST_STRADDLE, hand.rules.straddle)
    # A short stack keeps back what its blind needs.
    cdef Chips spare = max(hand.seat[seat].stack - hand.rules.big_blind, 0)
    return Post(seat, POST_BIG_BLIND_ANTE, min(hand.rules.big_blind_ante, spare))


cdef inline bint post_forced_bet(Hand* hand, Move* move) noexcept nogil:
    """Post the next forced bet that moves chips, if one is due in this round."""
    cdef Post post
    cdef Chips whole
    while hand.posted < hand.post_count:
        post = next_post(hand)
        if hand.round == ANTE and post.kind != POST_ANTE and post.kind != POST_BIG_BLIND_ANTE:
            break
        whole = hand.seat[post.seat].bet + post.chips
        pay(hand, post.seat, post.kind, post.chips, move)
        # A record's empty dead blind gives a seat that is all-in one turn, in which it folds.
        if post.kind == POST_DEAD_BLIND and not post.chips:
            hand.all_in &= ~(1 << post.seat)
        hand.posted += 1
        hand.current_bet = max(hand.current_bet, move.total)
        if post.kind == POST_STRADDLE and not hand.recorded:
            hand.current_bet = hand.min_raise = whole
        if hand.posted == hand.post_count and hand.opener != NOBODY:
            hand.current_bet = max(hand.current_bet, hand.rules.big_blind)
            hand.due = hand.live
            pass_turn(hand, hand.opener - 1)
        if move.added:
            return True
    return False


cdef inline bint return_uncalled(Hand* hand, Move* move) noexcept nogil:
    cdef Chips highest = 0, matched = 0
    cdef int seat, owner = 0
    for seat in range(hand.seats):
        matched = max(matched, min(highest, hand.seat[seat].bet))
        owner = seat if hand.seat[seat].bet > highest else owner
        highest = max(highest, hand.seat[seat].bet)
    if highest == matched or not hand.live >> owner & 1:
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


cdef int settle_by_cards(Hand* hand) noexcept nogil:
    cdef Ranking ranking
    if several(hand.live) and not hands_known(hand):
        return WAIT
    rank_boards(hand, &ranking)
    settle(hand, &ranking)
    return SETTLE


cdef int step(Hand* hand, Move* move) noexcept nogil:
    """Take one automatic step and return its kind, or WAIT. `move` is set if `is_move`."""
    cdef int seat
    if hand.to_act != NOBODY or hand.round == COMPLETE or cards_due(hand):
        return WAIT
    if hand.round == ANTE and hand.due:
        seat = seat_after(hand.due, hand.dealer)
        hand.due &= ~(1 << seat)
        pay(hand, seat, POST_ANTE, hand.rules.ante, move)
        return POST_ANTE
    if hand.posted < hand.post_count and (hand.round == ANTE or hand.round == PREFLOP):
        if post_forced_bet(hand, move):
            return move.kind
        if hand.to_act != NOBODY:
            return WAIT
    if hand.settled:
        enter(hand, COMPLETE)
        return NEXT_ROUND
    if hand.current_bet and return_uncalled(hand, move):
        return RETURN
    if hand.round == SHOWDOWN or not several(hand.live):
        return settle_by_cards(hand)
    enter(hand, hand.round + 1)
    return NEXT_ROUND


cdef void run_on(Hand* hand) noexcept nogil:
    """Step until cards or a decision are due, or the hand is over."""
    cdef Move move
    while step(hand, &move) != WAIT:
        pass


cdef void deal_hole(Hand* hand, int first, int second) noexcept nogil:
    cdef int seat = seat_after(hand.due, hand.dealer)
    hand.hole[seat][0] = first
    hand.hole[seat][1] = second
    hand.due &= ~(1 << seat)


cdef void deal_board(Hand* hand, int card) noexcept nogil:
    hand.board[hand.board_size] = card
    hand.board_size += 1


cdef inline bint can_be_topped(const Hand* hand, Chips total) noexcept nogil:
    """Whether an opponent of the seat to act has the chips to bet more than `total`."""
    cdef Seats others = hand.live & ~(1 << hand.to_act)
    while others:
        if most_total(hand, lowest_bit(others)) > total:
            return True
        others &= others - 1
    return False


cdef inline int why_no_raise(const Hand* hand) noexcept nogil:
    """The correction that would turn a raise into a call, or AS_SAID."""
    if hand.raises == hand.rules.max_raises:
        return PAST_CAP
    # A seat that has acted matched the bet of that moment, so what it owes is the growth since.
    cdef bint grew_little = hand.current_bet - hand.seat[hand.to_act].bet < hand.min_raise
    cdef bint has_acted = hand.acted >> hand.to_act & 1
    return NOT_REOPENED if has_acted and grew_little else AS_SAID


cdef bint may_raise(const Hand* hand) noexcept nogil:
    return (
        most_total(hand, hand.to_act) > hand.current_bet
        and why_no_raise(hand) == AS_SAID
        and can_be_topped(hand, hand.current_bet)
    )


cdef inline int judge(const Hand* hand, int said, Chips* total, int* correction) noexcept nogil:
    """What becomes of an action: FOLD, CALL, or RAISE to `total`."""
    cdef Chips most = most_total(hand, hand.to_act)
    cdef bint as_recorded = said & AS_RECORDED
    said &= ~AS_RECORDED
    if said == SAY_CALL:
        return CALL
    if said == SAY_NOTHING:
        correction[0] = AGENT_ERROR
        return FOLD if to_call(hand) else CALL
    if said == SAY_FOLD:
        if to_call(hand) or as_recorded:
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
    if not can_be_topped(hand, hand.current_bet):
        return CALL
    if as_recorded:  # sites have other minimums, which the reader of a history checks
        return RAISE
    if why_no_raise(hand) != AS_SAID:
        correction[0] = why_no_raise(hand)
        return CALL
    if total[0] < min(most, hand.current_bet + hand.min_raise):
        correction[0] = BELOW_MIN_RAISE
        return FOLD
    return RAISE


cdef inline void play(Hand* hand, int verdict, Chips amount, Move* move) noexcept nogil:
    cdef int seat = hand.to_act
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
    hand.acted |= 1 << seat
    hand.due &= ~(1 << seat)
    pass_turn(hand, seat)


cdef void act(Hand* hand, int said, Chips amount, Move* move) noexcept nogil:
    """Play what the seat to act said. `amount` is a SAY_BET's total, negative for nonsense."""
    cdef int correction = AS_SAID
    cdef int verdict = judge(hand, said, &amount, &correction)
    play(hand, verdict, amount, move)
    move.said, move.as_recorded = said & ~AS_RECORDED, said & AS_RECORDED
    move.correction = correction


cdef void redo(Hand* hand, const Move* move) noexcept nogil:
    """Repeat a decision that was made at this point of the same hand."""
    cdef Move again
    cdef int verdict = CALL
    if is_raise(move.kind):
        verdict = RAISE
    elif move.kind == FOLD:
        verdict = FOLD
    play(hand, verdict, move.total, &again)


cdef inline Chips level_of(const Hand* hand, int seat) noexcept nogil:
    return hand.seat[seat].paid - hand.seat[seat].dead


cdef inline Chips rake_on(const Hand* hand, Chips total) noexcept nogil:
    """Rounded down to a chip, and nothing unless a flop has come or is due."""
    cdef int64_t rate = hand.rules.rake_per_million
    if not rate or not (hand.board_size or hand.round == DEAL_FLOP):
        return 0
    cdef Chips rake = total // MILLION * rate + total % MILLION * rate // MILLION
    return min(rake, hand.rules.rake_cap) if hand.rules.rake_cap else rake


cdef bint next_pot(const Hand* hand, Pot* pot) noexcept nogil:
    """Move `pot` on to the next pot, if there is one. Start from `before_pots()`."""
    cdef Chips floor = pot.level, total = hand.dead, everything = hand.dead, level
    cdef bint first = not pot.eligible, last = True
    cdef int seat
    pot.eligible = 0
    if first:
        pot.total = pot.total_rake = 0
        # A seat that is all-in with dead money alone still plays for the dead money.
        for seat in range(hand.seats if hand.dead else 0):
            if not level_of(hand, seat) and hand.all_in >> seat & 1:
                floor = -1
    for seat in range(hand.seats):
        level = level_of(hand, seat)
        if hand.live >> seat & 1 and level > floor:
            last = last and (not pot.eligible or level == pot.level)
            pot.level = min(pot.level, level) if pot.eligible else level
            pot.eligible |= 1 << seat
    if not first and not pot.eligible:
        return False
    for seat in range(hand.seats):
        everything += level_of(hand, seat)
        total += min(level_of(hand, seat), pot.level)
    if everything and not pot.eligible:
        pot.eligible = hand.live
    if last:  # with unequal forced bets, a seat that folded may have paid the most
        total = everything
    pot.rake = rake_on(hand, total) - pot.total_rake
    pot.amount = total - pot.total - pot.rake
    pot.total, pot.total_rake = total, pot.total_rake + pot.rake
    return pot.eligible != 0


cdef void rank_boards(const Hand* hand, Ranking* ranking) noexcept nogil:
    """Each seat's strength at showdown; 0 without one, and for cards that stay unknown."""
    cdef bint showdown = hand.round >= SHOWDOWN and several(hand.live)
    cdef CardSet cards
    cdef int board, index, seat
    for board in range(hand.boards):
        cards = no_cards()
        for index in range(5 if showdown else 0):
            cards = with_card(cards, board_of(hand, board)[index])
        for seat in range(hand.seats):
            ranking.strength[board][seat] = 0
            if showdown and hand.live >> seat & 1 and hand.hole[seat][0] != UNKNOWN_CARD:
                ranking.strength[board][seat] = strength(
                    with_card(with_card(cards, hand.hole[seat][0]), hand.hole[seat][1])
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


cdef void add_awards(
    const Hand* hand, Chips amount, Seats eligible, const Ranking* ranking, Chips* awards
) noexcept nogil:
    """Add each seat's part of one pot, over all boards, to `awards`."""
    cdef Seats winners, unpaid
    cdef int board, seat
    for board in range(hand.boards):
        winners = unpaid = best_of(eligible, ranking.strength[board])
        while unpaid:
            seat = lowest_bit(unpaid)
            unpaid &= unpaid - 1
            awards[seat] += share_of(hand, board_share(hand, amount, board), winners, seat)


cdef void settle(Hand* hand, const Ranking* ranking) noexcept nogil:
    cdef Pot pot = before_pots()
    cdef Chips[MAX_SEATS] won, unraked
    cdef int seat
    for seat in range(hand.seats):
        won[seat] = unraked[seat] = 0
    while next_pot(hand, &pot):
        add_awards(hand, pot.amount, pot.eligible, ranking, won)
        if hand.rules.rake_per_million:
            add_awards(hand, pot.amount + pot.rake, pot.eligible, ranking, unraked)
    for seat in range(hand.seats):
        hand.seat[seat].bet = 0
        hand.seat[seat].won = won[seat]
        hand.seat[seat].stack += won[seat]
        hand.seat[seat].rake = unraked[seat] - won[seat] if hand.rules.rake_per_million else 0
    hand.pot = hand.current_bet = 0
    hand.settled = True
