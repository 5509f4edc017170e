"""Gymnasium environments for one learner among the arena's agents. An episode is one hand.

Importing this module registers them as "Holdem-v0".
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.errors import InputError, import_extra

try:
    import gymnasium
    from gymnasium.utils import EzPickle, seeding
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ImportError:
    import_extra("gymnasium", "rl")  # says how to install it
    raise

from arena._util.numbers import whole_number
from arena.agents.loading.field import Field, load_configs
from arena.env.learner_tables import Flags, LearnerTables
from arena.env.opponents import Opponents
from arena.env.policy_tables import PolicyTables, can_batch
from arena.env.simulated_tables import SimulatedTables
from arena.env.spaces import (
    RENDER_MODES,
    checked_render_mode,
    observation_space,
    render,
    warn_of_no_render_mode,
)
from arena.env.tables import Tables
from arena.game.state import GameState

__all__ = ["HoldemEnv", "HoldemVectorEnv"]

Observations = NDArray[np.float32]
Info = dict[str, Any]


def _learner_tables(
    count: int, field: Field, *, seat: int = 0, strict: bool = False, **options: Any
) -> LearnerTables:
    configs, start = load_configs(field), options.get("start")
    if not configs:
        raise InputError("opponents must name at least one agent")
    if start is None:
        options.setdefault("seats", len(configs) + 1)
        if any(config.fixed_table for config in configs):
            options.setdefault("chip", 1)
    tables = Tables(count, **options)
    if len(configs) >= tables.seats:
        raise InputError(f"{len(configs)} opponents and a learner need over {tables.seats} seats")
    seat = whole_number("seat", seat, 0, tables.seats - 1)
    if start is not None and seat not in start.in_hand:
        raise InputError(f"the learner's seat, {seat}, is not in the hand of start")
    if all(can_batch(config.build(), tables) for config in configs):
        return PolicyTables(tables, Opponents(configs), seat, strict)
    return SimulatedTables(tables, Opponents(configs), seat, strict, start)


class _DealsFromNpRandom:
    """The tables have a generator of their own. Setting `np_random` seeds it at the next reset."""

    _np_random: np.random.Generator | None
    _np_random_seed: int | None
    _is_newly_set = False

    @property
    def np_random(self) -> np.random.Generator:
        """The source of the deals. Set it, and the next `reset` deals from it."""
        if self._np_random is None:
            self._np_random, self._np_random_seed = seeding.np_random()
        return self._np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        self._np_random = value
        self._np_random_seed = -1  # Gymnasium's mark for an unknown seed
        self._is_newly_set = True

    def _seed_for_tables(self, seed: int | None) -> int | None:
        if seed is None and self._is_newly_set:
            seed = int(self.np_random.integers(2**63))
        self._is_newly_set = False
        return seed


class HoldemEnv(_DealsFromNpRandom, gymnasium.Env[Observations, Any], EzPickle):
    """`opponents` is a field. The options are `seat`, `strict` and the keywords of `Tables`."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012 (Gymnasium declares it)

    def __init__(
        self, opponents: Field = "@pot_control", *, render_mode: str | None = None, **options: Any
    ) -> None:
        EzPickle.__init__(self, opponents, render_mode=render_mode, **options)
        self.render_mode = checked_render_mode(render_mode)
        self._table = _learner_tables(1, opponents, **options)
        self.encoder = self._table.tables.encoder
        self.observation_space = observation_space(self.encoder)
        self.action_space = gymnasium.spaces.Discrete(len(self.encoder.actions))
        self._has_ended = False

    @property
    def game_state(self) -> GameState:
        """The hand as it stands, with every seat's cards."""
        self._table.check_ready()
        return self._table.state(0)

    def action_masks(self) -> Flags:
        """The legal actions, under the name that sb3-contrib looks for."""
        self._table.check_ready()
        mask: Flags = self._table.masks[0].copy()
        return mask

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Info]:
        super().reset(seed=seed)
        self._table.reset(self._seed_for_tables(seed))
        self._has_ended = False
        return self._show()

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, Info]:
        if self._has_ended:
            raise InputError("the hand is over; call reset() to deal the next")
        if np.ndim(action):
            raise InputError(f"an action is one whole number, not {action!r}")
        self._has_ended = bool(self._table.step([action], np.zeros(1, bool))[0])
        reward = float(self._table.profits[0]) if self._has_ended else 0.0
        observation, info = self._show()
        return observation, reward, self._has_ended, False, info

    def _show(self) -> tuple[Observations, Info]:
        if self.render_mode == "human":
            self.render()
        return self._table.observations[0], {"action_mask": self._table.masks[0].astype(np.int8)}

    def render(self) -> Any:
        if self.render_mode is None:
            warn_of_no_render_mode()
            return None
        return render(self.game_state, self.render_mode)

    def close(self) -> None:
        self._table.opponents.close()


class HoldemVectorEnv(_DealsFromNpRandom, VectorEnv[Observations, Any, Any]):
    """`num_envs` tables like `HoldemEnv`'s. Opponents that wait do so at all of them at once."""

    def __init__(
        self,
        num_envs: int = 1,
        opponents: Field = "@pot_control",
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        modes = [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP]
        if autoreset_mode not in (*modes, *(mode.value for mode in modes)):
            raise InputError(
                f'autoreset_mode must be "NextStep" or "SameStep", not {autoreset_mode!r}'
            )
        self.metadata = HoldemEnv.metadata | {"autoreset_mode": AutoresetMode(autoreset_mode)}
        self.render_mode = checked_render_mode(render_mode)
        self._tables = _learner_tables(num_envs, opponents, **options)
        self.num_envs, self.encoder = len(self._tables.tables), self._tables.tables.encoder
        self.single_observation_space = observation_space(self.encoder)
        self.single_action_space = gymnasium.spaces.Discrete(len(self.encoder.actions))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._to_deal = np.zeros(self.num_envs, bool)

    def game_state(self, table: int) -> GameState:
        """A table's hand as it stands, with every seat's cards."""
        self._tables.check_ready()
        return self._tables.state(whole_number("the table", table, 0, self.num_envs - 1))

    def action_masks(self) -> Flags:
        """The legal actions at each table, under the name that sb3-contrib looks for."""
        self._tables.check_ready()
        return self._tables.masks.copy()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Info]:
        if options and "reset_mask" in options:
            raise InputError("reset_mask is not supported: finished hands are reset automatically")
        super().reset(seed=seed)
        self._tables.reset(self._seed_for_tables(seed))
        self._to_deal = np.zeros(self.num_envs, bool)
        return self._show()

    def step(self, actions: ArrayLike) -> tuple[Observations, Any, Flags, Flags, Info]:
        ended = self._tables.step(actions, self._to_deal)
        rewards, final = np.where(ended, self._tables.profits, np.float32(0)), {}
        if self.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP:
            self._to_deal = ended.copy()
        elif ended.any():
            final = self._final_info(ended)
            self._tables.deal(ended)
        observations, info = self._show()
        return observations, rewards, ended, np.zeros_like(ended), info | final

    def _final_info(self, ended: Flags) -> Info:
        rows = np.full(self.num_envs, None)
        rows[ended] = np.fromiter(self._tables.observations[ended], object)
        info = {"final_obs": rows, "final_info": self._mask_info(ended)}
        return info | {f"_{key}": ended.copy() for key in info}

    def _mask_info(self, where: Flags) -> Info:
        return {"action_mask": self._tables.masks.astype(np.int8), "_action_mask": where.copy()}

    def _show(self) -> tuple[Observations, Info]:
        if self.render_mode == "human":
            self.render()
        return self._tables.observations, self._mask_info(np.ones(self.num_envs, bool))

    def render(self) -> Any:
        if self.render_mode is None:
            warn_of_no_render_mode()
            return None
        return tuple(render(self.game_state(at), self.render_mode) for at in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_tables"):  # older Gymnasium also closes an instance that failed to build
            self._tables.opponents.close()


gymnasium.register(
    "Holdem-v0", f"{__name__}:HoldemEnv", vector_entry_point=f"{__name__}:HoldemVectorEnv"
)
