"""A change in a poker player's words: the spot, what the bot does there, and what is better."""

from collections.abc import Sequence

from arena.cards.ranges import CLASSES
from arena.game.records import STREET_NAMES, Kind, Move
from arena.runs.leaks.changes import ANY_RAISE, SITUATION_OF, Change, Span, Spans
from arena.runs.leaks.decisions import (
    CLASS_STRENGTHS,
    FACED_BET_LIMITS,
    MULTIPLE_LIMITS,
    POT_SHARE_LIMITS,
    TOP_HANDS,
    Did,
    Faced,
    Holding,
    Place,
)

ALWAYS = 0.9  # a habit is stated without its frequency from here on

_FACED = {
    Faced.FIRST_IN: "first in",
    Faced.LIMP: "after a limp",
    Faced.OPTION: "after a limp",
    Faced.OPEN_RAISE: "a raise",
    Faced.RERAISE: "a re-raise",
    Faced.PREFLOP_ALL_IN: "an all-in",
    Faced.FIRST_TO_ACT: "first to act",
    Faced.CHECK: "checked to",
    Faced.RAISE: "a raise",
    Faced.ALL_IN: "an all-in",
}
_FACED_SPANS = {
    Span(Faced.FIRST_IN, Faced.LIMP): "in an unraised pot",
    Span(Faced.OPEN_RAISE, Faced.PREFLOP_ALL_IN): "facing any raise",
    Span(Faced.FIRST_TO_ACT, Faced.CHECK): "with no bet to face",
    Span(Faced.SMALL_BET, Faced.ALL_IN): "facing any bet or raise",
}
_SEATS = (
    "early position",
    "middle position",
    "the cutoff",
    "the button",
    "the small blind",
    "the big blind",
)
_HOLDINGS = (
    "less than ace high",
    "ace high",
    "a draw",
    "a low pair",
    "second pair",
    "top pair",
    "two pair or trips",
    "a straight or better",
)
_AT_LEAST = {
    Holding.NOTHING: "any hand",
    Holding.ACE_HIGH: "ace high, a draw or better",
    Holding.DRAW: "a draw, a pair or better",
    Holding.LOW_PAIR: "a pair or better",
    Holding.SECOND_PAIR: "second pair or better",
    Holding.TOP_PAIR: "top pair or better",
    Holding.TWO_PAIR_OR_TRIPS: "two pair or better",
    Holding.STRAIGHT_OR_BETTER: "a straight or better",
}
_AT_MOST = {
    Holding.NOTHING: "no pair, no draw and no ace",
    Holding.ACE_HIGH: "no pair and no draw",
    Holding.DRAW: "no pair",
    Holding.LOW_PAIR: "less than second pair",
    Holding.SECOND_PAIR: "less than top pair",
    Holding.TOP_PAIR: "one pair at best",
    Holding.TWO_PAIR_OR_TRIPS: "less than a straight",
}
_AT_MOST_ON_RIVER = _AT_MOST | {Holding.NOTHING: "less than ace high", Holding.ACE_HIGH: "no pair"}
_HOLDING_SPANS = {
    Span(Holding.LOW_PAIR, Holding.SECOND_PAIR): "a pair below top pair",
    Span(Holding.LOW_PAIR, Holding.TOP_PAIR): "one pair",
    Span(Holding.TOP_PAIR, Holding.TOP_PAIR): "top pair or an overpair",
    Span(Holding.TOP_PAIR, Holding.TWO_PAIR_OR_TRIPS): "top pair, two pair or trips",
}
_RIVER = 3


def listed(parts: Sequence[str], last: str = "or") -> str:
    *first, final = parts
    return f"{', '.join(first)} {last} {final}" if first else final


def _levels(span: Span) -> range:
    return range(span.low, span.high + 1)


def streets_of(spans: Spans) -> list[str]:
    return [STREET_NAMES[street] for street in _levels(spans.street)]


def spot_in_words(spans: Spans, seats: int) -> str:
    if spans.street.high == 0:
        parts = ["Before the flop", _seats(spans.place, seats), _faced(spans.faced)]
        parts.append(f"with {_starting_hands(spans.strength)}")
    else:
        is_any_street = len(_levels(spans.street)) == _RIVER
        parts = ["After the flop" if is_any_street else f"On the {listed(streets_of(spans))}"]
        parts += [
            _either(spans.multiway, "against one player", "in a multiway pot"),
            _either(spans.was_raiser, "when not the preflop raiser", "as the preflop raiser"),
            _either(spans.place, "out of position", "in position", first=Place.OUT_OF_POSITION),
            _faced(spans.faced),
            f"with {_holdings(spans)}",
        ]
    return ", ".join(part for part in parts if part)


def _either(span: Span, one: str, other: str, first: int = 0) -> str:
    """The words for a trait with two levels: none if the span has both."""
    if span.low != span.high:
        return ""
    return one if span.low == first else other


def _seats(places: Span, seats: int) -> str:
    if seats == 2:
        return _either(places, "on the button", "in the big blind", first=Place.SMALL_BLIND)
    if len(_levels(places)) >= min(seats, len(_SEATS)):
        return ""
    if places == Span(Place.SMALL_BLIND, Place.BIG_BLIND):
        return "in the blinds"
    if len(_levels(places)) > 2:
        return f"from {_SEATS[places.low]} to {_SEATS[places.high]}"
    named = [
        f"on {_SEATS[place]}" if place == Place.BUTTON else f"in {_SEATS[place]}"
        for place in _levels(places)
    ]
    return listed(named)


def _faced(faced: Span) -> str:
    if faced in _FACED_SPANS:
        return _FACED_SPANS[faced]
    if faced.high <= Faced.OPTION or faced.low in (Faced.FIRST_TO_ACT, Faced.CHECK):
        return _FACED[Faced(faced.low)]
    parts = [_FACED[Faced(level)] for level in _levels(faced) if level in _FACED]
    bets = [level - Faced.SMALL_BET for level in _levels(faced) if level not in _FACED]
    if bets:
        size = _share_of_pot(FACED_BET_LIMITS, Span(bets[0], bets[-1]))
        parts.insert(0, f"a bet of {size}" if size else "a bet")
    return f"facing {listed(parts)}"


def _between(limits: Sequence[str], sizes: Span) -> str:
    """Sizes 0 to `len(limits)` lie between the limits. No words are needed for all of them."""
    has_floor, has_ceiling = sizes.low > 0, sizes.high < len(limits)
    if has_floor and has_ceiling:
        return f"{limits[sizes.low - 1]} to {limits[sizes.high]}"
    if has_floor:
        return f"at least {limits[sizes.low - 1]}"
    return f"under {limits[sizes.high]}" if has_ceiling else ""


def _share_of_pot(limits: Sequence[float], sizes: Span) -> str:
    between = _between([f"{limit:.0%}" for limit in limits], sizes)
    return f"{between} of the pot" if between else ""


def _starting_hands(strength: Span) -> str:
    widest = TOP_HANDS[strength.low].percent
    if strength.high == len(TOP_HANDS) - 1:
        return "any hand" if strength.low == 0 else f"the best {widest}% of hands"
    better = TOP_HANDS[strength.high + 1].percent
    if strength.low == 0:
        return f"the worst {100 - better}% of hands"
    return f"hands in the best {widest}% but not the best {better}%"


def starting_hands_of(spans: Spans) -> list[str] | None:
    """Such as "AKs". There are none after the flop, where the board decides."""
    if spans.street.high:
        return None
    hands = zip(CLASSES, CLASS_STRENGTHS, strict=True)
    return [name for name, strength in hands if spans.strength.holds(strength)]


def _holdings(spans: Spans) -> str:
    low, high = map(Holding, spans.strength)
    is_river = spans.street.low == _RIVER
    if is_river and low == Holding.DRAW:
        low = Holding.LOW_PAIR
    if is_river and high == Holding.DRAW:
        high = Holding.ACE_HIGH
    if high == Holding.STRAIGHT_OR_BETTER:
        return "ace high or better" if is_river and low == Holding.ACE_HIGH else _AT_LEAST[low]
    if low == Holding.NOTHING:
        return (_AT_MOST_ON_RIVER if is_river else _AT_MOST)[high]
    if Span(low, high) in _HOLDING_SPANS:
        return _HOLDING_SPANS[Span(low, high)]
    held = [level for level in range(low, high + 1) if not (is_river and level == Holding.DRAW)]
    if len(held) <= 3 and high < Holding.TWO_PAIR_OR_TRIPS:
        return listed([_HOLDINGS[level] for level in held])
    if low == high:
        return _HOLDINGS[low]
    best = "trips" if high == Holding.TWO_PAIR_OR_TRIPS else _HOLDINGS[high]
    return f"anything from {_HOLDINGS[low]} to {best}"


def action_name(spans: Spans, did: int) -> str:
    """One of fold, check, call, bet, raise and all_in."""
    if not Did.TINY <= did <= Did.HUGE:
        return Did(did).name.lower()
    return "bet" if spans.faced.low in (Faced.FIRST_TO_ACT, Faced.CHECK) else "raise"


def habit_in_words(spans: Spans, share: float) -> str:
    """`share` is how often the bot does it in these spots."""
    name = action_name(spans, spans.did.low)
    if name == "all_in":
        does = "it goes all-in"
    elif name == "call" and spans.faced.high <= Faced.LIMP:
        does = "it limps"
    elif name in ("bet", "raise") and spans.did != ANY_RAISE:
        does = f"it {name}s {_sizes_played(spans)}".rstrip()
    else:
        does = f"it {name}s"
    return does if share >= ALWAYS else f"{does} ({share:.0%} of the time)"


def _sizes_played(spans: Spans) -> str:
    sizes = Span(spans.did.low - Did.TINY, spans.did.high - Did.TINY)
    if spans.street.high:
        return _share_of_pot(POT_SHARE_LIMITS, sizes)
    between = _between([f"{limit:g}" for limit in MULTIPLE_LIMITS], sizes)
    if not between:
        return ""
    if between[0].isdigit():
        between = f"between {between.replace(' to ', ' and ')}"
    return f"to {between} {_multiple_of(spans)}"


def _multiple_of(spans: Spans) -> str:
    return "times the blind" if spans.faced.high <= Faced.OPTION else "times the bet"


def advice_in_words(change: Change) -> str:
    spans, name = change.spans, action_name(change.spans, change.better)
    if name == "all_in":
        return "Going all-in"
    if name == "call" and spans.faced.high <= Faced.LIMP:
        return "Limping"
    if name not in ("bet", "raise"):
        return f"{name.capitalize()}ing"
    size = SITUATION_OF[spans.faced.low].sizes[change.better]
    if not spans.street.high:
        return f"Raising to {size:g} {_multiple_of(spans)}"
    share = "the size of the pot" if size == 1 else f"{size:.0%} of the pot"
    return f"Betting {share}" if name == "bet" else f"Raising {share}"


def move_in_words(move: Move, big_blind: float) -> str:
    if not move.kind.is_raise:
        return move.kind.value
    if move.all_in:
        return "all-in"
    total = f"{move.total / big_blind:,.1f}".removesuffix(".0")
    return f"bet {total} bb" if move.kind is Kind.BET else f"raise to {total} bb"
