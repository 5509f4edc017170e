"""The job of `--replay`: play one hand of a run again."""

from collections.abc import Sequence

from arena.agents.config import AgentConfig
from arena.game.state import GameState
from arena.runs.schedule import Schedule
from arena.workers.job import Job, PlayOptions, Runner, Seating


class ReplayJob(Job[tuple[GameState, list[str]]]):
    """Its chunk is a hand's id, and its result that hand's final state and each seat's name."""

    def __init__(
        self, configs: Sequence[AgentConfig], play_options: PlayOptions, schedule: Schedule
    ) -> None:
        super().__init__(configs, play_options)
        self.schedule = schedule

    async def play(self, chunk: int, runner: Runner) -> tuple[GameState, list[str]]:
        played = []

        def record(final: GameState, seating: Seating, hand_id: int, seed: int) -> None:
            played.append((final, [self.names[number] for number in seating]))
            if hand_id != chunk:
                runner.forget_faults()

        await runner.play([self.schedule.leading_to(chunk)], record)
        return played[-1]
