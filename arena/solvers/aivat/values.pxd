cdef enum:  # the moments that have a value
    DEALT_FIRST  # the hole cards have come, and the player acts first
    DEALT_SECOND
    FACING_BET
    STREET_OPEN
    STREET_OVER
    MOMENTS

cdef enum:
    EQUITY_KNOTS = 9
    STRENGTH_KNOTS = 5
    SHAPES = EQUITY_KNOTS + STRENGTH_KNOTS
    FEATURES = 2 * SHAPES + 2 * STRENGTH_KNOTS
    WEIGHT_COUNT = 4 * MOMENTS * FEATURES  # for each street and moment

# Where the betting stands, in big blinds.
cdef struct Betting:
    int street, moment
    double paid  # by the player
    double level  # what the player has in once any bet is called
    double behind  # what can still be bet after that

# How good the player's cards are.
cdef struct Holding:
    double edge  # against the opponent's range: twice the equity, less 1
    double by_strength[STRENGTH_KNOTS]  # against any two cards, which is how most bots judge a hand
    double shapes[SHAPES]  # by equity, and then the edge by strength

# A sum of values: a constant, and a factor for each weight.
cdef struct Terms:
    double constant
    double factors[WEIGHT_COUNT]

cdef Holding holding_of(double equity, double strength) noexcept nogil
cdef void add_holding(Holding* total, double share, const Holding* holding) noexcept nogil
cdef void add_value(
    Terms* terms, double factor, const Betting* betting, const Holding* holding
) noexcept nogil
cdef double total_of(const Terms* terms) except? -1
