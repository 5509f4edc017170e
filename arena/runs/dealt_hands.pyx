"""Lists the hands of a schedule, each as its first state, seating, id and seed."""

from libc.stdint cimport uint64_t

from arena.cards.stream cimport Rng, child_seed, scramble, seed_bits
from arena.game.dealing cimport draw_hand
from arena.game.state cimport GameState

cpdef enum:  # coordinates under the run's seed
    TABLES, DEALS, LINE_UPS


cdef class TableDrawer:
    """`Stakes.draw` for each game of a run."""

    cdef GameState like
    cdef int fewest, most
    cdef double low, high
    cdef uint64_t seed

    def __cinit__(self, stakes, uint64_t seed):
        self.like, self.fewest, self.most = stakes._like, stakes.min_players, stakes.max_players
        self.low, self.high = stakes._stack_range
        self.seed = child_seed(seed, TABLES)

    cdef GameState draw(self, uint64_t game, uint64_t* stream):
        """`stream` is left where the draw ended."""
        cdef GameState state = GameState.__new__(GameState)
        stream[0] = scramble(child_seed(self.seed, game))
        draw_hand(
            &state.hand, &self.like.hand.rules, stream, self.fewest, self.most, self.low, self.high
        )
        return state


def in_groups(schedule, bint fresh, hand_ids):
    cdef long long size = schedule.group_size, groups = schedule.groups
    cdef long long hand_id, game, last_game = -1, last_group = -1
    cdef uint64_t stream, deal = 0, seed = seed_bits(schedule.seed)
    cdef TableDrawer tables = TableDrawer(schedule.stakes, seed)
    group_of, state, seatings, shared = schedule.group, None, None, None
    for number in hand_ids:
        hand_id = number
        if hand_id // size != last_group:
            last_group = hand_id // size
            game = last_group // groups
            if game != last_game:
                state, last_game = tables.draw(game, &stream), game
            deal = child_seed(child_seed(child_seed(seed, DEALS), game), last_group % groups)
            seatings, shared = group_of(game, last_group % groups), <object>deal
        seating = seatings[hand_id - last_group * size]
        yield state, seating, number, child_seed(deal, hand_id) if fresh else shared


def at_random(schedule, games):
    cdef uint64_t number, seed = seed_bits(schedule.seed)
    cdef TableDrawer tables = TableDrawer(schedule.stakes, seed)
    cdef Rng rng = Rng()
    cdef GameState state
    cdef int seats, agents = schedule.agents
    pick, field = rng._pick, list(range(agents))
    pools = [field * ((seats + agents - 1) // agents) for seats in range(tables.most + 1)]
    for game in games:
        number = seed_bits(game)
        state = tables.draw(number, &rng.state)
        seating = pick(pools[state.hand.seats], state.hand.seats)
        yield state, seating, game, child_seed(child_seed(seed, DEALS), number)
