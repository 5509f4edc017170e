"""The tree of abstractions 2 and 3. All nodes with the same features share one strategy."""

import numpy as np

from arena.game.bet_menu cimport size_total
from arena.game.rules cimport (
    NOBODY, SAY_ALL_IN, SAY_BET, SAY_CALL, SAY_FOLD, Chips, Hand, Rules, most_total,
)
from arena.solvers.blueprint.betting_tree cimport BettingTree, BettingNode, chips_key, table_rules
from arena.solvers.blueprint.history cimport History, history_key
from arena.solvers.blueprint.situations.reading cimport (
    FEATURES, Situation, last_blind, situation_of,
)

from arena.game.bet_sizes import Basis
from arena.solvers.blueprint.betting_tree import BIG_BLIND
from arena.solvers.blueprint.settings import SITUATION_MAX_RAISES
from arena.solvers.blueprint.situations.features import Features, TreeSituation
from arena.solvers.blueprint.situations.lines import opening_sizes, options

cdef int POT = Basis.POT

cdef enum:
    RIVER = 3


cdef class SituationTree(BettingTree):
    """`situations` has a `TreeSituation` for each value of a node's `situation`."""

    cdef readonly list situations
    cdef dict numbers
    cdef int abstraction

    def __cinit__(self, players, tables, abstraction, limit):
        cdef Rules rules = table_rules(SITUATION_MAX_RAISES)
        self.situations, self.numbers, self.abstraction = [], {}, abstraction
        roots = {}
        for table in dict.fromkeys(tables):
            rules.ante = round(table.antes * BIG_BLIND / players)  # so that stacks stay equal
            rules.straddle = round(table.straddle * BIG_BLIND)
            roots[table] = self.build(players, round(table.stack * BIG_BLIND), &rules, limit)
        self.roots = [roots[table] for table in tables]

    def situation_shapes(self):
        """The street of each situation, and its number of actions."""
        return np.array([(each.features.street, each.actions) for each in self.situations]).T

    cdef bytes merge_key(self, const Hand* hand, const History* history, const BettingNode* node):
        cdef History kept = history[0]
        if node.seat == NOBODY:
            return chips_key(hand, node, NOBODY) + (b"later" if node.street else b"")
        kept.last_raiser = NOBODY
        if node.street:
            kept.called = kept.raised = 0
            kept.raisers[<int>RIVER] = NOBODY  # no later street reads it
        else:
            kept.called &= hand.live
            kept.raised &= hand.live
        return chips_key(hand, node, NOBODY) + history_key(&kept)

    cdef list list_actions(self, const Hand* hand, const History* history, BettingNode* node):
        cdef Situation at = situation_of(hand, history, self.abstraction)
        cdef Chips least = hand.current_bet + hand.min_raise, most = most_total(hand, node.seat)
        cdef bytes key = (<char*>at.features)[:FEATURES]
        node.situation = self.numbers.setdefault(key, len(self.situations))
        if node.situation == len(self.situations):
            features = Features(*key)
            openings = None
            if self.abstraction > 2:
                openings = opening_sizes(<double>(hand.pot + node.owed) / last_blind(hand))
            may_call, sizes = options(features, self.players, at.room, openings)
            sizes = [*sizes, at.room] if at.room else []
            self.situations.append(TreeSituation(features, at.price, may_call, sizes))
        situation = self.situations[node.situation]
        menu = []
        if node.owed:
            menu.append((SAY_FOLD, 0))
        if situation.may_call:
            menu.append((SAY_CALL, 0))
        for size in situation.sizes[:-1]:
            menu.append((SAY_BET, min(max(size_total(hand, POT, size), least), most)))
        if situation.sizes:
            menu.append((SAY_ALL_IN, 0))
        return menu
