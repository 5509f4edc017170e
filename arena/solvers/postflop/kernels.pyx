"""The arithmetic of one node, for all of a player's hands at once.

A row has one float per hand, in blocks of eight. A table (regrets, or the average strategy) holds
for each block of hands one block per action. Its positive parts, scaled to add up to 1, are the
strategy; where there are none, all actions are equally likely.
"""

from libc.string cimport memset

# The average counts every hand as reaching every node at least this often, so that a hand also
# has a sensible strategy on the lines that it never takes.
cdef float LEAST_REACH = 1e-5
# Adding and subtracting this turns a decaying regret into 0 before it becomes a slow subnormal.
cdef float FLUSH = 1e-20

cdef extern from * nogil:
    void prefetch "__builtin_prefetch"(const void*)

cdef enum:
    AHEAD = 64  # blocks; the tables are far larger than the cache, and are read in order


cdef void_for_each_cpu multiply(
    Lanes* out, const Lanes* row, const Lanes* mask, int blocks
) noexcept nogil:
    cdef int block
    for block in range(blocks):
        out[block] = row[block] * mask[block]


cdef void_for_each_cpu add_product(
    Lanes* out, const Lanes* row, const Lanes* mask, float scale, int blocks
) noexcept nogil:
    cdef int block
    for block in range(blocks):
        out[block] += row[block] * mask[block] * filled(scale)


cdef void_for_each_cpu add_rows(Lanes* out, Children children) noexcept nogil:
    cdef int block, action
    cdef Lanes total
    for block in range(children.blocks):
        total = children.rows[block]
        for action in range(1, children.actions):
            total += children.rows[action * children.stride + block]
        out[block] = total


cdef void_for_each_cpu best_of_rows(Lanes* out, Children children) noexcept nogil:
    cdef int block, action
    cdef Lanes best, value
    for block in range(children.blocks):
        best = children.rows[block]
        for action in range(1, children.actions):
            value = children.rows[action * children.stride + block]
            best = by_sign(best - value, best, value)
        out[block] = best


cdef void_for_each_cpu mix_rows(Lanes* out, Children children, const Lanes* table) noexcept nogil:
    """The value of playing the table's strategy."""
    cdef int block, action
    cdef Lanes total, value, even
    for block in range(children.blocks):
        total = value = filled(0)
        for action in range(children.actions):
            total += table[action]
        even = one_if_zero(total)
        for action in range(children.actions):
            value += (table[action] + even) * children.rows[action * children.stride + block]
        out[block] = value / (total + even * filled(children.actions))
        table += children.actions


cdef void_for_each_cpu split_reach(
    const Lanes* reach, Children children, const Lanes* table
) noexcept nogil:
    """Share each hand's reach among the actions, by the table's strategy."""
    cdef int block, action
    cdef Lanes total, even, scale
    for block in range(children.blocks):
        total = filled(0)
        for action in range(children.actions):
            total += table[action]
        even = one_if_zero(total)
        scale = reach[block] / (total + even * filled(children.actions))
        for action in range(children.actions):
            children.rows[action * children.stride + block] = (table[action] + even) * scale
        table += children.actions


cdef void_for_each_cpu split_and_average(
    const Lanes* reach, Children children, const Lanes* regrets, Lanes* average,
    const Lanes* weights, float keep,
) noexcept nogil:
    """`split_reach` by the regrets, adding that strategy to the discounted average."""
    cdef int block, action
    cdef Lanes total, even, scale, reached, counted, chance
    for block in range(children.blocks):
        total = filled(0)
        for action in range(children.actions):
            prefetch(regrets + action + AHEAD)
            prefetch(average + action + AHEAD)
            total += positive_part(regrets[action])
        even = one_if_zero(total)
        scale = filled(1) / (total + even * filled(children.actions))
        reached = reach[block]
        counted = reached + weights[block] * filled(LEAST_REACH)
        for action in range(children.actions):
            chance = (positive_part(regrets[action]) + even) * scale
            children.rows[action * children.stride + block] = chance * reached
            average[action] = average[action] * filled(keep) + chance * counted
        regrets += children.actions
        average += children.actions


cdef void_for_each_cpu update_regrets(
    Lanes* out, Children children, Lanes* regrets, float keep_positive, float keep_negative
) noexcept nogil:
    """`mix_rows` by the regrets; then discount them, and add each action's gain."""
    cdef int block, action
    cdef Lanes total, value, plain, part, regret, even, flush = filled(FLUSH)
    regrets += children.blocks * children.actions
    for block in reversed(range(children.blocks)):  # as the nodes are, on the way up
        regrets -= children.actions
        total = value = plain = filled(0)
        for action in range(children.actions):
            prefetch(regrets + action - AHEAD)
            part = positive_part(regrets[action])
            total += part
            value += part * children.rows[action * children.stride + block]
            plain += children.rows[action * children.stride + block]
        even = one_if_zero(total)
        value = (value + even * plain) / (total + even * filled(children.actions))
        out[block] = value
        for action in range(children.actions):
            regret = regrets[action]
            regret *= by_sign(regret, filled(keep_positive), filled(keep_negative))
            regret += children.rows[action * children.stride + block] - value
            regrets[action] = regret + flush - flush


cdef inline int strength_of(uint32_t entry) noexcept nogil:
    return entry >> INDEX_BITS


cdef inline int hand_of(uint32_t entry) noexcept nogil:
    return entry & ((1 << INDEX_BITS) - 1)


cdef void_for_each_cpu score_endings(
    Endings* endings, const Hands* own, const Hands* other, const uint32_t* own_ranking,
    const uint32_t* other_ranking, Lanes* scratch,
) noexcept nogil:
    """The value of each own hand against the opponent's reach, at eight endings.

    The rows are transposed first, so that one sweep from the weakest hand to the strongest serves
    all eight. The sweep keeps the reach seen so far, in all and per card: what a hand can meet is
    the total less its two cards' sums. Without rankings, all the endings are folds.
    """
    cdef Lanes[NO_CARD + 1] by_card
    cdef Lanes* reach = scratch + 1
    cdef Lanes* beaten = reach + LANES * other.blocks  # weaker hands count twice, and ties once
    cdef const uint8_t* own_cards = own.cards
    cdef const uint8_t* other_cards = other.cards
    cdef const int16_t* twins = own.twins
    cdef Lanes total = filled(0), part, fold = endings.fold, showdown = endings.showdown
    cdef int block, lane, hand, strength, tied, place = 0, own_count = LANES * own.blocks
    memset(by_card, 0, sizeof(by_card))
    reach[-1] = filled(0)  # for a hand without a twin
    for block in range(other.blocks):
        read_columns(endings.reach, block, reach + LANES * block)
    if own_ranking == NULL:
        memset(beaten, 0, own_count * sizeof(Lanes))
        for block in range(other.blocks):
            for lane in range(LANES):
                hand = lane * other.blocks + block  # neighbours would wait on the same card's sum
                part = reach[hand]
                total += part
                by_card[other_cards[2 * hand]] += part
                by_card[other_cards[2 * hand + 1]] += part
    while own_ranking != NULL:  # both rankings end in an entry that is stronger than any hand
        strength = strength_of(own_ranking[place])
        while strength_of(other_ranking[0]) < strength:
            hand = hand_of(other_ranking[0])
            part = reach[hand]
            total += part
            by_card[other_cards[2 * hand]] += part
            by_card[other_cards[2 * hand + 1]] += part
            other_ranking += 1
        if place == own_count:
            break
        tied = place
        while strength_of(own_ranking[tied]) == strength:
            hand = hand_of(own_ranking[tied])
            beaten[hand] = total - by_card[own_cards[2 * hand]] - by_card[own_cards[2 * hand + 1]]
            tied += 1
        while strength_of(other_ranking[0]) == strength:
            hand = hand_of(other_ranking[0])
            part = reach[hand]
            total += part
            by_card[other_cards[2 * hand]] += part
            by_card[other_cards[2 * hand + 1]] += part
            other_ranking += 1
        while place < tied:
            hand = hand_of(own_ranking[place])
            beaten[hand] += total - by_card[own_cards[2 * hand]] - by_card[own_cards[2 * hand + 1]]
            place += 1
    # A twin was subtracted once for each of its cards. At a showdown the two errors cancel.
    for hand in range(own_count):
        part = total - by_card[own_cards[2 * hand]] - by_card[own_cards[2 * hand + 1]]
        beaten[hand] = showdown * (beaten[hand] - part) + fold * (part + reach[twins[hand]])
    for block in range(own.blocks):
        write_columns(endings.values, block, beaten + LANES * block)
