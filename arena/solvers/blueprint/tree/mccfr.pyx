# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""External-sampling Monte Carlo CFR over the betting tree of abstraction 1.

A row is one information set: its actions' regrets, then their summed strategy. Neighbouring nodes
of one seat and street form a group, which gets a block of `pool` when it is first visited. A block
runs bucket by bucket, so the rows that one deal touches share cache lines. Threads use the pool
without locks; a lost update is only noise.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t

from arena.cards.evaluator cimport CardSet, count_bits, no_cards, strength, with_card
from arena.cards.sizes cimport CLASS_COUNT
from arena.cards.stream cimport child_seed, draw_card, next_bits, next_unit
from arena.game.rules cimport Seats, best_of, several
from arena.solvers.blueprint.atomics cimport CLAIMED, RELAXED, UNVISITED, fetch_add, load, swap_if
from arena.solvers.blueprint.betting_tree cimport MAX_ACTIONS, MAX_PLAYERS, BettingNode
from arena.solvers.blueprint.cards.card_tables cimport CardTables, View, column, find_row
from arena.solvers.blueprint.regrets cimport Regrets

cdef enum:
    RIVER = 3
    HEADS_UP_GROUP = 32  # nodes; multi-way visits are too scattered to gain from groups
    PRUNE_STACKS = 16  # prune once this many stacks would have to be won back
    FULL_EVERY = 20  # one iteration in this many prunes nothing, so that actions can recover

cdef float NO_LIMIT = -3e38  # below any regret

cdef struct Slot:
    int32_t group
    uint16_t offset, width  # of the node's row, and of all the group's rows, within one bucket

# What one thread needs for one traversal.
cdef struct Walk:
    const BettingNode* nodes
    const int32_t* children
    const Slot* slots
    int64_t* blocks
    int64_t* used
    float* pool
    int rows[4]
    int seat
    bint floor
    float weight, prune_below
    uint64_t random
    int bucket[MAX_PLAYERS][4]
    int strengths[MAX_PLAYERS]


cdef inline float* row_at(Walk* walk, int index) noexcept nogil:
    cdef const BettingNode* node = &walk.nodes[index]
    cdef Slot slot = walk.slots[index]
    cdef int64_t* block = &walk.blocks[slot.group]
    while load(block, RELAXED) < 0:
        if swap_if(block, UNVISITED, CLAIMED):
            swap_if(block, CLAIMED, fetch_add(walk.used, slot.width * walk.rows[node.street]))
    return walk.pool + block[0] + slot.width * walk.bucket[node.seat][node.street] + slot.offset


cdef inline void match_regrets(const float* regrets, int actions, float* strategy) noexcept nogil:
    cdef float total = 0
    cdef int action
    for action in range(actions):
        strategy[action] = max(regrets[action], <float>0)
        total += strategy[action]
    for action in range(actions):
        strategy[action] = strategy[action] / total if total > 0 else <float>1 / actions


cdef inline float final_stack(const Walk* walk, const BettingNode* node) noexcept nogil:
    cdef Seats winners = best_of(node.live, walk.strengths) if several(node.live) else node.live
    if not winners >> walk.seat & 1:
        return node.stack
    return node.stack + (<float>node.pot / count_bits(winners) if several(winners) else node.pot)


cdef float traverse(Walk* walk, int index) noexcept nogil:
    """The stack that `walk.seat` expects to end with: it tries every action, the others one."""
    cdef const BettingNode* node = &walk.nodes[index]
    cdef float[MAX_ACTIONS] strategy, values
    cdef float* row
    cdef float draw, value = 0
    cdef int action, chosen, child, explored = 0
    while node.actions and node.seat != walk.seat:
        row = row_at(walk, index)
        match_regrets(row, node.actions, strategy)
        draw, chosen = next_unit(&walk.random), 0
        for action in range(node.actions):
            row[node.actions + action] += walk.weight * strategy[action]
            draw -= strategy[action]
            chosen += draw >= 0
        index = walk.children[node.first + min(chosen, node.actions - 1)]
        node = &walk.nodes[index]
    if not node.actions:
        return final_stack(walk, node)

    row = row_at(walk, index)
    match_regrets(row, node.actions, strategy)
    for action in range(node.actions):
        child = walk.children[node.first + action]
        if action == 0 and node.owed:
            values[action] = node.stack
        elif (
            row[action] < walk.prune_below and strategy[action] == 0
            and node.street != RIVER and walk.nodes[child].actions
        ):
            continue
        else:
            values[action] = traverse(walk, child)
        explored |= 1 << action
        value += strategy[action] * values[action]
    for action in range(node.actions):
        if explored >> action & 1:
            row[action] += walk.weight * (values[action] - value)
            if walk.floor and row[action] < 0:
                row[action] = 0
    return value


cdef class TreeRegrets(Regrets):
    """The tables of one training run. Without `buckets`, nobody may act after the flop."""

    cdef CardTables tables
    cdef const uint8_t[:, ::1] of_cluster
    cdef Walk start
    cdef Slot[::1] slots
    cdef object sizes, blocks

    def __cinit__(self, tree, buckets, settings):
        self.start.floor = self.floor
        count = settings.buckets
        self.start.rows = [CLASS_COUNT, count, count, count]
        if buckets is not None:
            self.tables, self.of_cluster = buckets.tables, buckets.of_cluster
            if buckets.of_cluster.shape != (3, 256) or buckets.of_cluster.max() >= count:
                raise ValueError("these are not the buckets of these settings")
        streets = tree.shapes()[::2]
        if self.tables is None and any(streets):
            raise ValueError("this game needs buckets")
        self.sizes = self.group_nodes(HEADS_UP_GROUP if tree.players == 2 else 1)
        self.blocks = np.full(len(self.sizes), UNVISITED, np.int64)
        self.pool = np.zeros(self.sizes.sum(), np.float32)  # pages cost nothing until written
        cdef int64_t[::1] blocks = self.blocks
        cdef float[::1] pool = self.pool
        self.start.nodes, self.start.children = self.tree.nodes, self.tree.children
        self.start.slots = &self.slots[0]
        self.start.blocks, self.start.pool, self.start.used = &blocks[0], &pool[0], &self.used

    cdef object group_nodes(self, int most):
        """Fill in `slots`, and return the size of each group's block."""
        cdef int[4 * MAX_PLAYERS] counts = [0] * 24, groups
        cdef const BettingNode* node
        cdef int index, kind
        self.slots = np.zeros(self.tree.node_count, "i4,u2,u2")
        widths, rows = [], []
        for index in range(self.tree.node_count):
            node = &self.tree.nodes[index]
            if node.actions:
                kind = 4 * node.seat + node.street
                if counts[kind] % most == 0:
                    groups[kind] = len(widths)
                    widths.append(0)
                    rows.append(self.start.rows[node.street])
                counts[kind] += 1
                self.slots[index] = Slot(groups[kind], widths[groups[kind]], 0)
                widths[groups[kind]] += 2 * node.actions
        for index in range(self.tree.node_count):
            self.slots[index].width = widths[self.slots[index].group]
        return np.multiply(widths, rows, dtype=np.int64)

    def arrays(self):
        """Each group's place in the pool (-1 for none yet), and the part of the pool in use."""
        return {"blocks": self.blocks.copy(), "pool": self.pool[: self.used]}

    def restore(self, archive):
        cdef int64_t iterations = archive.header["iterations"]
        blocks = archive.array("blocks").astype(np.int64, casting="safe")
        if blocks.shape != self.blocks.shape or iterations < 0:
            raise ValueError("its tables belong to another game")
        cdef int64_t filled = self.read_pool(archive)
        visited = np.flatnonzero(blocks != UNVISITED)
        visited = visited[np.argsort(blocks[visited])]
        ends = np.cumsum(np.append(0, self.sizes[visited]))
        if (blocks[visited] != ends[: len(visited)]).any() or ends.max() != filled:
            raise ValueError("its tables belong to another game")
        self.blocks[:], self.used, self.taken = blocks, filled, iterations

    cdef void run_batch(self, int64_t first, int64_t end) noexcept nogil:
        cdef Walk walk = self.start
        cdef int64_t iteration
        for iteration in range(first, end):
            self.iterate(&walk, iteration)

    cdef void iterate(self, Walk* walk, int64_t iteration) noexcept nogil:
        cdef int seat
        walk.random = child_seed(self.seed, iteration)
        # To weigh iteration t by t is to discount all earlier ones, without a pass over the pool.
        walk.weight = iteration + 1 if self.linear else 1
        walk.prune_below = NO_LIMIT
        if self.prune and next_bits(&walk.random) % FULL_EVERY:
            walk.prune_below = -PRUNE_STACKS * walk.weight * walk.nodes[0].stack
        self.deal(walk)
        for seat in range(self.tree.players):
            walk.seat = seat
            traverse(walk, 0)

    cdef void deal(self, Walk* walk) noexcept nogil:
        cdef uint64_t dealt = 0
        cdef uint8_t board[5]
        cdef const uint8_t* rows[3]
        cdef View views[3]
        cdef CardSet shared = no_cards()
        cdef int index, seat, one, other, streets = 0 if self.tables is None else 3
        for index in range(5):
            board[index] = draw_card(&walk.random, &dealt)
            shared = with_card(shared, board[index])
        for index in range(streets):
            rows[index] = find_row(&self.tables.street[index], board, index + 3, &views[index])
        for seat in range(self.tree.players):
            one = draw_card(&walk.random, &dealt)
            other = draw_card(&walk.random, &dealt)
            walk.strengths[seat] = strength(with_card(with_card(shared, one), other))
            walk.bucket[seat][0] = self.classes[one][other]
            for index in range(streets):
                walk.bucket[seat][index + 1] = self.of_cluster[
                    index, rows[index][column(&views[index], one, other)]
                ]

    def average_strategy(self):
        """Shares of 255 by node, bucket and action, and how many information sets were reached.

        An unreached bucket plays as the next weaker one, and the weakest checks or folds.
        Before the flop, and at a node that was never visited, it checks or calls.
        """
        cdef float[MAX_ACTIONS] strategy
        cdef const BettingNode* node
        cdef const float* row
        cdef Slot slot
        cdef bint visited
        cdef int index, bucket, action
        cdef int64_t block, place = 0, reached = 0
        shares = np.empty(len(self.pool) // 2, np.uint8)
        cdef uint8_t[::1] entries = shares
        for index in range(self.tree.node_count):
            node, slot = &self.start.nodes[index], self.slots[index]
            block, visited = self.start.blocks[slot.group], False
            for bucket in range(self.start.rows[node.street] if block >= 0 else 0):
                row = self.start.pool + block + slot.width * bucket + slot.offset
                visited = visited or any_set(row, 2 * node.actions)
            for bucket in range(self.start.rows[node.street] if node.actions else 0):
                row = self.start.pool + max(0, block) + slot.width * bucket + slot.offset
                if visited and any_set(row, 2 * node.actions):
                    reached += 1
                    if any_set(row + node.actions, node.actions):
                        row += node.actions  # until there is an average, the regrets stand in
                    match_regrets(row, node.actions, strategy)
                elif not bucket or not node.street:
                    for action in range(node.actions):
                        strategy[action] = 0
                    if node.owed and not (visited and node.street):
                        strategy[1] = 1  # the call, which follows the fold
                    else:
                        strategy[0] = 1
                for action in range(node.actions):
                    entries[place + action] = <int>(255 * strategy[action] + 0.5)
                place += node.actions
        return shares, reached


cdef inline bint any_set(const float* values, int count) noexcept nogil:
    cdef int index
    for index in range(count):
        if values[index]:
            return True
    return False
