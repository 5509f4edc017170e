from arena.game.records import Kind
from arena.histories.parsed_hand import InvalidHand, ParsedHand

class Step:
    """A forced bet or a decision."""

    street: int
    seat: int
    kind: Kind
    amount: float
    all_in: bool  # as the history has it

class Steps:
    """Seats count from 0, in the order of the history's seat numbers."""

    hand: ParsedHand
    names: list[str]
    seat_numbers: list[int]
    stacks: list[float]
    dealt_in: list[int]  # a player who never appears is sitting out
    forced: list[Step]
    decisions: list[Step]
    house: float  # what the house added to the pot

    def __init__(self, hand: ParsedHand) -> None: ...
    def seat(self, player_id: int) -> int: ...
    def largest_post(self, kind: Kind) -> float: ...
    def blame(self, step: Step, cause: str) -> InvalidHand: ...
