"""The betting of a spot as a flat list of nodes. It is the same whichever cards fall."""

from collections import deque
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from arena.cards.card import DECK
from arena.errors import InputError
from arena.game.actions import AllIn, Bet, Call
from arena.game.state import GameState

MAX_NODES = 200_000
PLAYERS = ("oop", "ip")

Raises: TypeAlias = Callable[[GameState, int], Sequence[float]]
"""The rising, legal street totals that a player (0 is oop) may bet. Infinity is all-in."""


class NodeKind(IntEnum):
    """The first two are also the index of the player to act."""

    OOP_ACTS = 0
    IP_ACTS = 1
    OOP_FOLDED = 2
    IP_FOLDED = 3
    SHOWDOWN = 4
    DEAL = 5


class Edge(IntEnum):
    """What leads to a node from its parent."""

    CARD = 0
    FOLD = 1
    CHECK = 2
    CALL = 3
    BET = 4
    RAISE = 5
    ALL_IN = 6


class SpotTreeNode(NamedTuple):
    kind: int
    actions: int
    edge: int
    bet: float
    """The street total to match."""
    oop_stake: float
    """What the player has put in the pot, plus half of what others have."""
    ip_stake: float

    @property
    def pot(self) -> float:
        return self.oop_stake + self.ip_stake

    @property
    def to_call(self) -> float:
        return abs(self.oop_stake - self.ip_stake)

    def stake(self, player: int) -> float:
        return self.ip_stake if player else self.oop_stake


class BettingTree:
    """Betting rounds one after another, each breadth first, in the order of the deals before them.

    So the nodes' kinds and numbers of actions fix the whole structure.
    """

    def __init__(self, nodes: Sequence[SpotTreeNode]) -> None:
        self.nodes = nodes
        self.first_child = [0] * len(nodes)
        self.rounds: list[list[range]] = []
        """For each street, the nodes of each of its betting rounds."""
        deals, end = [-1], 0
        while deals:
            self.rounds.append([])
            before, deals = deals, []
            for deal in before:
                if deal >= 0:
                    self.first_child[deal] = end
                start = index = end
                end += 1
                while index < end <= len(nodes):
                    kind, actions = nodes[index].kind, nodes[index].actions
                    if kind == NodeKind.DEAL:
                        deals.append(index)
                    elif kind <= NodeKind.IP_ACTS:
                        self.first_child[index] = end
                        end += actions
                    index += 1
                self.rounds[-1].append(range(start, end))
        if end != len(nodes):
            raise ValueError("the nodes do not form a tree")

    def children(self, index: int) -> range:
        first = self.first_child[index]
        return range(first, first + self.nodes[index].actions)


def showdown_tree(board_size: int) -> BettingTree:
    """No betting, for a pot of 1: its values are equities."""
    kinds = [NodeKind.DEAL] * (5 - board_size) + [NodeKind.SHOWDOWN]
    return BettingTree([SpotTreeNode(kind, 0, Edge.CARD, 0, 0.5, 0.5) for kind in kinds])


def seats_in_order(state: GameState) -> tuple[int, int]:
    """The seats of the two players in the hand: out of position, then in position."""
    oop, ip = sorted(state.in_hand, key=lambda seat: (seat - state.dealer - 1) % state.seats)
    return oop, ip


def build_tree(root: GameState, raises: Raises) -> BettingTree:
    """Let the engine play out every line from `root`, a state with two players in the hand."""
    oop, ip = seats_in_order(root)
    root = root.seen_by(oop).seen_by(ip)
    half_pot = (root.pot - root.bets[oop] - root.bets[ip]) / 2
    oop_base, ip_base = (half_pot + root.bets[seat] - root.paid[seat] for seat in (oop, ip))
    largest_stake = half_pot + covering_total(root)
    spare_cards = [card for card in DECK if card not in root.board]
    nodes: list[SpotTreeNode] = []
    rounds = deque([root])
    while rounds:
        state = rounds.popleft()
        street = state.round
        waiting: deque[tuple[GameState, Edge]] = deque([(state, Edge.CARD)])
        while waiting:
            state, edge = waiting.popleft()
            choices = []
            if edge is Edge.FOLD:
                kind = NodeKind.IP_FOLDED if state.to_act == ip else NodeKind.OOP_FOLDED
            elif state.to_act is not None and state.round == street:
                kind = NodeKind.IP_ACTS if state.to_act == ip else NodeKind.OOP_ACTS
                choices = _choices(state, raises(state, kind) if state.can_raise else ())
            elif state.cards_due:
                kind = NodeKind.DEAL
                rounds.append(state.deal([spare_cards[len(state.board)]]))
            else:
                kind = NodeKind.SHOWDOWN
            paid = state.paid
            stakes = oop_base + paid[oop], ip_base + paid[ip]
            bet = state.current_bet
            if (unmatched := max(stakes) - largest_stake) > state.chip / 2:  # it will be returned
                stakes = min(stakes[0], largest_stake), min(stakes[1], largest_stake)
                bet = max(0, bet - unmatched)
            nodes.append(SpotTreeNode(kind, len(choices), edge, bet, *stakes))
            waiting += choices
            if len(nodes) > MAX_NODES:
                raise InputError(
                    f"the betting has over {MAX_NODES:,} nodes, not counting the cards; "
                    "use fewer bet sizes or a lower --max-raises"
                )
    return BettingTree(nodes)


def _choices(state: GameState, totals: Sequence[float]) -> list[tuple[GameState, Edge]]:
    """The state after each action. A fold keeps the state before it, with the pot unpaid."""
    owed = state.to_call
    choices = [(state, Edge.FOLD)] if owed else []
    choices.append((state.apply(Call()), Edge.CALL if owed else Edge.CHECK))
    if totals:
        most = covering_total(state) - state.chip / 2
        edge = Edge.RAISE if owed else Edge.BET
        choices += [(state.apply(Bet(total)), edge) for total in totals if total < most]
        if totals[-1] >= most:
            choices.append((state.apply(AllIn()), Edge.ALL_IN))
    return choices


def covering_total(state: GameState) -> float:
    """The street total that puts one of the two players all-in. Any larger bet is the same bet."""
    stacks, bets = state.stacks, state.bets
    one, other = state.in_hand
    return min(stacks[one] + bets[one], stacks[other] + bets[other])
