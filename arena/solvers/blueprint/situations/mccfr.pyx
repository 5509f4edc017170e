# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Monte Carlo CFR for abstraction 2: external sampling, with many hands for the updating seat.

The board, the opponents' cards and their actions are drawn once, and `HANDS` hands of the updating
seat go down the tree together, so the cost of walking it is shared.

A row is one information set: its actions' regrets, then their summed strategy. A situation gets a
block of rows in `pool` when it is first visited, and moves to a block in finer detail
(hand_rows.pyx) once it has been visited often enough. Threads use the pool without locks; a lost
update is only noise.
"""

import numpy as np

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint64_t

from arena.cards.evaluator cimport CardSet, lowest_bit, no_cards, strength, with_card
from arena.cards.sizes cimport CLASS_COUNT
from arena.cards.stream cimport child_seed, draw_card, next_below, next_bits, next_unit
from arena.game.rules cimport Seats, several
from arena.solvers.blueprint.atomics cimport CLAIMED, RELAXED, UNVISITED, fetch_add, load, swap_if
from arena.solvers.blueprint.betting_tree cimport MAX_PLAYERS, BettingNode
from arena.solvers.blueprint.situations.hand_rows cimport DETAILS, BoardRows, HandRows
from arena.solvers.blueprint.regrets cimport Regrets

from arena.solvers.blueprint.situations.hand_rows import ROWS_PER_BUCKET
from arena.solvers.pushfold.table import matchup_edges

cdef extern from *:
    """
    #if defined(__GNUC__) && !defined(__clang__)
    #pragma GCC optimize("O3", "fp-contract=off", "no-trapping-math")
    #endif
    """

cdef enum:
    HANDS = 48
    DEALT = HANDS + MAX_PLAYERS  # the updating seat's hands, then one for each seat as an opponent
    ACTIONS = 6
    RIVER = 3
    PRUNE_STACKS = 8  # prune once this many stacks would have to be won back
    FULL_EVERY = 16  # one iteration in this many prunes nothing, so that actions can recover

cdef float NO_LIMIT = -3e38  # below any regret
cdef float MISTAKES = 0.006  # opponents' random actions, so that answers to bad play are learned
cdef float OWN_MISTAKES = 0.002  # so that hands get an average also in lines that they avoid
cdef float LOWEST_REGRET = 1.5  # times the limit for pruning, so that an action can come back
cdef float TINY = 1e-20, NEGLIGIBLE = 1e-9

VISITS_PER_ROW = (0, 2500, 5000, 10_000)  # by street: what a finer detail must have to start with
FINER_FLOATS = 10**8  # the pool's room for finer details; once it is full, blocks stay as they are

cdef struct Block:
    int64_t place  # DETAILS * its start in the pool + its detail; or UNVISITED or CLAIMED
    int64_t visits  # by hands of the updating seat

# What one thread needs for one traversal.
cdef struct Walk:
    const BettingNode* nodes
    const int32_t* children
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
    int row[4][DETAILS][DEALT]
    int strengths[DEALT]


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


cdef inline int draw_action(Walk* walk, const BettingNode* node) noexcept nogil:
    """An opponent's action, in proportion to its positive regret."""
    cdef uint64_t place = place_of(walk, node)
    cdef const float* regrets = walk.pool + place // DETAILS + (
        2 * node.actions * walk.row[node.street][place % DETAILS][HANDS + node.seat]
    )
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


cdef inline void final_stacks(
    const Walk* walk, const BettingNode* node, int count, const int* hands, float* stacks
) noexcept nogil:
    cdef Seats others = node.live & ~(1 << walk.seat)
    cdef float pot = node.pot, stack = node.stack, tie
    cdef const float* equities
    cdef int index, held, best = 0, ties = 0
    if others and not node.street and not several(others):  # less noisy than the board dealt
        equities = walk.equities + CLASS_COUNT * walk.row[0][0][HANDS + lowest_bit(others)]
        for index in range(count):
            stacks[index] = stack + pot * equities[walk.row[0][0][hands[index]]]
        return
    if not others:
        for index in range(count):
            stacks[index] = stack + pot
        return
    while others:
        held = walk.strengths[HANDS + lowest_bit(others)]
        if held > best:
            best, ties = held, 1
        elif held == best:
            ties += 1
        others &= others - 1
    tie = pot / (ties + 1)
    for index in range(count):  # without a branch, which would often be mispredicted
        held = walk.strengths[hands[index]]
        stacks[index] = stack + pot * (held > best) + tie * (held == best)


cdef void traverse(
    Walk* walk, int index, int count, const int* hands, const float* reach, float* stacks
) noexcept nogil:
    """Set the stack that each of the updating seat's `hands` expects to end with.

    `reach` is the chance that its own play brings each hand here.
    """
    cdef const BettingNode* node = &walk.nodes[index]
    while node.actions and node.seat != walk.seat:
        node = &walk.nodes[walk.children[node.first + draw_action(walk, node)]]
    if node.actions:
        update(walk, node, count, hands, reach, stacks)
    else:
        final_stacks(walk, node, count, hands, stacks)


cdef void update(
    Walk* walk, const BettingNode* node, int count, const int* hands, const float* reach,
    float* stacks,
) noexcept nogil:
    """Try every action of the updating seat that is not pruned, and add to the regrets."""
    cdef float[ACTIONS][HANDS] regrets, strategy, values
    cdef float[HANDS] totals, onward, expected
    cdef int[HANDS] offsets
    cdef int hand, action, child, actions = node.actions
    cdef uint64_t place = place_of(walk, node)
    cdef float* block = walk.pool + place // DETAILS
    cdef const int* rows = walk.row[node.street][place % DETAILS]
    cdef float weight = walk.weight, lowest = walk.lowest_regret, share, gain
    cdef float* row
    for hand in range(count):
        offsets[hand], totals[hand], expected[hand] = 2 * actions * rows[hands[hand]], 0, 0
    for action in range(actions):
        for hand in range(count):
            regrets[action][hand] = block[offsets[hand] + action]
        for hand in range(count):
            strategy[action][hand] = max(regrets[action][hand], TINY)
            totals[hand] += strategy[action][hand]
    for action in range(actions):
        for hand in range(count):
            share = strategy[action][hand]
            share = share if share > NEGLIGIBLE * totals[hand] else 0
            strategy[action][hand] = share / totals[hand]
            onward[hand] = reach[hand] * (strategy[action][hand] + OWN_MISTAKES)
        child = walk.children[node.first + action]
        if action == 0 and node.owed:
            for hand in range(count):
                values[action][hand] = node.stack
        elif node.street == RIVER or not walk.nodes[child].actions:
            traverse(walk, child, count, hands, onward, values[action])
        else:
            traverse_unpruned(
                walk, child, count, hands, onward, regrets[action], strategy[action], values[action]
            )
        for hand in range(count):
            expected[hand] += strategy[action][hand] * values[action][hand]
    for action in range(actions):
        for hand in range(count):
            gain = weight * (values[action][hand] - expected[hand])
            values[action][hand] = gain if values[action][hand] >= 0 else 0
            strategy[action][hand] *= weight * weight * reach[hand]
        for hand in range(count):
            row = block + offsets[hand] + action
            row[0] = max(row[0] + values[action][hand], lowest)
            row[actions] += strategy[action][hand]
    for hand in range(count):
        stacks[hand] = expected[hand]
    walk.blocks[node.situation].visits += count
    if walk.blocks[node.situation].visits > walk.refine_after[node.street][place % DETAILS]:
        refine(walk, node, place)


cdef inline void traverse_unpruned(
    Walk* walk, int child, int count, const int* hands, const float* reach,
    const float* regrets, const float* strategy, float* stacks,
) noexcept nogil:
    """`traverse` without the hands for which the action is hopeless. Their stacks are -1."""
    cdef int[HANDS] kept_hands, places
    cdef float[HANDS] kept_reach, kept_stacks
    cdef int hand, kept = 0
    for hand in range(count):
        kept_hands[kept], kept_reach[kept], places[kept] = hands[hand], reach[hand], hand
        kept += (regrets[hand] >= walk.prune_below) | (strategy[hand] > 0)
        stacks[hand] = -1
    if kept:
        traverse(walk, child, kept, kept_hands, kept_reach, kept_stacks)
    for hand in range(kept):
        stacks[places[hand]] = kept_stacks[hand]


cdef class SituationRegrets(Regrets):
    """The tables of one training run."""

    cdef HandRows hand_rows
    cdef Walk start
    cdef int64_t spare
    cdef const int32_t[::1] roots
    cdef object sizes  # of each situation's block in each detail; 0 for one that it cannot have
    cdef object blocks, equities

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
        # Pages cost nothing until they are written.
        self.pool = np.zeros(self.sizes[:, 0].sum() + self.spare, np.float32)
        self.equities = ((1 - matchup_edges()) / 2).astype(np.float32).ravel()
        cdef int64_t[:, ::1] blocks = self.blocks
        cdef float[::1] pool = self.pool, equities = self.equities
        self.start.nodes, self.start.children = self.tree.nodes, self.tree.children
        self.start.blocks, self.start.equities = <Block*>&blocks[0, 0], &equities[0]
        self.start.pool, self.start.used, self.start.spare = &pool[0], &self.used, &self.spare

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
        cdef int64_t iteration
        for iteration in range(first, end):
            self.iterate(&walk, iteration)

    cdef void iterate(self, Walk* walk, int64_t iteration) noexcept nogil:
        cdef int[HANDS] hands
        cdef float[HANDS] reach, stacks
        cdef int index, root = self.roots[iteration % self.roots.shape[0]]
        cdef int stack = walk.nodes[root].stack
        walk.random = child_seed(self.seed, iteration)
        # To weigh iteration t by t is to discount all earlier ones, without a pass over the pool.
        walk.weight = iteration + 1 if self.linear else 1
        walk.prune_below = NO_LIMIT
        walk.lowest_regret = 0 if self.floor else NO_LIMIT
        if self.prune:
            walk.lowest_regret = -LOWEST_REGRET * PRUNE_STACKS * walk.weight * stack
            if next_bits(&walk.random) % FULL_EVERY:
                walk.prune_below = walk.lowest_regret / LOWEST_REGRET
        self.deal(walk)
        for index in range(HANDS):
            hands[index], reach[index] = index, 1
        for index in range(self.tree.players):
            walk.seat = index
            traverse(walk, root, HANDS, hands, reach, stacks)

    cdef void deal(self, Walk* walk) noexcept nogil:
        """The updating seat's hands come from the cards that are left, and may share cards."""
        cdef uint64_t dealt = 0, copy
        cdef uint8_t cards[5]
        cdef int[DETAILS] rows
        cdef BoardRows board
        cdef CardSet shared = no_cards()
        cdef int index, street, detail, one, other
        for index in range(5):
            cards[index] = draw_card(&walk.random, &dealt)
            shared = with_card(shared, cards[index])
        self.hand_rows.read_board(cards, 5, &board)
        for index in reversed(range(HANDS + self.tree.players)):
            copy = dealt
            one = draw_card(&walk.random, &copy)
            other = draw_card(&walk.random, &copy)
            if index >= HANDS:  # an opponent's cards leave the deck
                dealt = copy
            walk.strengths[index] = strength(with_card(with_card(shared, one), other))
            walk.row[0][0][index] = self.classes[one][other]
            for street in range(1, 4):
                self.hand_rows.fill(&board, street, one, other, rows)
                for detail in range(DETAILS):
                    walk.row[street][detail][index] = rows[detail]
