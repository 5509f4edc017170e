# cython: boundscheck=False, wraparound=False
"""One player's pass over the whole game: an iteration of discounted CFR, or an evaluation.

Each node has one row of scratch memory. On the way down it holds the opponent's reach, and on the
way up the player's counterfactual values. The betting is played a street at a time: all the rounds
of a street on one board, then the next board. Endings on one board share the order of the hands,
so they are scored eight at a time. Values are gains from an even split of the pot.
"""

cimport cython
from libc.math cimport pow
from libc.stdint cimport int16_t, uint8_t, uint32_t, uintptr_t
from libc.string cimport memcpy, memset
from posix.unistd cimport usleep

from arena.solvers.postflop.kernels cimport (
    LANES, Children, Endings, Hands, Lanes, add_product, add_rows, best_of_rows, mix_rows,
    multiply, score_endings, split_and_average, split_reach, update_regrets,
)

import numpy as np

from arena.solvers.postflop.tree import NodeKind

cdef extern from * nogil:
    """
    #if defined(__x86_64__)
    #define SPIN_HINT() __builtin_ia32_pause()
    #elif defined(__aarch64__)
    #define SPIN_HINT() __asm__ volatile("isb")
    #else
    #define SPIN_HINT()
    #endif
    """
    void SPIN_HINT()
    int IN_ORDER "__ATOMIC_SEQ_CST"
    int atomic_load "__atomic_load_n"(int*, int order)
    void atomic_store "__atomic_store_n"(int*, int, int order)
    int atomic_add "__atomic_fetch_add"(int*, int, int order)

cdef int IP_ACTS = NodeKind.IP_ACTS, SHOWDOWN = NodeKind.SHOWDOWN, DEAL = NodeKind.DEAL
cdef int OOP_FOLDED = NodeKind.OOP_FOLDED, IP_FOLDED = NodeKind.IP_FOLDED

cdef enum:  # what the player does at their own decisions
    LEARN, PLAY_AVERAGE, PLAY_BEST

cdef enum:
    MAX_STREETS = 3
    CACHE_LINE = 64  # bytes
    EXIT_NODE = 1  # the two children of a root that offers an exit
    ENTRY_NODE = 2
    GROUP_NODES = 64  # enough river nodes to fill the lanes, and few enough to stay in the cache
    SPINS_BEFORE_SLEEP = 50_000  # about a millisecond

# The discounts. On turns and rivers these took the fewest iterations to reach 0.5% of the pot.
cdef double POSITIVE_REGRET_POWER = 1.5, AVERAGE_POWER = 4
cdef float KEEP_NEGATIVE = 0.3

cdef struct PlannedNode:
    int kind, actions, first_child
    int reach_from[2]  # by the player whose pass it is: the node whose row has the reach
    int parent_deal  # for the first node of a betting round after the first street, else -1
    Py_ssize_t table  # its offset in the tables of one board
    float stake  # what changes hands, at an ending

# Betting rounds of one street that are played together, as slices of the lists below.
cdef struct Group:
    int first_node, end_node, first_ending, end_showdown, end_ending, first_round, end_round

cdef struct PlannedBoard:
    int card, first_next, end_next
    float chance
    const int16_t* leaders[2]  # see Hands.leaders; NULL if no suits are interchangeable

cdef struct Street:
    int first_group, end_group, first_round, rounds
    Py_ssize_t table, table_size  # the offset of its tables, and their size on one board
    Py_ssize_t rows, dealt  # offsets in a thread's scratch memory
    PlannedBoard* boards


cdef void* address_of(array) except NULL:
    return <void*><uintptr_t>array.__array_interface__["data"][0]


def zeros(Py_ssize_t floats):
    """An array of floats that starts at a cache line."""
    spare = np.zeros(floats + CACHE_LINE // sizeof(float), np.float32)
    start = -<uintptr_t>address_of(spare) % CACHE_LINE // sizeof(float)
    return spare[start:start + floats]


cdef inline int wait_briefly(int waits) noexcept nogil:
    """Spin first: a pass can take less time than waking a thread does. Return the new count."""
    if waits < SPINS_BEFORE_SLEEP:
        SPIN_HINT()
        return waits + 1
    usleep(100)
    return waits


cdef inline float gain_from_fold(const PlannedNode* node, int player) noexcept nogil:
    if node.kind == SHOWDOWN:
        return 0
    cdef int folder = node.kind - OOP_FOLDED
    return -node.stake if folder == player else node.stake


cdef void average_alike(Lanes* row, const int16_t* leaders, int count, Lanes* spare) noexcept nogil:
    """Give interchangeable hands exactly the same value: their mean."""
    cdef float* values = <float*>row
    cdef float* sums = <float*>spare
    cdef int hand
    memset(sums, 0, 2 * count * sizeof(float))
    for hand in range(count):
        sums[2 * leaders[hand]] += values[hand]
        sums[2 * leaders[hand] + 1] += 1
    for hand in range(count):
        values[hand] = sums[2 * leaders[hand]] / sums[2 * leaders[hand] + 1]


@cython.final
cdef class Traversal:
    """Plans the passes over a tree and its runouts. `allocate` then takes the memory."""

    cdef list kept  # the arrays behind the pointers
    cdef object runouts
    cdef PlannedNode* nodes
    cdef Group* groups
    cdef int* endings  # nodes: for each group its showdowns, then its folds
    cdef int* round_starts  # nodes
    cdef Street[MAX_STREETS] streets
    cdef Hands[2] hands
    cdef const Lanes* masks[2]
    cdef const uint32_t* rankings[2]
    cdef int last_street, width  # `width` is the number of blocks in a row
    cdef Py_ssize_t scratch_size, results_size
    cdef Lanes* scratch
    cdef Lanes* results  # for each board of the second street, the values of its rounds
    cdef Lanes* regrets
    cdef Lanes* average_at
    cdef const Lanes* exit_values  # see `offer_exit`
    cdef const Lanes* committed
    cdef readonly object average
    cdef readonly Py_ssize_t table_floats
    cdef readonly int threads, iterations

    # The pass under way
    cdef int player, mode
    cdef float keep_positive, keep_average
    cdef int watched_node, watched_board
    cdef Lanes* watched_rows
    cdef int next_board, boards_done, shared_boards, dismissed

    def __cinit__(self, tree, runouts, int threads=1):
        if len(tree.rounds) != len(runouts.streets):
            raise ValueError("the betting does not end on the river")
        self.kept, self.runouts, self.watched_node = [], runouts, -1
        self.last_street = len(tree.rounds) - 1
        self.shared_boards = self.next_board = len(runouts.streets[1]) if self.last_street else 0
        self.threads = max(1, min(threads, self.shared_boards))
        for player, hands in enumerate(runouts.hands):
            self.hands[player].blocks = hands.width // LANES
        self.width = max(self.hands[0].blocks, self.hands[1].blocks)
        self.read_nodes(tree)
        self.plan_streets(tree)

    cdef void* keep(self, array) except NULL:
        self.kept.append(array)
        return address_of(array)

    cdef void* reserve(self, Py_ssize_t size) except NULL:
        return self.keep(zeros(size // sizeof(float) + 1))

    cdef int read_nodes(self, tree) except -1:
        cdef PlannedNode* node
        cdef int index, child, player, count = len(tree.nodes)
        self.nodes = <PlannedNode*>self.reserve(count * sizeof(PlannedNode))
        self.nodes[0].parent_deal = -1
        for index, (kind, actions, _, _, oop_stake, ip_stake) in enumerate(tree.nodes):
            node = &self.nodes[index]
            node.kind, node.actions, node.first_child = kind, actions, tree.first_child[index]
            node.stake = min(oop_stake, ip_stake) / tree.nodes[0].pot  # a folder has the smaller
            if node.kind == DEAL:
                child = node.first_child
                self.nodes[child].parent_deal = index
                self.nodes[child].reach_from = [child, child]
            for child in range(node.first_child, node.first_child + node.actions):
                self.nodes[child].parent_deal = -1
                for player in range(2):
                    self.nodes[child].reach_from[player] = (
                        node.reach_from[player] if node.kind == player else child
                    )
        return 0

    cdef int plan_streets(self, tree) except -1:
        cdef Street* street
        cdef Group* group
        cdef int depth, index, largest, groups = 0, rounds = 0, endings = 0
        cdef Py_ssize_t tables = 0
        self.groups = <Group*>self.reserve(len(tree.nodes) * sizeof(Group))
        self.endings = <int*>self.reserve(len(tree.nodes) * sizeof(int))
        self.round_starts = <int*>self.reserve(len(tree.nodes) * sizeof(int))
        self.scratch_size = 2 * LANES * self.width + 2  # what `score_endings` needs comes first
        for depth, spans in enumerate(tree.rounds):
            street = &self.streets[depth]
            street.first_group, street.first_round, street.rounds = groups, rounds, len(spans)
            group, largest = NULL, 0
            for span in spans:
                # Before the river all rounds stay together, to be dealt their next card at once.
                if group == NULL or (
                    depth == self.last_street and group.end_node - group.first_node >= GROUP_NODES
                ):
                    group = &self.groups[groups]
                    group.first_node, group.first_round = span.start, rounds
                    groups += 1
                self.round_starts[rounds] = span.start
                rounds += 1
                group.end_node, group.end_round = span.stop, rounds
                largest = max(largest, group.end_node - group.first_node)
            street.end_group = groups
            for index in range(street.first_group, groups):
                endings = self.list_endings(&self.groups[index], endings)
            street.table, street.table_size = tables, self.place_tables(spans[0][0], span.stop)
            tables += street.table_size * len(self.runouts.streets[depth])
            street.rows = self.scratch_size
            street.dealt = street.rows + largest * self.width
            self.scratch_size = street.dealt + street.rounds * self.width
        self.table_floats = LANES * tables
        self.results_size = <Py_ssize_t>self.shared_boards * self.streets[1].rounds * self.width
        return 0

    cdef int list_endings(self, Group* group, int count) noexcept:
        cdef int index
        group.first_ending = count
        for index in range(group.first_node, group.end_node):
            if self.nodes[index].kind == SHOWDOWN:
                self.endings[count] = index
                count += 1
        group.end_showdown = count
        for index in range(group.first_node, group.end_node):
            if self.nodes[index].kind in (OOP_FOLDED, IP_FOLDED):
                self.endings[count] = index
                count += 1
        group.end_ending = count
        return count

    cdef Py_ssize_t place_tables(self, int first, int end) noexcept:
        """A pass reads one player's tables going down and the other's going up: keep them apart."""
        cdef Py_ssize_t size = 0
        cdef int player, index
        for player in range(2):
            for index in range(first, end):
                if self.nodes[index].kind == player:
                    self.nodes[index].table = size
                    size += self.nodes[index].actions * self.hands[player].blocks
        return size

    @property
    def working_memory(self):
        rankings = len(self.runouts.streets[self.last_street]) * (
            self.hands[0].blocks + self.hands[1].blocks + 1
        )
        return sizeof(Lanes) * (self.threads * self.scratch_size + self.results_size + rankings)

    def allocate(self):
        cdef int depth, player
        runouts = self.runouts
        self.average = zeros(self.table_floats)
        self.average_at = <Lanes*>address_of(self.average)
        self.scratch = <Lanes*>self.reserve(self.threads * self.scratch_size * sizeof(Lanes))
        self.results = <Lanes*>self.reserve(self.results_size * sizeof(Lanes))
        for player, hands in enumerate(runouts.hands):
            self.hands[player].cards = <uint8_t*>self.keep(hands.cards)
            twins = hands.twins_in(runouts.hands[1 - player])
            self.hands[player].twins = <int16_t*>self.keep(twins)
            self.hands[player].weights = self.aligned(hands.weights)
            self.rankings[player] = <uint32_t*>self.keep(runouts.rankings[player])
            if self.last_street:
                self.masks[player] = self.aligned(hands.masks())
        for depth, boards in enumerate(runouts.streets):
            self.streets[depth].boards = self.read_boards(boards, depth < self.last_street)

    cdef Lanes* aligned(self, array) except NULL:
        copy = zeros(array.size)
        copy[:] = array.ravel()
        return <Lanes*>self.keep(copy)

    cdef PlannedBoard* read_boards(self, boards, bint merges) except NULL:
        cdef PlannedBoard* read = <PlannedBoard*>self.reserve(len(boards) * sizeof(PlannedBoard))
        cdef int place, player
        for place, (dealt, chance, renamings, next_boards) in enumerate(boards):
            read[place].card, read[place].chance = dealt[len(dealt) - 1] if dealt else 0, chance
            read[place].first_next, read[place].end_next = next_boards.start, next_boards.stop
            for player in range(2 if merges and len(renamings) > 1 else 0):
                leaders = self.runouts.hands[player].leaders(renamings)
                read[place].leaders[player] = <int16_t*>self.keep(leaders)
        return read

    # One pass

    cdef inline Lanes* row(self, Lanes* scratch, int depth, int group, int node) noexcept nogil:
        return scratch + self.streets[depth].rows + (
            <Py_ssize_t>(node - self.groups[group].first_node) * self.width
        )

    cdef inline Py_ssize_t table_at(self, int depth, int board, int node) noexcept nogil:
        cdef Street* street = &self.streets[depth]
        return street.table + board * street.table_size + self.nodes[node].table

    cdef void play_street(self, Lanes* scratch, int depth, int board, Lanes* out) noexcept nogil:
        """Play every round of a street after the first, and add its values to a row of `out`."""
        cdef Street* street = &self.streets[depth]
        cdef PlannedBoard* dealt = &street.boards[board]
        cdef Lanes* above = self.scratch if depth == 1 else scratch
        cdef int own = self.hands[self.player].blocks, other = self.hands[1 - self.player].blocks
        cdef int group, place, start, source
        for group in range(street.first_group, street.end_group):
            for place in range(self.groups[group].first_round, self.groups[group].end_round):
                start = self.round_starts[place]
                source = self.nodes[self.nodes[start].parent_deal].reach_from[self.player]
                multiply(
                    self.row(scratch, depth, group, start),
                    self.row(above, depth - 1, self.streets[depth - 1].first_group, source),
                    self.masks[1 - self.player] + dealt.card * other,
                    other,
                )
            self.play_group(scratch, depth, board, group)
            for place in range(self.groups[group].first_round, self.groups[group].end_round):
                add_product(
                    out + (place - street.first_round) * self.width,
                    self.row(scratch, depth, group, self.round_starts[place]),
                    self.masks[self.player] + dealt.card * own,
                    dealt.chance,
                    own,
                )

    cdef void play_group(self, Lanes* scratch, int depth, int board, int group) noexcept nogil:
        self.pass_reach_down(scratch, depth, board, group)
        self.score_group(scratch, depth, board, group)
        if depth == 0 and self.exit_values != NULL and self.player == self.nodes[0].kind:
            memcpy(
                self.row(scratch, 0, 0, EXIT_NODE), self.exit_values,
                self.hands[self.player].blocks * sizeof(Lanes),
            )
        if depth < self.last_street:
            self.deal(scratch, depth, board, group)
        self.pass_values_up(scratch, depth, board, group)

    cdef void pass_reach_down(self, Lanes* scratch, int depth, int board, int group) noexcept nogil:
        cdef const Hands* other = &self.hands[1 - self.player]
        cdef Children children = Children(NULL, 0, self.width, other.blocks)
        cdef PlannedNode* node
        cdef Lanes* reach
        cdef Py_ssize_t table
        cdef int index
        for index in range(self.groups[group].first_node, self.groups[group].end_node):
            node = &self.nodes[index]
            if node.kind != 1 - self.player:
                continue
            children.rows = self.row(scratch, depth, group, node.first_child)
            children.actions = node.actions
            reach = self.row(scratch, depth, group, node.reach_from[self.player])
            table = self.table_at(depth, board, index)
            if self.mode == LEARN:
                split_and_average(
                    reach, children, self.regrets + table, self.average_at + table, other.weights,
                    self.keep_average,
                )
            else:
                split_reach(reach, children, self.average_at + table)
            if index == 0 and self.committed != NULL:
                reach = self.row(scratch, 0, 0, ENTRY_NODE)
                add_product(reach, other.weights, self.committed, 1, other.blocks)

    cdef void score_group(self, Lanes* scratch, int depth, int board, int group) noexcept nogil:
        cdef Group* span = &self.groups[group]
        cdef const Hands* own = &self.hands[self.player]
        cdef const Hands* other = &self.hands[1 - self.player]
        cdef const uint32_t* own_ranking = NULL
        cdef const uint32_t* other_ranking = NULL
        cdef Endings endings
        cdef PlannedNode* node
        cdef int lane, index, first = span.first_ending
        while first < span.end_ending:
            for lane in range(LANES):
                index = self.endings[min(first + lane, span.end_ending - 1)]
                node = &self.nodes[index]
                endings.reach[lane] = self.row(scratch, depth, group, node.reach_from[self.player])
                endings.values[lane] = self.row(scratch, depth, group, index)
                (<float*>&endings.showdown)[lane] = node.stake if node.kind == SHOWDOWN else 0
                (<float*>&endings.fold)[lane] = gain_from_fold(node, self.player)
            own_ranking = NULL
            if first < span.end_showdown:
                own_ranking = self.rankings[self.player] + board * (LANES * own.blocks + 1)
                other_ranking = self.rankings[1 - self.player] + board * (LANES * other.blocks + 1)
            score_endings(&endings, own, other, own_ranking, other_ranking, scratch)
            first += LANES

    cdef void deal(self, Lanes* scratch, int depth, int board, int group) noexcept nogil:
        """Set the values of this street's deals: the mean over the next card."""
        cdef Street* later = &self.streets[depth + 1]
        cdef PlannedBoard* dealt = &self.streets[depth].boards[board]
        cdef Lanes* values = scratch + later.dealt
        cdef int place, index, blocks = self.hands[self.player].blocks
        cdef int size = later.rounds * self.width
        if depth == 0:
            self.share_boards()
            add_rows(values, Children(self.results, self.shared_boards, size, size))
        else:
            memset(values, 0, size * sizeof(Lanes))
            for place in range(dealt.first_next, dealt.end_next):
                self.play_street(scratch, depth + 1, place, values)
        for place in range(later.rounds):
            index = self.nodes[self.round_starts[later.first_round + place]].parent_deal
            memcpy(
                self.row(scratch, depth, group, index), values + place * self.width,
                blocks * sizeof(Lanes),
            )
        # The mean over interchangeable hands accounts for the cards that were not dealt. Folds
        # need it too, or rounding would let the strategies of such hands drift apart.
        if dealt.leaders[self.player] != NULL:
            for index in range(self.groups[group].first_node, self.groups[group].end_node):
                if self.nodes[index].kind > IP_ACTS:
                    average_alike(
                        self.row(scratch, depth, group, index), dealt.leaders[self.player],
                        LANES * blocks, scratch,
                    )

    cdef void pass_values_up(self, Lanes* scratch, int depth, int board, int group) noexcept nogil:
        cdef Children children = Children(NULL, 0, self.width, self.hands[self.player].blocks)
        cdef PlannedNode* node
        cdef Lanes* values
        cdef Py_ssize_t table
        cdef int index
        for index in reversed(range(self.groups[group].first_node, self.groups[group].end_node)):
            node = &self.nodes[index]
            if node.kind > IP_ACTS:
                continue
            children.rows = self.row(scratch, depth, group, node.first_child)
            children.actions = node.actions
            values = self.row(scratch, depth, group, index)
            table = self.table_at(depth, board, index)
            if node.kind != self.player:
                add_rows(values, children)
            elif self.mode == LEARN:
                update_regrets(
                    values, children, self.regrets + table, self.keep_positive, KEEP_NEGATIVE
                )
            elif self.mode == PLAY_BEST:
                best_of_rows(values, children)
            else:
                mix_rows(values, children, self.average_at + table)
            if index == self.watched_node and board == self.watched_board:
                memcpy(self.watched_rows, children.rows, node.actions * self.width * sizeof(Lanes))

    cdef void play(self, int player, int mode) noexcept nogil:
        cdef const Hands* other = &self.hands[1 - player]
        self.player, self.mode = player, mode
        memcpy(self.row(self.scratch, 0, 0, 0), other.weights, other.blocks * sizeof(Lanes))
        self.play_group(self.scratch, 0, 0, 0)

    # Threads. Each board of the second street has its own results, which are added up in order,
    # so it does not matter which thread played it.

    cdef void share_boards(self) noexcept nogil:
        cdef int waits = 0
        atomic_store(&self.boards_done, 0, IN_ORDER)
        atomic_store(&self.next_board, 0, IN_ORDER)
        while atomic_load(&self.boards_done, IN_ORDER) < self.shared_boards:
            if not self.take_board(self.scratch):
                waits = wait_briefly(waits)

    cdef bint take_board(self, Lanes* scratch) noexcept nogil:
        cdef Py_ssize_t size = self.streets[1].rounds * self.width
        if atomic_load(&self.next_board, IN_ORDER) >= self.shared_boards:
            return False
        cdef int board = atomic_add(&self.next_board, 1, IN_ORDER)
        if board >= self.shared_boards:
            return False
        memset(self.results + board * size, 0, size * sizeof(Lanes))
        self.play_street(scratch, 1, board, self.results + board * size)
        atomic_add(&self.boards_done, 1, IN_ORDER)
        return True

    def assist(self, int thread):
        cdef int waits = 0
        if not 0 < thread < self.threads:
            raise ValueError(f"there is no scratch memory for thread {thread}")
        with nogil:
            while not atomic_load(&self.dismissed, IN_ORDER):
                if self.take_board(self.scratch + thread * self.scratch_size):
                    waits = 0
                else:
                    waits = wait_briefly(waits)

    def dismiss(self):
        atomic_store(&self.dismissed, True, IN_ORDER)

    # What Python calls

    def offer_exit(self, values, committed):
        width = LANES * self.hands[self.nodes[0].kind].blocks
        if self.nodes[0].actions != 2 or not len(values) == len(committed) == width:
            raise ValueError("an exit needs a root with two actions, and a value for each hand")
        self.exit_values, self.committed = self.aligned(values), self.aligned(committed)

    def iterate(self, regrets, int count):
        cdef double done, power
        if len(regrets) != self.table_floats:
            raise ValueError("the regrets belong to another tree")
        self.regrets = <Lanes*>address_of(regrets)
        with nogil:
            for _ in range(count):
                done = self.iterations
                power = pow(done, POSITIVE_REGRET_POWER)
                self.keep_positive = power / (power + 1)
                self.keep_average = pow(done / (done + 1), AVERAGE_POWER)
                self.play(0, LEARN)
                self.play(1, LEARN)
                self.iterations += 1

    def values(self, int player, bint best=False):
        with nogil:
            self.play(player, PLAY_BEST if best else PLAY_AVERAGE)
        rows = np.empty((self.groups[0].end_node, LANES * self.width), np.float32)
        memcpy(address_of(rows), self.row(self.scratch, 0, 0, 0), rows.nbytes)
        return rows[:, :LANES * self.hands[player].blocks]

    def child_values(self, int player, int node, int board):
        rows = np.empty((self.nodes[node].actions, LANES * self.width), np.float32)
        self.watched_node, self.watched_board = node, board
        self.watched_rows = <Lanes*>address_of(rows)
        with nogil:
            self.play(player, PLAY_AVERAGE)
        self.watched_node = -1
        return rows

    def strategy(self, int depth, int node, int board):
        cdef int actions = self.nodes[node].actions
        cdef Py_ssize_t start = LANES * self.table_at(depth, board, node)
        cdef int blocks = self.hands[self.nodes[node].kind].blocks
        sums = self.average[start:start + LANES * actions * blocks]
        sums = sums.reshape(-1, actions, LANES).transpose(0, 2, 1).reshape(-1, actions)
        sums = sums.astype(np.float64)
        sums[~sums.any(axis=1)] = 1  # a hand that never got here plays every action alike
        return sums / sums.sum(axis=1, keepdims=True)
