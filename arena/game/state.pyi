from collections.abc import Iterable, Mapping, Sequence
from typing import final

from arena.cards.card import Card, Cards
from arena.cards.rng import Rng
from arena.game.actions import Action
from arena.game.records import Kind, Move, Pot, Round, TournamentInfo
from arena.game.table_rules import TableRules

@final
class GameState:
    """One moment of a hand. Immutable: every transition returns a new state."""

    def __init__(
        self,
        stacks: Iterable[float],
        *,
        small_blind: float,
        big_blind: float,
        ante: float = 0,
        dealer: int = 0,
        max_raises: int | None = 3,
        chip: float = 0.01,
        big_blind_ante: float = 0,
        straddle: float = 0,
        rake_percent: float = 0,
        rake_cap: float | None = None,
        dead_small_blind: bool = False,
    ) -> None:
        """The start of a hand. `TableRules` describes the keywords."""
    @staticmethod
    def from_rules(table_rules: TableRules, stacks: Iterable[float], dealer: int = 0) -> GameState:
        """The start of a hand under these rules."""
    @staticmethod
    def _recorded(
        stacks: Iterable[float],
        table_rules: TableRules,
        dealer: int,
        posts: Iterable[tuple[int, str, float]],
        house: float = 0,
        first: int | None = None,
    ) -> GameState:
        """The start of a hand whose forced bets are these (seat, kind, amount), in order.

        `house` goes into the main pot from no seat. `first` opens the betting, by default the
        seat after the last straddle or the big blind. Without a live post there is no preflop bet.
        """
    @staticmethod
    def from_bytes(data: bytes) -> GameState:
        """The state that `to_bytes` wrote. It is replayed, so the data need not be trusted."""
    def _replayed(
        self,
        hands: Sequence[Cards | None],
        boards: Sequence[Cards],
        decisions: Sequence[tuple[Action | None, int]],
        progress: tuple[int, ...],
        standings: int | Sequence[int],
    ) -> GameState:
        """Play this first state on to `progress`, so that no saved state can break the rules."""
    def to_bytes(self) -> bytes:
        """The state in a few dozen bytes, without `names` and `tournament`."""
    def opening(self) -> GameState:
        """The first state of this hand, before any forced bet or card."""
    def run_out(self, boards: Iterable[Cards]) -> GameState:
        """After an all-in, deal one to three whole boards, which split each pot, and advance."""
    def with_players(
        self, names: Iterable[str] | None = None, tournament: TournamentInfo | None = None
    ) -> GameState:
        """The state with these `names` or this `tournament`. Neither counts for `==`."""
    def _apply_recorded(self, action: Action) -> GameState:
        """`apply`, but it allows a free fold, and a short raise that nobody could top."""
    def advance(self) -> GameState:
        """Post forced bets, change rounds and pay pots, until cards or a decision are due."""
    def deal(self, cards: Cards | None) -> GameState:
        """Deal to the seat `to_deal` (None for cards unknown) or to the board, and advance."""
    def apply(self, action: Action) -> GameState:
        """Play an action for the seat to act, corrected as the rules say, and advance."""
    def seen_by(self, seat: int, *, showdown: bool = False) -> GameState:
        """The state with `()` for other seats' cards; with `showdown`, except those shown."""
    def with_hands(self, hands: Iterable[Cards | None] | Mapping[int, Cards]) -> GameState:
        """The state with these hole cards, by seat. An empty entry leaves that seat as it is."""
    def muck_unknown(self) -> GameState:
        """Settle a showdown that waits for unknown cards: they lose to any that are known."""
    def _fail_to_act(self) -> GameState:
        """`apply` for an agent that gave no action."""
    def _redrawn(self, rng: Rng, fewest: int, most: int, low: float, high: float) -> GameState:
        """A new hand at these stakes, with its seats, stacks and button drawn."""
    @property
    def _posts(self) -> tuple[tuple[tuple[int, Kind, float], ...], float, int | None] | None:
        """The `posts`, `house` and `first` that `_recorded` was given."""
    @property
    def rules(self) -> TableRules: ...
    @property
    def names(self) -> tuple[str, ...]:
        """The players by seat. A simulation fills them in; until then they are "Seat 0" on."""
    @property
    def tournament(self) -> TournamentInfo | None:
        """In a tournament, its payouts and level; otherwise None."""
    @property
    def house_chips(self) -> float:
        """What the house added to the pot of a recorded hand."""
    @property
    def boards(self) -> tuple[tuple[Card, ...], ...]:
        """`board`, and any others of a hand that was run more than once."""
    @property
    def pots_by_board(self) -> tuple[tuple[Pot, ...], ...]:
        """Each board's part of `pots`."""
    @property
    def rake(self) -> float:
        """What the house took; 0 until the pots are paid."""
    @property
    def rake_paid(self) -> tuple[float, ...]:
        """By seat, what the rake took from its winnings."""
    def position(self, seat: int | None = None) -> str:
        """A name such as "BTN", "SB" or "BB", by default of the seat to act."""
    def position_index(self, seat: int | None = None) -> int:
        """Places back from the big blind: 0 is the big blind, 1 the small, 2 the button."""
    @property
    def seats(self) -> int:
        """How many seats the table has, empty ones included."""
    @property
    def dealer(self) -> int: ...
    @property
    def small_blind(self) -> float: ...
    @property
    def big_blind(self) -> float: ...
    @property
    def ante(self) -> float: ...
    @property
    def max_raises(self) -> int | None: ...
    @property
    def chip(self) -> float: ...
    @property
    def round(self) -> Round: ...
    @property
    def is_complete(self) -> bool: ...
    @property
    def went_to_showdown(self) -> bool: ...
    @property
    def cards_due(self) -> int:
        """How many cards `deal` is waiting for."""
    @property
    def to_deal(self) -> int | None:
        """The seat that is due its hole cards."""
    @property
    def board(self) -> tuple[Card, ...]: ...
    @property
    def pot(self) -> float:
        """Every chip put in and not yet paid out, this street's bets included."""
    @property
    def current_bet(self) -> float:
        """The street total that a seat must match."""
    @property
    def min_raise(self) -> float:
        """The least that a raise adds to `current_bet`."""
    @property
    def raises(self) -> int:
        """Bets and raises on this street; blinds do not count."""
    @property
    def moves(self) -> tuple[Move, ...]:
        """Forced bets, decisions and returned bets so far."""
    @property
    def last_move(self) -> Move | None: ...
    @property
    def actions(self) -> tuple[Move, ...]:
        """The decisions among `moves`."""
    @property
    def pots(self) -> tuple[Pot, ...]:
        """The main pot and side pots that the chips put in so far would form."""
    @property
    def _hidden_hand_was_read(self) -> bool: ...
    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        """Hole cards by seat; `()` where hidden or not dealt."""
    @property
    def stacks(self) -> tuple[float, ...]: ...
    @property
    def starting_stacks(self) -> tuple[float, ...]: ...
    @property
    def bets(self) -> tuple[float, ...]:
        """What each seat has in on this street."""
    @property
    def paid(self) -> tuple[float, ...]:
        """What each seat has put in over the hand, less returned bets."""
    @property
    def winnings(self) -> tuple[float, ...]:
        """What each seat took from the pots."""
    @property
    def profits(self) -> tuple[float, ...]:
        """Each stack less its starting stack."""
    @property
    def dealt_in(self) -> tuple[int, ...]:
        """The seats that started with chips."""
    @property
    def in_hand(self) -> tuple[int, ...]:
        """The seats that have not folded: the active and the all-in ones."""
    @property
    def active(self) -> tuple[int, ...]:
        """The seats that have not folded and can still bet."""
    @property
    def all_in(self) -> tuple[int, ...]: ...
    @property
    def to_act(self) -> int | None: ...
    @property
    def hole_cards(self) -> tuple[Card, ...]:
        """The cards of the seat to act."""
    @property
    def turns_due(self) -> int:
        """How many seats are still due a turn, the one to act included."""
    @property
    def to_call(self) -> float:
        """What a call would cost the seat to act, at most its stack."""
    @property
    def can_raise(self) -> bool:
        """Whether a bet or raise would stand."""
    @property
    def min_bet(self) -> float:
        """The smallest legal `Bet` total, if `can_raise`."""
    @property
    def max_bet(self) -> float:
        """The `Bet` total that is all-in."""
    @property
    def legal_actions(self) -> tuple[Action, ...]:
        """What is legal now; the `Bet` is the smallest, and any up to `max_bet` will do."""
