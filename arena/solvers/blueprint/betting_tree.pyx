"""The public betting of the abstract game, recorded by playing every line on the real rules.

Stacks are equal, so there are no side pots, and a line's end needs only who is live and the pot.
"""

from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.string cimport memset

from arena.cards.evaluator cimport lowest_bit
from arena.game.bet_menu cimport MAX_SIZES, BetMenu, rising_totals
from arena.game.rules cimport (
    DEAL_PREFLOP, NOBODY, SAY_ALL_IN, SAY_BET, SAY_CALL, SAY_FOLD, Chips, Hand, Move, Rules, act,
    awaits_action, cards_due, copy_hand, deal_board, deal_hole, may_raise, open_hand, plain_rules,
    position_of, run_on, street_of, to_call,
)
from arena.solvers.blueprint.history cimport no_history, note_move

from collections import namedtuple

BIG_BLIND = 100

NodeFacts = namedtuple("NodeFacts", "street position pot owed children added", module=__name__)

cdef double DISTINCT = 1.1  # a raise must exceed the next smaller one by this factor to get a node


cdef void* resized(void* memory, size_t size) except NULL:
    memory = PyMem_Realloc(memory, size)
    if not memory:
        raise MemoryError
    return memory


cdef Rules table_rules(int max_raises) noexcept:
    return plain_rules(BIG_BLIND // 2, BIG_BLIND, max_raises)


cdef void reach_decision(Hand* hand) noexcept:
    """Deal any cards, since betting does not depend on them, up to a decision or the end."""
    cdef int first_card
    run_on(hand)
    while cards_due(hand):
        if hand.round == DEAL_PREFLOP:
            first_card = 5 + 2 * lowest_bit(hand.due)  # the board takes the cards 0 to 4
            deal_hole(hand, first_card, first_card + 1)
        else:
            deal_board(hand, hand.board_size)
        run_on(hand)


cdef BettingNode describe(const Hand* hand, int street) noexcept:
    cdef BettingNode node
    cdef int seat = hand.to_act
    memset(&node, 0, sizeof(node))
    node.live, node.seat, node.street = hand.live, seat, street
    if awaits_action(hand):
        node.stack, node.pot, node.owed = hand.seat[seat].stack, hand.pot, to_call(hand)
        node.street, node.position = street_of(hand.round), position_of(hand, seat)
    else:
        seat = lowest_bit(hand.live)
        node.stack = hand.seat[seat].stack - hand.seat[seat].won
        for seat in range(hand.seats):
            node.pot += hand.seat[seat].won
    return node


cdef bytes chips_key(const Hand* hand, const BettingNode* node, int raiser):
    """The chips and turns of a node, and the last raiser."""
    cdef int32_t[8 + MAX_PLAYERS] key
    cdef int seat, size = 4
    key[:4] = [node.live, node.seat, node.pot, node.stack]
    if node.seat != NOBODY:
        key[4:8] = [hand.round << 8 | hand.raises, hand.due, hand.min_raise, raiser]
        size = 8 + hand.seats
        for seat in range(hand.seats):
            key[8 + seat] = hand.seat[seat].stack if hand.live >> seat & 1 else 0
    return (<char*>key)[: size * sizeof(int32_t)]


cdef class BettingTree:
    """A subclass says which actions are on offer, and which lines share a node."""

    cdef int build(self, int players, int stack, const Rules* rules, limit) except -1:
        """Add the game with this stack, and return its root."""
        cdef Hand hand
        cdef History history = no_history()
        cdef Chips[MAX_PLAYERS] stacks = [stack] * 6
        cdef bint is_capped = 0 < rules.max_raises < 99
        if not (2 <= players <= MAX_PLAYERS and BIG_BLIND < stack <= 10**7 and is_capped):
            raise ValueError("no such game")
        self.players, self.limit, self.merged = players, min(limit, 10**8), {}
        open_hand(&hand, rules, players, 0, stacks)
        root = self.grow(&hand, &history, 0)
        self.merged = None
        return root

    cdef int grow(self, Hand* hand, const History* history, int street) except -1:
        """Add the node that `hand` has reached, and all below it. Returns its index."""
        reach_decision(hand)
        cdef BettingNode node = describe(hand, street)
        cdef int index = self.node_count, action, child
        cdef Hand after
        cdef History longer
        cdef Move move
        key = self.merge_key(hand, history, &node)
        if key is not None:
            index = self.merged.setdefault(key, index)
            if index != self.node_count:
                return index
        if index == self.limit:
            raise OverflowError("the betting tree is too large")
        menu = [] if node.seat == NOBODY else self.list_actions(hand, history, &node)
        if len(menu) > MAX_ACTIONS:
            raise ValueError("too many bet sizes")
        node.first, node.actions = self.edge_count, len(menu)
        if index == self.node_room:
            self.node_room = 2 * index + 64
            self.nodes = <BettingNode*>resized(self.nodes, self.node_room * sizeof(BettingNode))
        if node.first + node.actions > self.edge_room:
            self.edge_room = 2 * node.first + 64
            self.children = <int32_t*>resized(self.children, self.edge_room * sizeof(int32_t))
            self.added = <int32_t*>resized(self.added, self.edge_room * sizeof(int32_t))
        self.nodes[index] = node
        self.node_count += 1
        self.edge_count += node.actions
        for action in range(node.actions):
            copy_hand(&after, hand)
            longer = history[0]
            said, total = menu[action]
            act(&after, said, total, &move)
            note_move(&longer, &move)
            child = self.grow(&after, &longer, node.street)
            self.children[node.first + action] = child
            self.added[node.first + action] = move.added
        return index

    cdef bytes merge_key(self, const Hand* hand, const History* history, const BettingNode* node):
        """What lines must agree on to share a node, or None for a node of its own."""
        raise NotImplementedError

    cdef list list_actions(self, const Hand* hand, const History* history, BettingNode* node):
        """Each action as (what is said, total)."""
        raise NotImplementedError

    def __dealloc__(self):
        PyMem_Free(self.nodes)
        PyMem_Free(self.children)
        PyMem_Free(self.added)

    def node(self, int index):
        """The `NodeFacts` of a node. `added` has the chips that each action puts in."""
        if not 0 <= index < self.node_count:
            raise IndexError(index)
        cdef BettingNode* node = &self.nodes[index]
        children = [child for child in self.children[node.first : node.first + node.actions]]
        added = [chips for chips in self.added[node.first : node.first + node.actions]]
        return NodeFacts(node.street, node.position, node.pot, node.owed, children, added)

    def shapes(self):
        """Two bytes for each node: its street and its number of actions, or zeros at an end."""
        cdef bytearray shapes = bytearray(2 * self.node_count)
        cdef int index
        for index in range(self.node_count):
            if self.nodes[index].actions:
                shapes[2 * index] = self.nodes[index].street
                shapes[2 * index + 1] = self.nodes[index].actions
        return shapes


cdef class MenuTree(BettingTree):
    """Every line of a bet menu: the tree of abstraction 1.

    With three or more players, lines that reach the same chips and last raiser share a node.
    """

    cdef BetMenu sizes
    cdef bint limps

    def __cinit__(self, players, stack, max_raises, BetMenu sizes not None, limps, limit):
        cdef Rules rules = table_rules(max_raises)
        self.sizes, self.limps = sizes, limps
        self.roots = [self.build(players, stack, &rules, limit)]

    cdef bytes merge_key(self, const Hand* hand, const History* history, const BettingNode* node):
        if self.players == 2 and node.seat != NOBODY:
            return None
        return chips_key(hand, node, history.last_raiser)

    cdef list list_actions(self, const Hand* hand, const History* history, BettingNode* node):
        cdef Chips[MAX_SIZES] totals
        cdef Chips total, kept = 0
        cdef int count = rising_totals(&self.sizes.menu, hand, True, totals)
        menu = [(SAY_FOLD, 0)] if node.owed else []
        if self.limps or node.street or hand.raises or not node.owed or not may_raise(hand):
            menu.append((SAY_CALL, 0))
        for total in totals[:count]:
            if total - hand.current_bet >= kept * DISTINCT:
                kept = total - hand.current_bet
                menu.append((SAY_BET, total))
        if may_raise(hand):
            menu.append((SAY_ALL_IN, 0))
        return menu
