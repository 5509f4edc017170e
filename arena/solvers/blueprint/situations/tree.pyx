"""The tree of abstraction 2. All nodes with the same features share one strategy."""

import numpy as np

from arena.game.bet_menu cimport size_total
from arena.game.rules cimport (
    NOBODY, SAY_ALL_IN, SAY_BET, SAY_CALL, SAY_FOLD, Chips, Hand, most_total,
)
from arena.solvers.blueprint.betting_tree cimport BettingTree, Node, chips_key
from arena.solvers.blueprint.situations.reading cimport FEATURES, History, Situation, situation_of

from arena.game.bet_sizes import Basis
from arena.solvers.blueprint.situations.features import Features
from arena.solvers.blueprint.situations.lines import MAX_RAISES, options

cdef int POT = Basis.POT


cdef class SituationTree(BettingTree):
    """`situations` has (features, price, may call, raise sizes) for each node's `situation`.

    Sizes are in percent of the pot, all-in last. They and the price are those of the first node
    that met the situation.
    """

    cdef readonly list situations
    cdef dict numbers

    def __cinit__(self, players, stacks, limit):
        self.situations, self.numbers = [], {}
        roots = {
            stack: self.build(players, stack, MAX_RAISES, limit) for stack in dict.fromkeys(stacks)
        }
        self.roots = [roots[stack] for stack in stacks]

    def situation_shapes(self):
        """The street of each situation, and its number of actions."""
        return np.array(
            [(at.street, at.owes + calls + len(sizes)) for at, _, calls, sizes in self.situations]
        ).T

    cdef bytes merge_key(self, const Hand* hand, const History* history, const Node* node):
        cdef History kept = history[0]
        if node.seat == NOBODY:
            return chips_key(hand, node, NOBODY) + (b"later" if node.street else b"")
        kept.called = 0 if node.street else kept.called & hand.live
        kept.raised = 0 if node.street else kept.raised & hand.live
        kept.last_raiser = NOBODY
        if node.street:
            kept.raisers[3] = NOBODY
        return chips_key(hand, node, NOBODY) + (<char*>&kept)[:sizeof(History) - 1]

    cdef list list_actions(self, const Hand* hand, const History* history, Node* node):
        cdef Situation at = situation_of(hand, history)
        cdef Chips least = hand.current_bet + hand.min_raise, most = most_total(hand, node.seat)
        cdef bytes key = (<char*>at.features)[:FEATURES]
        node.situation = self.numbers.setdefault(key, len(self.situations))
        if node.situation == len(self.situations):
            features = Features(*key)
            calls, sizes = options(features, self.players, at.room)
            sizes = [*sizes, at.room] if at.room else []
            self.situations.append((features, at.price, calls, sizes))
        _, _, calls, sizes = self.situations[node.situation]
        menu = [(SAY_FOLD, 0)] * (node.owed > 0) + [(SAY_CALL, 0)] * calls
        for size in sizes[:-1]:
            menu.append((SAY_BET, min(max(size_total(hand, POT, size), least), most)))
        return menu + [(SAY_ALL_IN, 0)] * bool(sizes)
