"""The public betting tree that one decision is searched on.

It covers the rest of this street, then optionally one last round of betting on the river. Lines
that matter little (rare, with little at stake) are cut, as many as the node limit demands.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.math cimport INFINITY, sqrt
from libc.string cimport memcpy

from arena.cards.cpu_dispatch cimport void_for_each_cpu
from arena.cards.evaluator cimport count_bits
from arena.game cimport rules
from arena.game.replay cimport deal_on
from arena.solvers.search.action_menu cimport action_of
from arena.solvers.search.opponent_model cimport (
    ACTION_CLASSES, CALLS, FOLDS, RAISES, STYLES, OpponentModel, Questions, questions_at,
    size_class,
)
from arena.solvers.search.vectors cimport (
    BUCKETS, data_of, filled, mixed, plus, scaled, times, total, vectors_in,
)

from arena.solvers.search.turns import before_raise

cdef float FAINT = 0.01  # a style with less of a range is left out
cdef float OWN_RAISE = 0.25  # the weight of a raise by a free player
cdef float FIRST_CUTOFF = 3, LAST_CUTOFF = 1e4  # the first is for each node allowed


cdef int said(Choice choice) noexcept:
    if choice.total:
        return rules.SAY_BET
    return rules.SAY_CALL if choice.kind == CALLS else rules.SAY_FOLD


cdef void play(Hand* hand, Choice choice) noexcept:
    cdef rules.Move move
    rules.act(hand, said(choice), choice.total, &move)
    rules.run_on(hand)


cdef inline void copy_line(Line* line, const Line* source) noexcept:
    memcpy(line, source, <char*>&source.hand - <char*>source + rules.size_of(&source.hand))


cdef void note_paid(SearchNode* node, const Hand* hand) noexcept:
    """All that a seat which has folded needs to know."""
    cdef int seat
    node.live, node.pot_count = hand.live, 0
    for seat in range(hand.seats):
        node.paid[seat] = <double>hand.seat[seat].paid / hand.rules.big_blind


cdef void note_pots(SearchNode* node, const Hand* hand) noexcept:
    cdef rules.Pot pot = rules.before_pots()
    note_paid(node, hand)
    while rules.next_pot(hand, &pot):
        node.pots[node.pot_count] = <double>pot.amount / hand.rules.big_blind
        node.eligible[node.pot_count] = pot.eligible
        node.pot_count += 1


cdef Vector all_styles(const Vector* styled, int styles) noexcept:
    cdef Vector summed = filled(0)
    cdef int style
    for style in range(STYLES):
        if styles >> style & 1:
            summed = plus(summed, styled[style], 1)
    return summed


@cython.final
cdef class Tree:
    def __cinit__(self, GameState state not None, players, view, menus, shape, bint rewind):
        if not rules.awaits_action(&state.hand) or len(players) != state.hand.seats:
            raise ValueError("a search needs a decision, and an entry for each seat")
        self.state, self.hero = state, state.hand.to_act
        self.start = state.hand
        if rewind:
            if (before := before_raise(state)) is None:
                raise ValueError("the last move was no raise")
            self.start = (<GameState>before).hand
            self.first_raise = state.log.moves[state.logged - 1].total
        self.players = [tuple(player) if player else None for player in players]
        self.menus = [<ActionMenu?>menus[street] for street in range(4)]
        if None in self.menus:
            raise ValueError("a search needs a menu for each street")
        self.view = view.loses, view.to_river
        self.loses = vectors_in(self.view[0], BUCKETS)
        self.to_river = vectors_in(self.view[1], BUCKETS)
        self.shape = (<Shape*>data_of(shape, sizeof(Shape)))[0]
        cdef int room = max(1, min(self.shape.node_limits[0], 1_000_000))
        self.capacity = room + (MAX_SEATS + 4) * MAX_CHOICES
        self.nodes = <SearchNode*>PyMem_Malloc(self.capacity * sizeof(SearchNode))
        self.ranges = <Range*>PyMem_Malloc(2 * self.capacity * sizeof(Range))
        if not self.nodes or not self.ranges:
            raise MemoryError
        self.cutoff = FIRST_CUTOFF * (2 * count_bits(state.hand.live) - 3) / room
        while not self.build():
            if self.cutoff == INFINITY:
                raise RuntimeError("the smallest tree does not fit")
            self.cutoff = 2 * self.cutoff if self.cutoff < LAST_CUTOFF else INFINITY

    def __dealloc__(self):
        PyMem_Free(self.nodes)
        PyMem_Free(self.ranges)

    def __len__(self):
        return self.node_count

    cdef bint build(self) except -1:
        """Grow the whole tree at the present cutoff, and say whether it fitted."""
        cdef Line line
        cdef Range* root
        cdef int seat, style
        line.hand, line.weight, line.depth, line.on_river = self.start, 1, 0, False
        line.callers = 0
        self.node_count, self.range_count, self.node_limit = 1, line.hand.seats, self.capacity
        for seat in range(line.hand.seats):
            line.hand.hole[seat][0] = line.hand.hole[seat][1] = rules.UNKNOWN_CARD
            root = &self.ranges[seat]
            root.seat, root.node, root.on_river, root.current = seat, LEAF, False, False
            root.mass, self.nodes[0].ranges[seat] = 1, seat
            if line.hand.live >> seat & 1:
                free, styled, model = self.players[seat]
                if not isinstance(model, OpponentModel):
                    raise TypeError("expected each live seat's OpponentModel")
                line.styled[seat] = vectors_in(styled, STYLES)
                line.styles[seat] = 0
                for style in range(STYLES):
                    line.styles[seat] |= (total(line.styled[seat][style]) > 0) << style
                root.free = vectors_in(free, 1)[0]
                root.fixed = all_styles(line.styled[seat], line.styles[seat])
                root.mass = total(root.free) + total(root.fixed)
                line.free[seat] = total(root.free) / root.mass
                self.free_seats |= (line.free[seat] > 0) << seat
        return self.grow(0, &line)

    cdef int add_nodes(self, int parent, int count, int depth) noexcept:
        """The first of `count` new children, or 0 if they do not fit."""
        cdef int index, first = self.node_count
        if self.cutoff < INFINITY:
            self.node_limit = min(self.node_limit, self.shape.node_limits[depth])
        if first + count > self.node_limit:
            return 0
        self.node_count += count
        self.nodes[parent].first_child, self.nodes[parent].children = first, count
        for index in range(first, first + count):
            self.nodes[index].ranges = self.nodes[parent].ranges
        return first

    cdef int add_range(self, int parent, int node) noexcept:
        """A range that is still empty, or 0 if it does not fit."""
        if self.range_count == 2 * self.capacity:
            return 0
        cdef Range* new = &self.ranges[self.range_count]
        new.seat, new.parent, new.node = self.ranges[parent].seat, parent, node
        new.on_river, new.current = self.ranges[parent].on_river or node == RIVER_DEAL, False
        self.range_count += 1
        return self.range_count - 1

    cdef bint grow(self, int index, Line* line) except -1:
        cdef SearchNode* node = &self.nodes[index]
        cdef Hand* hand = &line.hand
        cdef Choice[MAX_CHOICES] choices
        cdef Vector[ACTION_CLASSES][STYLES] by_class
        cdef int count
        cdef bint narrows
        while rules.awaits_action(hand) and hand.live >> self.hero & 1:
            count = self.list_choices(line, choices)
            if self.first_raise and not index:
                count = 2 if rules.to_call(hand) > 0 else 1  # the fold and the call stay
                choices[count] = Choice(self.first_raise, size_class(hand, self.first_raise), 0)
                count += 1
                self.decision = count
            predict(self, node, line, choices, count, &by_class[0][0])
            if index and index != self.decision:
                count = self.prune(line, choices, count)
            elif index == self.decision:
                self.actions = [
                    action_of(self.state, said(choice), choice.total) for choice in choices[:count]
                ]
            narrows = choices[0].kind == CALLS and rules.to_call(hand)
            if count > 1 or narrows or index == self.decision:
                return self.branch(index, line, choices, count, &by_class[0][0])
            play(hand, choices[0])
        node.actor, node.children = LEAF, 0
        note_pots(node, hand)
        if (
            self.shape.river_widths[0] >= 0 and rules.cards_due(hand) and hand.live >> self.hero & 1
            and not hand.all_in >> self.hero & 1 and rules.several(hand.live & ~hand.all_in)
            and line.weight * sqrt(<double>hand.pot / self.state.hand.pot) > self.cutoff
        ):
            return self.deal_river(index, line)
        return True

    cdef int list_choices(self, Line* line, Choice* choices) noexcept:
        """The menu, in rising order. It does not keep an opponent from calling or shoving."""
        cdef Hand* hand = &line.hand
        cdef ActionMenu menu = self.menus[rules.street_of(hand.round)]
        cdef Chips[MAX_RAISES] totals
        cdef Chips most = rules.most_total(hand, hand.to_act)
        cdef bint bound = hand.to_act == self.hero
        cdef int index, count = 0, width = self.shape.widths[line.depth]
        if line.on_river:
            width = self.shape.river_widths[min(hand.raises, DEPTHS - 1)]
        if rules.to_call(hand):
            choices[0], count = Choice(0, FOLDS, 0), 1
        if menu.call_enabled or not bound:
            choices[count], count = Choice(0, CALLS, 0), count + 1
        if width >= 0 and rules.may_raise(hand):
            for index in range(menu.totals(hand, width, totals)):
                choices[count] = Choice(
                    totals[index], size_class(hand, totals[index]) if index else RAISES, 0
                )
                count += 1
            if menu.all_in or not bound:
                choices[count], count = Choice(most, size_class(hand, most), 0), count + 1
        if not count:
            choices[0], count = Choice(0, CALLS, 0), 1
        return count

    cdef int prune(self, Line* line, Choice* choices, int count) noexcept:
        """Drop the choices that matter less than the cutoff, and return how many are left."""
        cdef Hand* hand = &line.hand
        cdef double pot, worth
        cdef int index, kept = 0
        for index in range(count):
            pot = hand.pot + rules.to_call(hand)
            if choices[index].total:
                pot += 2 * (choices[index].total - hand.current_bet)
                worth = line.weight * choices[index].chance * sqrt(pot / self.state.hand.pot)
                if kept and worth <= self.cutoff:
                    choices[kept - 1].chance += choices[index].chance
                    continue
            choices[kept], kept = choices[index], kept + 1
        if kept == 2 and choices[0].kind == FOLDS and hand.to_act != self.hero:
            # Leaving out the first call would let a bluff through. A further one changes less.
            pot = <double>hand.pot / self.state.hand.pot
            worth = min(choices[0].chance, choices[1].chance)
            worth *= sqrt(pot) / 2 if rules.several(hand.live & ~hand.due) else pot
            if count_bits(hand.live) > 2 and line.weight * worth <= self.cutoff:
                # One answer stands for both. Carrying over what that rounds off gives the line
                # about as many callers as it would really have.
                line.callers += choices[1].chance / (choices[0].chance + choices[1].chance)
                if line.callers >= 0.5:
                    line.callers -= 1
                    choices[0] = Choice(0, CALLS, 1)
                return 1
        return kept

    cdef bint branch(
        self, int index, Line* line, Choice* choices, int count, Vector* by_class
    ) except -1:
        cdef SearchNode* node = &self.nodes[index]
        cdef int seat = line.hand.to_act, first = self.add_nodes(index, count, line.depth)
        cdef int child, new
        cdef float[ACTION_CLASSES] shares
        cdef Vector[STYLES] styled
        cdef Line after
        if not first:
            return False
        node.actor, node.depth = seat, line.depth
        note_paid(node, &line.hand)
        for child in range(count):
            new = self.add_range(node.ranges[seat], first + child)
            if not new:
                return False
            share_classes(choices, count, child, shares)
            follow_choice(self, new, by_class, shares, count == 1, line.styles[seat], styled)
            self.nodes[first + child].ranges[seat] = new
            copy_line(&after, line)
            after.styled[seat] = styled
            if index == self.decision:
                after.depth = 1
            elif first + child != self.decision:
                # What a raiser passed up matters only to the part of its range that is free.
                after.weight *= choices[child].chance if index else line.free[seat] / 2
                after.depth = min(max(line.depth + (choices[child].total > 0), 1), DEPTHS - 1)
            play(&after.hand, choices[child])
            if not self.grow(first + child, &after):
                return False
        return True

    cdef bint deal_river(self, int index, Line* line) except -1:
        """Check down to the river, where every range is sorted again by its final strength."""
        cdef Vector[MAX_SEATS][STYLES] styled
        cdef int seat, new, child = self.add_nodes(index, 1, line.depth)
        if not child:
            return False
        self.nodes[index].actor = RIVER_DEAL
        for seat in range(line.hand.seats):
            if line.hand.live >> seat & 1:
                new = self.add_range(self.nodes[index].ranges[seat], RIVER_DEAL)
                if not new:
                    return False
                follow_to_river(self, new, line.styled[seat], line.styles[seat], styled[seat])
                line.styled[seat] = styled[seat]
                self.nodes[child].ranges[seat] = new
        deal_on(&line.hand, &self.state.hand)
        while line.hand.round < rules.RIVER:
            play(&line.hand, Choice(0, CALLS, 0))
            deal_on(&line.hand, &self.state.hand)
        line.on_river, line.depth = True, min(line.depth + 1, DEPTHS - 1)
        return self.grow(child, line)


cdef void_for_each_cpu predict(
    Tree tree, SearchNode* node, Line* line, Choice* choices, int count, Vector* by_class
) noexcept:
    """Split the actor's fixed range by class and style, and guess each choice's chance."""
    cdef int index, style, kind, seat = line.hand.to_act
    cdef float free = line.free[seat], size, kept = 0
    cdef float whole = total(tree.ranges[node.ranges[seat]].fixed)
    cdef float[ACTION_CLASSES] chances = [0, 0, 0, 0, 0]
    cdef float[ACTION_CLASSES] shares
    cdef Vector[ACTION_CLASSES] policy
    cdef Vector held
    cdef Vector* reach = line.styled[seat]
    cdef Questions at
    _, _, seat_model = <tuple>tree.players[seat]
    cdef OpponentModel model = <OpponentModel>seat_model
    for style in range(STYLES):
        size = total(reach[style]) if line.styles[seat] >> style & 1 else 0
        if size > FAINT * whole:
            kept += size
        else:
            line.styles[seat] &= ~(1 << style)
    if kept:
        at = questions_at(&line.hand)
    for style in range(STYLES):
        if line.styles[seat] >> style & 1:
            model.policy(style, &at, &reach[style], policy)
            held = scaled(reach[style], whole / kept)
            for kind in range(ACTION_CLASSES):
                by_class[kind * STYLES + style] = times(held, policy[kind])
    for kind in range(ACTION_CLASSES if kept else 0):
        chances[kind] = total(all_styles(&by_class[kind * STYLES], line.styles[seat])) / whole
    for index in range(count):
        choices[index].chance = free * (OWN_RAISE if choices[index].total else 0.5)
        share_classes(choices, count, index, shares)
        for kind in range(ACTION_CLASSES):
            choices[index].chance += (1 - free) * chances[kind] * shares[kind]


cdef void_for_each_cpu follow_choice(
    Tree tree, int new, const Vector* by_class, const float* shares, bint is_only_choice,
    int styles, Vector* styled,
) noexcept:
    """Fill `styled` and a new range with the hands that make a choice."""
    cdef Vector part
    cdef float share
    cdef int style, kind
    for style in range(STYLES):
        if styles >> style & 1:
            part = filled(0)
            for kind in range(ACTION_CLASSES):
                if shares[kind]:
                    part = plus(part, by_class[kind * STYLES + style], shares[kind])
            styled[style] = part
    part = all_styles(styled, styles)
    if is_only_choice:  # the callers stand in for the folders too
        share = total(tree.ranges[tree.ranges[new].parent].fixed) / (total(part) + 1e-30)
        part = scaled(part, share)
        for style in range(STYLES):
            if styles >> style & 1:
                styled[style] = scaled(styled[style], share)
    start_range(&tree.ranges[new], part)


cdef void_for_each_cpu follow_to_river(
    Tree tree, int new, const Vector* before, int styles, Vector* styled
) noexcept:
    cdef int style
    for style in range(STYLES):
        if styles >> style & 1:
            styled[style] = mixed(tree.to_river, &before[style])
    start_range(&tree.ranges[new], all_styles(styled, styles))


cdef inline void start_range(Range* new, Vector fixed) noexcept:
    new.fixed, new.free, new.mass = fixed, filled(0), total(fixed)


cdef inline void share_classes(const Choice* choices, int count, int index, float* shares) noexcept:
    """One choice's share of each action class. A class goes to the largest choices not above it."""
    cdef int other, kind, own = choices[index].kind, above = ACTION_CLASSES, alike = 0
    for other in range(count):
        alike += choices[other].kind == own
        if choices[other].kind > own:
            above = min(above, choices[other].kind)
    for kind in range(ACTION_CLASSES):
        shares[kind] = <float>1 / alike if own <= kind < above else 0
