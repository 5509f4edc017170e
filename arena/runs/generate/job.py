"""The job of `generate`: play hands and encode them."""

from collections.abc import Sequence

from arena.agents.config import AgentConfig
from arena.histories.hand_writer import Encoded, HandEncoder
from arena.runs.schedule import RandomTables
from arena.workers.job import Job, PlayOptions, Runner

# A hand is some 2 kB. Small chunks reuse warm memory, but a cluster pays for each one.
CHUNK_HANDS, CLUSTER_CHUNK_HANDS = 300, 5000
PARQUET_CHUNK_HANDS = 2000  # building its columns has a cost per chunk


class HistoryJob(Job[Encoded]):
    encoder: HandEncoder  # known once the file is open

    def __init__(
        self, configs: Sequence[AgentConfig], play_options: PlayOptions, schedule: RandomTables
    ) -> None:
        super().__init__(configs, play_options)
        self.schedule = schedule

    async def play(self, chunk: range, runner: Runner) -> Encoded:
        hands = self.encoder.batch()
        record = hands.recorder(self.names)
        sessions = self.schedule.sessions(chunk, self.play_options.tables)
        await runner.play(sessions, record, defer=True)
        return hands.finish()
