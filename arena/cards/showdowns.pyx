# cython: boundscheck=False, wraparound=False
"""The inner loops of equity: deal every showdown, or a sample of them, and count who wins."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from arena.cards.evaluator cimport CardSet, count_bits, joined, no_cards, strength, tables
from arena.cards.shuffles cimport (
    BATCH, Deck, card_set, deal_cards, dealt_card, fill_deck, seed_deck, shuffle
)
from arena.cards.sizes cimport COMBO_COUNT, MAX_SEATS
from arena.cards.stream cimport next_below, next_unit, scramble, seed_bits

from arena.errors import InputError

cdef enum:
    MAX_DEAD_ENDS = 1_000_000
    RANKS = 13
    SUIT_COUNTERS = 0xFFFF  # of a CardSet's key


@cython.final
cdef class Holdings:
    """The distinct pairs of hole cards that one player may have, and their positive weights."""

    cdef CardSet[COMBO_COUNT] combo
    cdef double[COMBO_COUNT] weight, running_weight
    cdef bint weighted
    cdef readonly int size

    def __cinit__(self, combos, weights=None):
        for combo in combos:
            if len(combo) != 2 or self.size == COMBO_COUNT:
                raise InputError("a range holds at most 1,326 hands of two cards each")
            self.combo[self.size] = card_set(combo)
            self.size += 1
        weights = [1] * self.size if weights is None else list(weights)
        if len(weights) != self.size or not all([weight > 0 for weight in weights]):
            raise InputError("every hand of a range needs a weight above 0")
        heaviest, total = max(weights, default=1), 0
        for index, weight in enumerate(weights):
            total += weight / heaviest
            self.weight[index], self.running_weight[index] = weight / heaviest, total
            self.weighted |= weight != heaviest

    def count_beside(self, cards):
        """How many of the hands share no card with `cards`."""
        cdef uint64_t gone = card_set(cards).bits
        cdef int index, count = 0
        for index in range(self.size):
            count += not self.combo[index].bits & gone
        return count


cdef int draw_by_weight(uint64_t* state, const double* running_weight, int count) noexcept:
    cdef double point = next_unit(state) * running_weight[count - 1]
    cdef int half, first = 0
    while count > 1:
        half = count // 2
        first += half * (running_weight[first + half - 1] <= point)
        count -= half
    return first


cdef inline CardSet without_suits(CardSet cards) noexcept:
    return CardSet(cards.key & ~<uint64_t>SUIT_COUNTERS, 0)


@cython.final
cdef class Showdowns:
    """A tally of showdowns between some players' holdings on a board that may be incomplete."""

    cdef tuple holdings  # keeps `combos` alive
    cdef CardSet* combos[MAX_SEATS]
    cdef double* combo_weights[MAX_SEATS]
    cdef double* running_weights[MAX_SEATS]  # NULL where all weights are equal
    cdef int[MAX_SEATS] sizes
    cdef bint[MAX_SEATS] is_range  # neither one known hand, nor any two cards from the deck
    cdef CardSet hands[MAX_SEATS][BATCH]
    cdef double[BATCH] weights
    cdef CardSet board
    cdef int players, missing
    cdef bint crowded  # the ranges overlap so much that blind draws nearly always clash
    cdef double* by_winners  # the weight of the deals that each set of players won
    cdef double squared_weights
    cdef readonly long long deals

    def __cinit__(self, holdings, board):
        self.holdings = tuple(holdings)
        self.players = len(self.holdings)
        self.board = card_set(board)
        self.missing = 5 - count_bits(self.board.bits)
        if not 2 <= self.players <= MAX_SEATS or self.missing < 0:
            raise InputError(f"a showdown has 2 to {MAX_SEATS} hands and up to five board cards")
        for player, held in enumerate(self.holdings):
            if not isinstance(held, Holdings) or not held.size:
                raise InputError("every player needs a hand")
            self.combos[player] = (<Holdings>held).combo
            self.combo_weights[player] = (<Holdings>held).weight
            self.sizes[player] = held.size
            self.is_range[player] = 1 < held.size < COMBO_COUNT
            if (<Holdings>held).weighted:
                self.running_weights[player] = (<Holdings>held).running_weight
                self.is_range[player] = True
        self.by_winners = <double*>calloc(1 << self.players, sizeof(double))
        if self.by_winners == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.by_winners)

    cdef void score(self, CardSet shared, CardSet* boards, int count, int stride) noexcept:
        """Count deals whose boards are `shared` plus `boards`. A stride of 0 repeats the hands."""
        cdef int[BATCH] best, winners
        cdef int player, deal, value
        cdef CardSet* hands = self.hands[0]
        for deal in range(count):
            best[deal] = strength(joined(joined(shared, boards[deal]), hands[deal * stride]))
            winners[deal] = 1
        for player in range(1, self.players):
            hands = self.hands[player]
            for deal in range(count):
                value = strength(joined(joined(shared, boards[deal]), hands[deal * stride]))
                winners[deal] = winners[deal] & -(value <= best[deal]) | (
                    (value >= best[deal]) << player
                )
                best[deal] = max(best[deal], value)
        for deal in range(count):
            self.by_winners[winners[deal]] += self.weights[deal * stride]
        self.deals += count

    cdef void each_board(self, CardSet board, CardSet* cards, int count, int missing) noexcept:
        """Complete `board` in every way from the first `count` cards."""
        cdef int index
        if missing == 1:
            self.score(board, cards, count, 0)
        else:
            for index in range(missing - 1, count):
                self.each_board(joined(board, cards[index]), cards, index, missing - 1)

    cdef void score_alike(self, CardSet board, long long ways) noexcept:
        """Count `ways` boards with this one's result. A negative number takes them back."""
        self.weights[0] = ways
        self.score(no_cards(), &board, 1, 0)
        self.deals += ways - 1

    cdef void each_by_rank(
        self, CardSet board, const int* left, int first, int missing, long long ways
    ) noexcept:
        """Complete `board` with cards whose suits do not matter; `left` has their number by rank.

        If `board` has suits, its result replaces the one that was counted without them.
        """
        cdef int rank, taken
        cdef long long choices
        cdef CardSet fuller
        if not missing:
            self.score_alike(board, ways)
            if board.bits:
                self.score_alike(without_suits(board), -ways)
            return
        for rank in range(first, RANKS):
            fuller, choices = board, 1
            for taken in range(1, min(missing, left[rank]) + 1):
                fuller = joined(fuller, without_suits(tables.card[4 * rank]))
                choices = choices * (left[rank] - taken + 1) // taken
                self.each_by_rank(fuller, left, rank + 1, missing - taken, ways * choices)

    cdef void each_flush_board(
        self, CardSet board, CardSet* suited, int count, int least, const int* others
    ) noexcept:
        """The boards with at least `least` cards of one suit. `others` has the rest by rank."""
        cdef int index, size = count_bits(board.bits)
        if size >= least:
            self.each_by_rank(board, others, 0, 5 - size, 1)
        for index in range(count if size < 5 else 0):
            self.each_flush_board(joined(board, suited[index]), suited, index, least, others)

    cdef void each_whole_board(self, uint64_t held) noexcept:
        """`each_board` before the flop: go by ranks alone, and then redo the boards of a flush."""
        cdef int[RANKS] left, others
        cdef CardSet[RANKS] suited
        cdef int rank, suit, player, count, most_held
        cdef uint64_t whole_suit
        for rank in range(RANKS):
            left[rank] = 0
            for suit in range(4):
                left[rank] += not tables.card[4 * rank + suit].bits & held
        self.each_by_rank(no_cards(), left, 0, 5, 1)
        for suit in range(4):
            count = most_held = whole_suit = 0
            for rank in range(RANKS):
                whole_suit |= tables.card[4 * rank + suit].bits
                others[rank] = left[rank]
                if not tables.card[4 * rank + suit].bits & held:
                    suited[count] = tables.card[4 * rank + suit]
                    count += 1
                    others[rank] -= 1
            for player in range(self.players):
                most_held = max(most_held, count_bits(self.hands[player][0].bits & whole_suit))
            self.each_flush_board(no_cards(), suited, count, 5 - most_held, others)

    cdef int each_hand(self, int player, uint64_t held, double weight) except -1:
        cdef Deck deck
        cdef int index
        self.weights[0] = weight
        if player < self.players:
            PyErr_CheckSignals()
            for index in range(self.sizes[player]):
                self.hands[player][0] = self.combos[player][index]
                if not self.hands[player][0].bits & held:
                    self.each_hand(
                        player + 1,
                        held | self.hands[player][0].bits,
                        weight * self.combo_weights[player][index],
                    )
        elif self.missing == 5 and weight == 1:  # whole numbers, so taking back is exact
            PyErr_CheckSignals()
            self.each_whole_board(held)
        elif self.missing:
            PyErr_CheckSignals()
            fill_deck(&deck, held)
            self.each_board(self.board, deck.card, deck.size, self.missing)
        else:
            self.score(no_cards(), &self.board, 1, 0)
        return 0

    def enumerate(self):
        """Count every deal once."""
        self.each_hand(0, self.board.bits, 1)

    cdef inline double draw_blindly(self, int deal, uint64_t* state, uint64_t* held) noexcept:
        """Draw from each range. A clash voids the whole deal: a redraw would favour early seats."""
        cdef int player, index
        for player in range(self.players):
            if self.is_range[player]:
                if self.running_weights[player] == NULL:
                    index = next_below(state, self.sizes[player])
                else:
                    index = draw_by_weight(state, self.running_weights[player], self.sizes[player])
                hand = self.combos[player][index]
                if hand.bits & held[0]:
                    return 0
                self.hands[player][deal] = hand
                held[0] |= hand.bits
        return 1

    cdef double draw_carefully(self, int deal, uint64_t* state, uint64_t* held) noexcept:
        """Draw among the hands still free, and return the weight that undoes the bias of that."""
        cdef int[COMBO_COUNT] unblocked
        cdef double[COMBO_COUNT] running_weight
        cdef int player, index, count
        cdef double total, weight = 1
        for player in range(self.players):
            if self.is_range[player]:
                count = 0
                for index in range(self.sizes[player]):
                    unblocked[count] = index
                    count += not self.combos[player][index].bits & held[0]
                if count == 0:
                    return 0
                if self.running_weights[player] == NULL:
                    index, total = next_below(state, count), count
                else:
                    total = 0
                    for index in range(count):
                        total += self.combo_weights[player][unblocked[index]]
                        running_weight[index] = total
                    index = draw_by_weight(state, running_weight, count)
                self.hands[player][deal] = self.combos[player][unblocked[index]]
                held[0] |= self.hands[player][deal].bits
                weight *= total
        return weight

    cdef bint draw_ranges(self, Deck* deck, int needed, uint64_t* state, uint64_t known) noexcept:
        """Deal from the ranges for a batch. Spares stand in for `needed` cards that those hold."""
        cdef int deal, card, spare, failures
        cdef uint64_t held
        cdef double weight
        for deal in range(BATCH):
            weight = failures = 0
            while weight == 0:
                held = known
                if self.crowded:
                    weight = self.draw_carefully(deal, state, &held)
                else:
                    weight = self.draw_blindly(deal, state, &held)
                failures += 1
                if failures == MAX_DEAD_ENDS:
                    return False
            self.weights[deal] = weight
            spare = needed
            for card in range(needed):
                while dealt_card(deck, card, deal).bits & held:
                    deck.order[card][deal] = deck.order[spare][deal]
                    spare += 1
        return True

    def sample(self, long long trials, seed):
        """Count `trials` random deals. Return False if no way to deal the ranges was found."""
        cdef uint64_t state = scramble(seed_bits(seed)), known = self.board.bits, held
        cdef int player, deal, card, fits = 0, ranges = 0, cards = self.missing
        cdef double squares = 0
        cdef CardSet[BATCH] boards
        cdef Deck deck
        for player in range(self.players):
            if self.sizes[player] > 1:
                cards += 2  # to deal to a random hand, or as spares for those that a range holds
                ranges += self.is_range[player]
            elif self.combos[player][0].bits & known:
                return False
            else:
                known |= self.combos[player][0].bits
                for deal in range(BATCH):
                    self.hands[player][deal] = self.combos[player][0]
        for deal in range(BATCH):
            held = known
            fits += self.draw_blindly(deal, &state, &held) > 0
            self.weights[deal] = 1
        self.crowded = fits < 3
        fill_deck(&deck, known)
        seed_deck(&deck, &state)
        while trials > 0:
            PyErr_CheckSignals()
            shuffle(&deck, cards)
            if ranges and not self.draw_ranges(&deck, cards - 2 * ranges, &state, known):
                return False
            deal_cards(&deck, 0, self.missing, boards)
            card = self.missing
            for player in range(self.players):
                if self.sizes[player] == COMBO_COUNT and not self.is_range[player]:
                    deal_cards(&deck, card, 2, self.hands[player])
                    card += 2
            self.score(self.board, boards, min(BATCH, trials), 1)
            for deal in range(min(BATCH, trials)):
                squares += self.weights[deal] * self.weights[deal]
            trials -= BATCH
        self.squared_weights += squares
        return True

    def totals(self):
        """The weight of all deals, its sum of squares, and each player's share, wins and ties."""
        cdef double[MAX_SEATS] shares, wins, ties
        cdef double weight, total = 0
        cdef int player, winners
        for player in range(self.players):
            shares[player] = ties[player] = 0
            wins[player] = self.by_winners[1 << player]
        for winners in range(1, 1 << self.players):
            weight = self.by_winners[winners]
            total += weight
            for player in range(self.players if weight else 0):
                if winners >> player & 1:
                    shares[player] += weight / count_bits(winners)
                    ties[player] += weight if winners != 1 << player else 0
        return total, self.squared_weights, [
            (shares[player], wins[player], ties[player]) for player in range(self.players)
        ]
