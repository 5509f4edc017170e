"""Discounted CFR+ with alternating updates, over all of a range's buckets at once.

An information set is a node of the public tree and a bucket. Values are counterfactual: they are
weighted by the chance that the other seats' ranges reach the node.
"""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport uint32_t
from libc.string cimport memset

from arena.cards.cpu_dispatch cimport void_for_each_cpu
from arena.game.rules cimport Seats, street_of
from arena.solvers.search.tree cimport (
    DEPTHS, LEAF, MAX_CHOICES, RIVER_DEAL, SearchNode, Range, Tree,
)
from arena.solvers.search.vectors cimport (
    BUCKETS, Vector, at_least, filled, greater, mixed, over, plus, scaled, sums_below, times,
    total, transpose_rows, vectors_in,
)

import numpy as np

# A hand that beats one opponent is likelier to beat the next while cards are to come. By street,
# how far a many-way showdown is from independent duels, towards a Bradley-Terry contest.
cdef float[4] LINKED = [0.9, 0.6, 0.35, 0]
cdef float TINY = 1e-12  # far enough from 0 to keep clear of slow, subnormal numbers


@cython.final
cdef class Solver:
    cdef Tree tree
    cdef Vector from_river[BUCKETS]
    cdef Vector average[MAX_CHOICES]
    cdef float regrets[DEPTHS]
    cdef readonly int iterations
    cdef readonly bint exact

    def __cinit__(self, Tree tree not None):
        self.tree, self.exact = tree, tree.free_seats == 1 << tree.hero
        set_up(self)

    def iterate(self, uint32_t depths):
        """Update each free seat once, the one to act last, at the depths whose bits are set."""
        cdef Tree tree = self.tree
        cdef SearchNode* decision = &tree.nodes[tree.decision]
        cdef Vector strategy
        cdef int turn, seat, child
        self.iterations += 1
        memset(self.regrets, 0, sizeof(self.regrets))
        cdef float done = self.iterations, discount = 1 - 1 / (done * sqrt(done) + 1)
        for turn in range(tree.state.hand.seats):
            seat = (tree.hero + 1 + turn) % tree.state.hand.seats
            if tree.free_seats >> seat & 1:
                update(self, seat, depths, discount)
        if self.exact:
            choose_best(&tree.nodes[decision.first_child], decision.children)
        for child in range(decision.children):
            strategy = tree.nodes[decision.first_child + child].strategy
            self.average[child] = plus(self.average[child], strategy, done * done * done)

    def strategy(self, float trace):
        cdef int child, bucket, count = self.tree.nodes[self.tree.decision].children
        cdef Vector most = filled(0), whole = filled(0)
        chances = np.empty((count, BUCKETS), np.float32)
        cdef Vector* rows = vectors_in(chances, count)
        for child in range(count):
            rows[child] = at_least(self.average[child], TINY)
            most = greater(most, rows[child])
        for child in range(count):
            for bucket in range(BUCKETS):
                rows[child].at[bucket] *= rows[child].at[bucket] >= trace * most.at[bucket]
            whole = plus(whole, rows[child], 1)
        for child in range(count):
            rows[child] = over(rows[child], whole)
        return chances

    def regret(self, uint32_t depths):
        """What the last iteration regretted at these depths, in big blinds, over all ranges."""
        cdef float summed = 0
        cdef int depth
        for depth in range(DEPTHS):
            summed += self.regrets[depth] if depths >> depth & 1 else 0
        return summed

    cdef void spread(self, int seat) noexcept:
        """Carry a seat's free range down the tree by its present strategy."""
        cdef Range* ranges = self.tree.ranges
        cdef Range* at
        cdef int index
        for index in range(self.tree.state.hand.seats, self.tree.range_count):
            at = &ranges[index]
            if at.seat == seat:
                if at.node == RIVER_DEAL:
                    at.free = mixed(self.tree.to_river, &ranges[at.parent].free)
                else:
                    at.free = times(ranges[at.parent].free, self.tree.nodes[at.node].strategy)
                    at.free = at_least(at.free, TINY)
                at.mass, at.current = total(plus(at.fixed, at.free, 1)), False

    cdef void collect(self, int seat, uint32_t depths, float discount) noexcept:
        """Carry a seat's values up the tree, and match its regrets on the way."""
        cdef SearchNode* nodes = self.tree.nodes
        cdef SearchNode* node
        cdef Vector value
        cdef int index, child
        for index in reversed(range(self.tree.node_count)):
            node = &nodes[index]
            if node.actor == LEAF or not node.live >> seat & 1:
                node.value = self.payoff(node, node.ranges, seat)
            elif node.actor == RIVER_DEAL:
                # River buckets forget which hands dominate which. So only what the betting adds
                # is taken from them, and the pot so far is shared out by this street's buckets.
                child = node.first_child
                value = plus(nodes[child].value, self.payoff(node, nodes[child].ranges, seat), -1)
                node.value = plus(
                    mixed(self.from_river, &value), self.payoff(node, node.ranges, seat), 1
                )
            elif self.exact and node.actor == seat:
                node.value = best_value(&nodes[node.first_child], node.children)
            else:
                value = filled(0)
                for child in range(node.first_child, node.first_child + node.children):
                    if node.actor == seat:
                        value = plus(value, times(nodes[child].value, nodes[child].strategy), 1)
                    else:
                        value = plus(value, nodes[child].value, 1)
                node.value = value
                if node.actor == seat and depths >> node.depth & 1:
                    value = match_regrets(&nodes[node.first_child], node.children, value, discount)
                    self.regrets[node.depth] += total(
                        times(value, self.tree.ranges[node.ranges[seat]].free)
                    )

    cdef Vector payoff(self, SearchNode* node, int* ranges, int seat) noexcept:
        """What each of a seat's buckets wins if nobody bets again."""
        cdef float reach = 1
        cdef int other, pot
        for other in range(self.tree.state.hand.seats):
            if other != seat:
                reach *= self.tree.ranges[ranges[other]].mass
        cdef Vector value = filled(-node.paid[seat] * reach)
        for pot in range(node.pot_count if reach > TINY else 0):
            if node.eligible[pot] >> seat & 1:
                value = plus(
                    value, self.pot_share(ranges, node.eligible[pot] & ~(1 << seat)),
                    node.pots[pot] * reach,
                )
        return value

    cdef Vector pot_share(self, int* ranges, Seats rivals) noexcept:
        cdef Vector duel, duels = filled(1), odds = filled(1)
        cdef Range* rival
        cdef int seat, count = 0
        for seat in range(self.tree.state.hand.seats):
            if rivals >> seat & 1:
                rival = &self.tree.ranges[ranges[seat]]
                if not rival.current:
                    duel = scaled(plus(rival.fixed, rival.free, 1), 1 / rival.mass)
                    if rival.on_river:  # a bucket beats all below it, and ties with itself
                        rival.loses = sums_below(duel)
                    else:
                        rival.loses = mixed(self.tree.loses, &duel)
                    rival.current = True
                if rivals == 1 << seat:
                    return rival.loses
                duel = at_least(rival.loses, 1e-3)
                duels = times(duels, duel)
                odds = plus(odds, over(plus(filled(1), duel, -1), duel), 1)
                count += 1
        if not count or rival.on_river:
            return duels
        cdef float linked = LINKED[street_of(self.tree.state.hand.round)]
        return plus(over(filled(linked), odds), duels, 1 - linked)


cdef void_for_each_cpu set_up(Solver solver) noexcept:
    """Start with no regrets, and with all of a node's actions equally likely."""
    cdef SearchNode* nodes = solver.tree.nodes
    cdef int index, first, child, seat
    transpose_rows(solver.tree.to_river, solver.from_river)
    if solver.exact:
        return
    for index in range(solver.tree.node_count):
        first = nodes[index].first_child
        for child in range(first, first + nodes[index].children):
            nodes[child].regret = filled(0)
            nodes[child].strategy = filled(1.0 / nodes[index].children)
    for seat in range(solver.tree.state.hand.seats):
        if solver.tree.free_seats >> seat & 1:
            solver.spread(seat)


cdef void_for_each_cpu update(Solver solver, int seat, uint32_t depths, float discount) noexcept:
    solver.collect(seat, depths, discount)
    if not solver.exact:
        solver.spread(seat)


cdef Vector best_value(const SearchNode* children, int count) noexcept:
    cdef Vector best = children[0].value
    cdef int child
    for child in range(1, count):
        best = greater(best, children[child].value)
    return best


cdef void choose_best(SearchNode* children, int count) noexcept:
    """Play the first action of the greatest value."""
    cdef Vector best = best_value(children, count), left = filled(1)
    cdef int child, bucket
    for child in range(count):
        for bucket in range(BUCKETS):
            children[child].strategy.at[bucket] = (
                left.at[bucket] if children[child].value.at[bucket] == best.at[bucket] else 0
            )
        left = plus(left, children[child].strategy, -1)


cdef Vector match_regrets(SearchNode* children, int count, Vector value, float discount) noexcept:
    """Play each action in proportion to its regret. Returns the greatest of the new regrets."""
    cdef Vector regret, most = filled(0), whole = filled(0)
    cdef int child
    for child in range(count):
        regret = plus(children[child].value, value, -1)
        most = greater(most, regret)
        children[child].regret = at_least(plus(regret, children[child].regret, discount), TINY)
        whole = plus(whole, children[child].regret, 1)
    whole = over(filled(1), whole)
    for child in range(count):
        children[child].strategy = times(children[child].regret, whole)
    return most
