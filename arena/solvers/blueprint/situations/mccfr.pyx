# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Monte Carlo CFR over situations: external sampling, with many hands for the updating seat.

The board, the opponents' cards and their actions are drawn once, and `HANDS` hands of the updating
seat go down the tree together, so the cost of walking it is shared.

A row is one information set: its actions' regrets, then their summed strategy. A situation gets a
block of rows in `pool` when it is first visited, and moves to a block in finer detail
(hand_rows.pyx) once it has been visited often enough. Threads use the pool without locks; a lost
update is only noise.

Hands are worked on in groups of eight, one in each lane of a vector. No sum goes across lanes, so
every CPU gives the same result. The pool is far larger than the cache, and much of the time goes
to waiting for memory, so rows are prefetched where they are known early.
"""

import numpy as np

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from arena.cards.cpu_dispatch cimport void_for_each_cpu
from arena.cards.evaluator cimport CardSet, lowest_bit, no_cards, strength, with_card
from arena.cards.sizes cimport CLASS_COUNT
from arena.cards.stream cimport child_seed, draw_card, next_below, next_bits, next_unit
from arena.game.rules cimport Seats, several
from arena.solvers.blueprint.atomics cimport CLAIMED, RELAXED, UNVISITED, fetch_add, load, swap_if
from arena.solvers.blueprint.betting_tree cimport MAX_PLAYERS, BettingNode
from arena.solvers.blueprint.prefetch cimport prefetch
from arena.solvers.blueprint.regrets cimport BATCH, Regrets
from arena.solvers.blueprint.situations.hand_rows cimport DETAILS, BoardRows, HandRows, Hole

from arena.solvers.blueprint.situations.hand_rows import ROWS_PER_BUCKET
from arena.solvers.pushfold.table import matchup_edges

cdef extern from *:
    """
    #if defined(__GNUC__) && !defined(__clang__)
    #pragma GCC optimize("O3", "fp-contract=off", "no-trapping-math")
    #endif
    """

cdef extern from "../../lanes.h" nogil:
    ctypedef float Lanes  # eight floats; to Cython it is one, so that the operators work
    Lanes filled(float number)
    Lanes by_sign(Lanes x, Lanes if_positive, Lanes if_negative)  # zero counts as positive

cdef extern from "row_lanes.h" nogil:
    void read_rows(float** rows, Lanes* columns)
    void add_to_rows(float** rows, int count, Lanes (*columns)[16], int width, float lowest)

cdef enum:
    LANES = 8
    GROUPS = 6
    HANDS = GROUPS * LANES
    DEALT = HANDS + MAX_PLAYERS  # the updating seat's hands, then one for each seat as an opponent
    ACTIONS = 6  # at most LANES
    RIVER = 3
    NODES_PER_LINE = 2  # of the cache
    PRUNE_STACKS = 8  # prune once this many stacks would have to be won back
    FULL_EVERY = 16  # one iteration in this many prunes nothing, so that actions can recover

cdef float NO_LIMIT = -3e38  # below any regret
cdef float MISTAKES = 0.006  # opponents' random actions, so that answers to bad play are learned
cdef float OWN_MISTAKES = 0.002  # so that hands get an average also in lines that they avoid
cdef float LOWEST_REGRET = 1.5  # times the limit for pruning, so that an action can come back
cdef float PRUNED = -1  # in place of the stack that an action leads to
cdef float TINY = 1e-20, NEGLIGIBLE = 1e-9

VISITS_PER_ROW = (0, 2500, 5000, 10_000)  # by street: what a finer detail must have to start with
FINER_FLOATS = 10**8  # the pool's room for finer details; once it is full, blocks stay as they are

cdef struct Block:
    int64_t place  # DETAILS * its start in the pool + its detail; or UNVISITED or CLAIMED
    int64_t visits  # by hands of the updating seat

# What one thread needs for one traversal.
cdef struct Walk:
    const BettingNode* children  # copies of the nodes, so that those of one parent are together
    Block* blocks
    int64_t* used
    int64_t* spare  # of FINER_FLOATS
    float* pool
    const float* equities  # [one class, another]: the other's share of an all-in before the flop
    int rows[4][DETAILS]  # by street
    int64_t refine_after[4][DETAILS]
    int seat
    float weight, prune_below, lowest_regret
    uint64_t random
    int row[4][DEALT][DETAILS]
    int strengths[DEALT]

# The first draws of an iteration: whether it prunes, and its board.
cdef struct DealtBoard:
    uint64_t random  # the stream, after these draws
    bint prunes
    uint64_t dealt  # a bit for each card of the board
    CardSet cards
    BoardRows rows

# The updating seat's hands that come to a node. The last group's spare lanes hold valid hands too,
# whose results are not used.
cdef struct Hands:
    int count, groups
    int dealt[HANDS]  # each one's place in the deal
    Lanes strengths[GROUPS]


cdef inline int64_t place_of(Walk* walk, const BettingNode* node) noexcept nogil:
    cdef int64_t* place = &walk.blocks[node.situation].place
    cdef int64_t found = load(place, RELAXED)
    while found < 0:
        if swap_if(place, UNVISITED, CLAIMED):
            found = fetch_add(walk.used, 2 * node.actions * walk.rows[node.street][0])
            swap_if(place, CLAIMED, DETAILS * found)
        found = load(place, RELAXED)
    return found


cdef void refine(Walk* walk, const BettingNode* node, int64_t place) noexcept nogil:
    """Move a block to the next detail, sharing each row out among those that replace it."""
    cdef int64_t* stored = &walk.blocks[node.situation].place
    cdef int index, detail = place % DETAILS
    cdef int size = 2 * node.actions * walk.rows[node.street][detail]
    cdef int copies = walk.rows[node.street][detail + 1] // walk.rows[node.street][detail]
    cdef int64_t spare = load(walk.spare, RELAXED)
    if spare < size * copies or not swap_if(walk.spare, spare, spare - size * copies):
        return
    if not swap_if(stored, place, CLAIMED):
        fetch_add(walk.spare, size * copies)
        return
    cdef int64_t start = fetch_add(walk.used, size * copies)
    for index in range(size * copies):
        walk.pool[start + index] = walk.pool[place // DETAILS + index % size] / copies
    swap_if(stored, CLAIMED, DETAILS * start + detail + 1)


cdef inline const float* opponent_row(
    const Walk* walk, const BettingNode* node, uint64_t place
) noexcept nogil:
    cdef int row = walk.row[node.street][HANDS + node.seat][place % DETAILS]
    return walk.pool + place // DETAILS + 2 * node.actions * row


cdef inline void prefetch_row(const float* row) noexcept nogil:
    prefetch(row)
    prefetch(row + LANES - 1)  # it may cross into the next cache line


cdef inline void prefetch_children(const Walk* walk, const BettingNode* node) noexcept nogil:
    """Ask for the rows that opponents may act on next, and for the nodes after those.

    A child that is no opponent's gives a useless address, which costs less than a branch would.
    """
    cdef const BettingNode* child
    cdef int64_t place
    cdef int action
    for action in range(node.actions):
        child = &walk.children[node.first + action]
        place = load(&walk.blocks[child.situation].place, RELAXED)
        prefetch_row(opponent_row(walk, child, max(place, 0)))
        prefetch(&walk.children[child.first])
        prefetch(&walk.children[child.first + NODES_PER_LINE])


cdef inline int draw_action(Walk* walk, const BettingNode* node) noexcept nogil:
    """An opponent's action, in proportion to its positive regret."""
    cdef const float* regrets = opponent_row(walk, node, place_of(walk, node))
    cdef float[ACTIONS] sums
    cdef float total = 0, draw = next_unit(&walk.random)
    cdef int action, chosen = 0
    if draw < MISTAKES:
        return next_below(&walk.random, node.actions)
    for action in range(node.actions):
        total += max(regrets[action], TINY)
        sums[action] = total
    draw = (draw - MISTAKES) / (1 - MISTAKES) * total
    for action in range(node.actions - 1):
        chosen += draw >= sums[action]
    return chosen


cdef inline float* by_hand(const Lanes* groups) noexcept nogil:
    """The same memory, as one float for each hand."""
    return <float*>groups


cdef inline Lanes if_above(Lanes x, Lanes limit, Lanes above, Lanes otherwise) noexcept nogil:
    return by_sign(limit - x, otherwise, above)


cdef inline void fill_groups(Lanes* out, float value) noexcept nogil:
    cdef int group
    for group in range(GROUPS):
        out[group] = filled(value)


cdef inline void final_stacks(
    const Walk* walk, const BettingNode* node, const Hands* hands, Lanes* stacks
) noexcept nogil:
    cdef Seats others = node.live & ~(1 << walk.seat)
    cdef float pot = node.pot, stack = node.stack
    cdef const float* equities
    cdef int index, held, best = 0, ties = 0
    if not others:
        fill_groups(stacks, stack + pot)
        return
    if not node.street and not several(others):  # less noisy than the board dealt
        equities = walk.equities + CLASS_COUNT * walk.row[0][HANDS + lowest_bit(others)][0]
        for index in range(LANES * hands.groups):
            by_hand(stacks)[index] = stack + pot * equities[walk.row[0][hands.dealt[index]][0]]
        return
    while others:
        held = walk.strengths[HANDS + lowest_bit(others)]
        if held > best:
            best, ties = held, 1
        elif held == best:
            ties += 1
        others &= others - 1
    cdef Lanes won = filled(stack + pot), tied = filled(stack + pot / (ties + 1))
    cdef Lanes lost = filled(stack), to_beat = filled(best), not_won
    for index in range(hands.groups):
        not_won = if_above(to_beat, hands.strengths[index], lost, tied)
        stacks[index] = if_above(hands.strengths[index], to_beat, won, not_won)


cdef inline void traverse(
    Walk* walk, const BettingNode* node, const Hands* hands, const Lanes* reach, Lanes* stacks
) noexcept nogil:
    """Set the stack that each of the updating seat's `hands` expects to end with.

    `reach` is the chance that its own play brings each hand here.
    """
    while node.actions and node.seat != walk.seat:
        node = &walk.children[node.first + draw_action(walk, node)]
    if node.actions:
        update(walk, node, hands, reach, stacks)
    else:
        final_stacks(walk, node, hands, stacks)


cdef inline void find_rows(
    const Walk* walk, const BettingNode* node, uint64_t place, const Hands* hands, float** rows
) noexcept nogil:
    cdef float* block = walk.pool + place // DETAILS
    cdef int group, lane, hand, row
    for group in range(hands.groups):
        for lane in range(LANES):
            hand = LANES * group + lane
            row = walk.row[node.street][hands.dealt[hand]][place % DETAILS]
            rows[hand] = block + 2 * node.actions * row
            prefetch_row(rows[hand])


cdef inline void match_regrets(const Lanes* regrets, int actions, Lanes* strategy) noexcept nogil:
    """One group's chance of each action, in proportion to its positive regret."""
    cdef Lanes total = filled(0), least = filled(TINY)
    cdef int action
    for action in range(actions):
        strategy[action] = if_above(least, regrets[action], least, regrets[action])
        total += strategy[action]
    for action in range(actions):
        strategy[action] = if_above(
            strategy[action], NEGLIGIBLE * total, strategy[action] / total, filled(0)
        )


cdef void_for_each_cpu update(
    Walk* walk, const BettingNode* node, const Hands* hands, const Lanes* reach, Lanes* stacks
) noexcept nogil:
    """Try every action of the updating seat that is not pruned, and add to the regrets."""
    cdef float* rows[HANDS]
    cdef Lanes[GROUPS][LANES] regrets, strategy
    cdef Lanes[GROUPS][2 * LANES] changes  # laid out as a row is
    cdef Lanes[ACTIONS][GROUPS] values
    cdef Lanes[GROUPS] onward, wanted
    cdef Lanes expected, value, played
    cdef Lanes zero = filled(0), one = filled(1), prune_below = filled(walk.prune_below)
    cdef const BettingNode* child
    cdef int group, action, actions = node.actions
    cdef uint64_t place = place_of(walk, node)
    cdef float weight = walk.weight
    find_rows(walk, node, place, hands, rows)
    prefetch_children(walk, node)
    for group in range(hands.groups):
        read_rows(&rows[LANES * group], regrets[group])
        match_regrets(regrets[group], actions, strategy[group])

    for action in range(actions):
        if action == 0 and node.owed:
            fill_groups(values[action], node.stack)
            continue
        child = &walk.children[node.first + action]
        for group in range(hands.groups):
            onward[group] = reach[group] * (strategy[group][action] + OWN_MISTAKES)
        if node.street == RIVER or not child.actions:
            traverse(walk, child, hands, onward, values[action])
            continue
        for group in range(hands.groups):
            played = if_above(strategy[group][action], zero, one, zero)
            wanted[group] = if_above(prune_below, regrets[group][action], played, one)
        traverse_wanted(walk, child, hands, onward, wanted, values[action])

    for group in range(hands.groups):
        expected = zero
        for action in range(actions):
            expected += strategy[group][action] * values[action][group]
        for action in range(actions):
            value = values[action][group]  # PRUNED is the only negative one
            changes[group][action] = if_above(zero, value, zero, weight * (value - expected))
            changes[group][actions + action] = strategy[group][action] * (
                weight * weight * reach[group]
            )
        stacks[group] = expected
    # The lowest regret is never above 0, so it leaves the summed strategy alone.
    add_to_rows(rows, hands.count, changes, 2 * actions, walk.lowest_regret)
    walk.blocks[node.situation].visits += hands.count
    if walk.blocks[node.situation].visits > walk.refine_after[node.street][place % DETAILS]:
        refine(walk, node, place)


cdef inline void traverse_wanted(
    Walk* walk, const BettingNode* child, const Hands* hands, const Lanes* reach,
    const Lanes* wanted, Lanes* stacks,
) noexcept nogil:
    """`traverse` with the hands whose `wanted` is 1 and not 0. The others' stacks are PRUNED."""
    cdef Hands kept
    cdef int[HANDS] places
    cdef Lanes[GROUPS] kept_reach, kept_stacks
    cdef int hand, group, lane, count = 0
    memset(places, 0, sizeof(places))  # for the spare lanes
    for hand in range(hands.count):
        places[count] = hand
        count += <int>by_hand(wanted)[hand]
    if count == hands.count:
        traverse(walk, child, hands, reach, stacks)
        return
    fill_groups(stacks, PRUNED)
    if not count:
        return
    kept.count, kept.groups = count, (count + LANES - 1) // LANES
    for group in range(kept.groups):
        for lane in range(LANES):
            hand = LANES * group + lane
            kept.dealt[hand] = hands.dealt[places[hand]]
            by_hand(kept.strengths)[hand] = by_hand(hands.strengths)[places[hand]]
            by_hand(kept_reach)[hand] = by_hand(reach)[places[hand]]
    traverse(walk, child, &kept, kept_reach, kept_stacks)
    for hand in range(count):
        by_hand(stacks)[places[hand]] = by_hand(kept_stacks)[hand]


cdef class SituationRegrets(Regrets):
    """The tables of one training run."""

    cdef HandRows hand_rows
    cdef Walk start
    cdef int64_t spare
    cdef const int32_t[::1] roots
    cdef object sizes  # of each situation's block in each detail; 0 for one that it cannot have
    cdef object blocks, children, equities

    def __cinit__(self, tree, buckets, settings):
        self.hand_rows = HandRows(buckets)
        streets, actions = tree.situation_shapes()
        if actions.max() > ACTIONS:
            raise ValueError("too many bet sizes")
        rows = np.zeros((4, DETAILS + 1), np.int64)
        rows[0, 0], rows[1:, :DETAILS] = CLASS_COUNT, np.multiply(buckets.count, ROWS_PER_BUCKET)
        needed = rows[:, 1:] * np.c_[list(VISITS_PER_ROW)]
        self.start.rows = rows[:, :DETAILS].tolist()
        self.start.refine_after = np.where(needed, needed, INT64_MAX).tolist()
        self.sizes = rows[streets, :DETAILS] * np.c_[2 * actions]
        self.spare = min(self.sizes[:, 1:].sum(), FINER_FLOATS)
        self.roots = np.array(self.tree.roots, np.int32)
        self.blocks = np.tile(np.array([UNVISITED, 0], np.int64), (len(streets), 1))
        # Pages cost nothing until they are written. `read_rows` may read past the last row.
        self.pool = np.zeros(self.sizes[:, 0].sum() + self.spare + LANES, np.float32)
        self.equities = ((1 - matchup_edges()) / 2).astype(np.float32).ravel()
        cdef int64_t[:, ::1] blocks = self.blocks
        cdef float[::1] pool = self.pool, equities = self.equities
        self.start.children = self.copy_children()
        self.start.blocks, self.start.equities = <Block*>&blocks[0, 0], &equities[0]
        self.start.pool, self.start.used, self.start.spare = &pool[0], &self.used, &self.spare

    cdef const BettingNode* copy_children(self) except NULL:
        self.children = np.empty(self.tree.edge_count * sizeof(BettingNode), np.uint8)
        cdef uint8_t[::1] memory = self.children
        cdef BettingNode* children = <BettingNode*>&memory[0]
        cdef int edge
        for edge in range(self.tree.edge_count):
            children[edge] = self.tree.nodes[self.tree.children[edge]]
        return children

    def arrays(self):
        """Each block's start in the pool (-1 for none yet), detail and visits; the pool in use."""
        places, visits = self.blocks.T
        return {
            "blocks": places // DETAILS,
            "details": np.maximum(places, 0) % DETAILS,
            "visits": visits.copy(),
            "pool": self.pool[: self.used],
        }

    def restore(self, archive):
        cdef int64_t iterations = archive.header["iterations"]
        starts, details, visits = (
            archive.array(name).astype(np.int64, casting="safe")
            for name in ("blocks", "details", "visits")
        )
        if {starts.shape, details.shape, visits.shape} != {(len(self.blocks),)} or iterations < 0:
            raise ValueError("its tables belong to another game")
        cdef int64_t filled = self.read_pool(archive)
        visited = starts != UNVISITED
        taken = self.sizes * (np.arange(DETAILS) <= np.c_[np.where(visited, details, -1)])
        if (
            taken.sum() != filled
            or taken[:, 1:].sum() > self.spare
            or details.min() < 0
            or (np.count_nonzero(taken, axis=1) != details + visited).any()
            or (visited & ((starts < 0) | (starts > filled - taken.max(axis=1)))).any()
        ):
            raise ValueError("its tables belong to another game")
        self.blocks[:, 0] = np.where(visited, DETAILS * starts + details, UNVISITED)
        self.blocks[:, 1] = visits * visited
        self.used, self.taken = filled, iterations
        self.spare -= taken[:, 1:].sum()

    cdef void run_batch(self, int64_t first, int64_t end) noexcept nogil:
        cdef Walk walk = self.start
        cdef DealtBoard[BATCH] boards
        cdef int index
        for index in range(end - first):  # together, while the index of boards is in the cache
            self.deal_board(first + index, &boards[index])
        for index in range(end - first):
            self.iterate(&walk, first + index, &boards[index])

    cdef void deal_board(self, int64_t iteration, DealtBoard* board) noexcept nogil:
        cdef uint8_t cards[5]
        cdef int index
        board.random = child_seed(self.seed, iteration)
        board.prunes = self.prune and next_bits(&board.random) % FULL_EVERY != 0
        board.dealt, board.cards = 0, no_cards()
        for index in range(5):
            cards[index] = draw_card(&board.random, &board.dealt)
            board.cards = with_card(board.cards, cards[index])
        self.hand_rows.read_board(cards, 5, &board.rows)

    cdef void iterate(self, Walk* walk, int64_t iteration, const DealtBoard* board) noexcept nogil:
        cdef Hands hands
        cdef Lanes[GROUPS] reach, stacks
        cdef const BettingNode* root = &self.tree.nodes[self.roots[iteration % self.roots.shape[0]]]
        cdef int index
        walk.random = board.random
        # To weigh iteration t by t is to discount all earlier ones, without a pass over the pool.
        walk.weight = iteration + 1 if self.linear else 1
        walk.lowest_regret = 0 if self.floor else NO_LIMIT
        if self.prune:
            walk.lowest_regret = -LOWEST_REGRET * PRUNE_STACKS * walk.weight * root.stack
        walk.prune_below = walk.lowest_regret / LOWEST_REGRET if board.prunes else NO_LIMIT
        self.deal_hands(walk, board)
        hands.count, hands.groups = HANDS, GROUPS
        for index in range(HANDS):
            hands.dealt[index] = index
            by_hand(hands.strengths)[index] = walk.strengths[index]
        fill_groups(reach, 1)
        for index in range(self.tree.players):
            walk.seat = index
            traverse(walk, root, &hands, reach, stacks)

    cdef void deal_hands(self, Walk* walk, const DealtBoard* board) noexcept nogil:
        """The updating seat's hands come from the cards that are left, and may share cards."""
        cdef uint64_t dealt = board.dealt, copy
        cdef Hole[DEALT] holes
        cdef int index, street, one, other, count = HANDS + self.tree.players
        self.hand_rows.prefetch_clusters(&board.rows)
        for index in reversed(range(count)):
            copy = dealt
            one = draw_card(&walk.random, &copy)
            other = draw_card(&walk.random, &copy)
            if index >= HANDS:  # an opponent's cards leave the deck
                dealt = copy
            holes[index] = Hole(one, other)
        for index in range(count):  # apart from the draws, so that the lookups overlap
            one, other = holes[index].one, holes[index].other
            walk.strengths[index] = strength(with_card(with_card(board.cards, one), other))
            walk.row[0][index][0] = self.classes[one][other]
        for street in range(1, 4):
            self.hand_rows.fill(&board.rows, street, holes, count, walk.row[street][0])
