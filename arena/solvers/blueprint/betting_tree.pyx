"""The public betting of the abstract game, recorded by playing every line on the real rules.

Stacks are equal, so there are no side pots, and a line's end needs only who is live and the pot.
With three or more players, lines that reach the same chips and last raiser share a node.
"""

from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.string cimport memset

from arena.cards.evaluator cimport lowest_bit
from arena.game.rules cimport (
    DEAL_PREFLOP, NOBODY, PREFLOP, SAY_ALL_IN, SAY_BET, SAY_CALL, SAY_FOLD, Chips, Hand, Move, act,
    awaits_action, cards_due, deal_board, deal_hole, may_raise, most_total, position_of, run_on,
    Rules, open_hand, plain_rules, to_call,
)

BIG_BLIND = 100


cdef void* resized(void* memory, size_t size) except NULL:
    memory = PyMem_Realloc(memory, size)
    if not memory:
        raise MemoryError
    return memory


cdef void reach_decision(Hand* hand) noexcept:
    """Deal any cards, since betting does not depend on them, up to a decision or the end."""
    run_on(hand)
    while cards_due(hand):
        if hand.round == DEAL_PREFLOP:
            deal_hole(hand, 5 + 2 * lowest_bit(hand.due), 6 + 2 * lowest_bit(hand.due))
        else:
            deal_board(hand, hand.board_size)
        run_on(hand)


cdef Node describe(const Hand* hand) noexcept:
    cdef Node node
    cdef int seat = hand.to_act
    memset(&node, 0, sizeof(node))
    node.live, node.seat = hand.live, seat
    if awaits_action(hand):
        node.stack, node.pot, node.owed = hand.seat[seat].stack, hand.pot, to_call(hand)
        node.street, node.position = (hand.round - PREFLOP) // 2, position_of(hand, seat)
    else:
        seat = lowest_bit(hand.live)
        node.stack = hand.seat[seat].stack - hand.seat[seat].won
        for seat in range(hand.seats):
            node.pot += hand.seat[seat].won
    return node


cdef bytes situation(const Hand* hand, const Node* node, int raiser):
    """What lines must agree on to share a node."""
    cdef int32_t[8 + MAX_PLAYERS] key
    cdef int seat, size = 4
    key[:4] = [node.live, node.seat, node.pot, node.stack]
    if node.seat != NOBODY:
        key[4:8] = [hand.round << 8 | hand.raises, hand.due, hand.min_raise, raiser]
        size = 8 + hand.seats
        for seat in range(hand.seats):
            key[8 + seat] = hand.seat[seat].stack if hand.live >> seat & 1 else 0
    return (<char*>key)[: size * sizeof(int32_t)]


cdef int grow(BettingTree tree, Hand* hand, int raiser) except -1:
    """Add the node that `hand` has reached, and all below it. Returns its index."""
    reach_decision(hand)
    cdef Node node = describe(hand)
    cdef int index = tree.node_count, action, child
    cdef Hand after
    cdef Move move
    if tree.players > 2 or node.seat == NOBODY:
        index = tree.merged.setdefault(situation(hand, &node, raiser), index)
        if index != tree.node_count:
            return index
    if index == tree.limit:
        raise OverflowError("the betting tree is too large")
    menu = [] if node.seat == NOBODY else list_actions(tree, hand, &node)
    node.first, node.actions = tree.edge_count, len(menu)
    if index == tree.node_room:
        tree.node_room = 2 * index + 64
        tree.nodes = <Node*>resized(tree.nodes, tree.node_room * sizeof(Node))
    if node.first + node.actions > tree.edge_room:
        tree.edge_room = 2 * node.first + 64
        tree.children = <int32_t*>resized(tree.children, tree.edge_room * sizeof(int32_t))
        tree.added = <int32_t*>resized(tree.added, tree.edge_room * sizeof(int32_t))
    tree.nodes[index] = node
    tree.node_count += 1
    tree.edge_count += node.actions
    for action in range(node.actions):
        after = hand[0]
        act(&after, menu[action][0], menu[action][1], &move)
        child = grow(tree, &after, node.seat if move.added > node.owed else raiser)
        tree.children[node.first + action] = child
        tree.added[node.first + action] = move.added
    return index


cdef list list_actions(BettingTree tree, const Hand* hand, const Node* node):
    menu = [(SAY_FOLD, 0)] if node.owed else []
    if tree.limps or node.street or hand.raises or not node.owed or not may_raise(hand):
        menu.append((SAY_CALL, 0))
    if may_raise(hand):
        spot = node.street, node.pot, node.owed, hand.current_bet, hand.min_raise
        if spot not in tree.menus:
            tree.menus[spot] = tree.raise_totals(*spot)
        for total in tree.menus[spot]:
            if total < most_total(hand, node.seat):
                menu.append((SAY_BET, total))
        menu.append((SAY_ALL_IN, 0))
    if len(menu) > MAX_ACTIONS:
        raise ValueError("too many bet sizes")
    return menu


cdef class BettingTree:
    def __cinit__(self, int players, int stack, int max_raises, bint limps, raise_totals, limit):
        cdef Hand hand
        cdef Chips[MAX_PLAYERS] stacks = [stack] * 6
        if not (2 <= players <= MAX_PLAYERS and BIG_BLIND < stack <= 10**7 and 0 < max_raises < 99):
            raise ValueError("no such game")
        self.players, self.limps, self.raise_totals = players, limps, raise_totals
        self.limit, self.merged, self.menus = min(limit, 10**8), {}, {}
        cdef Rules table = plain_rules(BIG_BLIND // 2, BIG_BLIND, max_raises)
        open_hand(&hand, &table, players, 0, stacks)
        grow(self, &hand, NOBODY)
        self.merged = self.menus = None

    def __dealloc__(self):
        PyMem_Free(self.nodes)
        PyMem_Free(self.children)
        PyMem_Free(self.added)

    def node(self, int index):
        """(street, position, pot, owed, children, chips added by each action)"""
        if not 0 <= index < self.node_count:
            raise IndexError(index)
        cdef Node* node = &self.nodes[index]
        children = [child for child in self.children[node.first : node.first + node.actions]]
        added = [chips for chips in self.added[node.first : node.first + node.actions]]
        return node.street, node.position, node.pot, node.owed, children, added

    def shapes(self):
        """Two bytes for each node: its street and its number of actions."""
        cdef bytearray shapes = bytearray(2 * self.node_count)
        cdef int index
        for index in range(self.node_count):
            shapes[2 * index] = self.nodes[index].street
            shapes[2 * index + 1] = self.nodes[index].actions
        return shapes
