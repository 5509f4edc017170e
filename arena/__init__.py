"""An async no-limit hold'em arena."""

from typing import TYPE_CHECKING

from arena.lazy import lazy_exports

__version__ = "1.0.0"

_HOMES = {
    "Action": "arena.game.actions",
    "Agent": "arena.game.agent",
    "AllIn": "arena.game.actions",
    "Batcher": "arena.game.batching",
    "Bet": "arena.game.actions",
    "Blueprint": "arena.solvers.blueprint",
    "Call": "arena.game.actions",
    "Card": "arena.cards.card",
    "Comparison": "arena.matches.results",
    "Correction": "arena.game.records",
    "Deal": "arena.game.deal",
    "Duel": "arena.matches.results",
    "ExploitResult": "arena.matches.exploit",
    "Fold": "arena.game.actions",
    "GameState": "arena.game.state",
    "Generated": "arena.matches.results",
    "Historian": "arena.game.historian",
    "HoldemSimulation": "arena.game.simulation",
    "InputError": "arena.errors",
    "InvariantError": "arena.game.invariants",
    "Kind": "arena.game.records",
    "Ledger": "arena.stats.ledger",
    "Move": "arena.game.records",
    "Pot": "arena.game.records",
    "Round": "arena.game.records",
    "RunError": "arena.errors",
    "Standing": "arena.stats.ledger",
    "assert_valid_game_state": "arena.game.invariants",
    "assert_valid_hand_history": "arena.ohh.invariants",
    "compare": "arena.runs.compare",
    "duel": "arena.runs.duel",
    "equity": "arena.cards.equity",
    "equity_vs_unknown": "arena.cards.unknown",
    "evaluate": "arena.cards.evaluator",
    "events": "arena.events",
    "exploit": "arena.matches.exploit",
    "generate": "arena.runs.generate",
    "load_agent": "arena.agents.loading",
    "load_field": "arena.agents.loading",
    "parse_cards": "arena.cards.card",
    "train_blueprint": "arena.solvers.blueprint",
}

if TYPE_CHECKING:
    from arena import events as events
    from arena.agents.loading import load_agent as load_agent
    from arena.agents.loading import load_field as load_field
    from arena.cards.card import Card as Card
    from arena.cards.card import parse_cards as parse_cards
    from arena.cards.equity import equity as equity
    from arena.cards.evaluator import evaluate as evaluate
    from arena.cards.unknown import equity_vs_unknown as equity_vs_unknown
    from arena.errors import InputError as InputError
    from arena.errors import RunError as RunError
    from arena.game.actions import Action as Action
    from arena.game.actions import AllIn as AllIn
    from arena.game.actions import Bet as Bet
    from arena.game.actions import Call as Call
    from arena.game.actions import Fold as Fold
    from arena.game.agent import Agent as Agent
    from arena.game.batching import Batcher as Batcher
    from arena.game.deal import Deal as Deal
    from arena.game.historian import Historian as Historian
    from arena.game.invariants import InvariantError as InvariantError
    from arena.game.invariants import assert_valid_game_state as assert_valid_game_state
    from arena.game.records import Correction as Correction
    from arena.game.records import Kind as Kind
    from arena.game.records import Move as Move
    from arena.game.records import Pot as Pot
    from arena.game.records import Round as Round
    from arena.game.simulation import HoldemSimulation as HoldemSimulation
    from arena.game.state import GameState as GameState
    from arena.matches.exploit import ExploitResult as ExploitResult
    from arena.matches.exploit import exploit as exploit
    from arena.matches.results import Comparison as Comparison
    from arena.matches.results import Duel as Duel
    from arena.matches.results import Generated as Generated
    from arena.ohh.invariants import assert_valid_hand_history as assert_valid_hand_history
    from arena.runs.compare import compare as compare
    from arena.runs.duel import duel as duel
    from arena.runs.generate import generate as generate
    from arena.solvers.blueprint import Blueprint as Blueprint
    from arena.solvers.blueprint import train_blueprint as train_blueprint
    from arena.stats.ledger import Ledger as Ledger
    from arena.stats.ledger import Standing as Standing
else:
    __all__ = sorted(_HOMES)
    __getattr__ = lazy_exports(__name__, _HOMES)
