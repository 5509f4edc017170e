"""Blueprints: whole-game strategies for an abstraction of no-limit hold'em."""

from arena.solvers.blueprint.strategy import Blueprint
from arena.solvers.blueprint.trainer import TrainingResult, train_blueprint

__all__ = ["Blueprint", "TrainingResult", "train_blueprint"]
