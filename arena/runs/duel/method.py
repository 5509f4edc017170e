"""Which ways of taking out luck a duel uses. The choice depends only on its field and options."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from arena.agents.config import AgentConfig
from arena.runs.duel.options import DuelOptions
from arena.runs.scoring.aivat_choice import FEW_HANDS, choose_aivat, obstacle_to_aivat
from arena.runs.scoring.job import TallyJob
from arena.runs.setup import Setup
from arena.simulation.agent import Agent

# The agents that decide in this process, and by the seed alone. Others get no extra hands.
_LOCAL_TYPES = {
    "python",
    "object",
    "pro",
    "blueprint",
    "push_fold",
    "preflop_chart",
    "random_pot_control",
    "random",
    "all_in",
    "calling",
    "folding",
}
_REMOTE_PACKAGES = ("arena.agents.remote", "arena.agents.chat")  # a user may subclass their agents


@dataclass(frozen=True, kw_only=True)
class Method:
    """A checkpoint keeps it, so that a longer duel goes on in the same way."""

    aivat_agents: list[int]  # whose ranges AIVAT uses in every hand
    aivat_may_stop: bool = False  # if the two turn out to play alike
    compares_pairs: bool = False  # of hands, to find where A and B part
    aivat_at_partings: bool = False
    deals_again: bool = False  # at partings

    def new_job(self) -> Callable[..., TallyJob] | None:
        """What builds the duel's job, unless that is the one of a comparison."""
        if self.compares_pairs:
            from arena.runs.duel.paired_job import PairedJob

            return partial(
                PairedJob, aivat_at_partings=self.aivat_at_partings, deals_again=self.deals_again
            )
        if self.aivat_may_stop:
            from arena.runs.duel.head_to_head_job import HeadToHeadJob

            return HeadToHeadJob
        return None


def choose_method(setup: Setup, options: DuelOptions, hands: int) -> Method:
    asked, adjust = options["aivat"], options["adjust"]
    a, b, *opponents = setup.configs
    if options["deals"] == "fresh":  # no luck cancels, so AIVAT pays at any length
        return Method(aivat_agents=choose_aivat(setup, asked, adjust, few_hands=True))
    if setup.stateful:
        return Method(aivat_agents=choose_aivat(setup, asked, adjust, hands <= FEW_HANDS))
    if not opponents:
        both_are_pro = a.type == b.type == "pro"
        agents = choose_aivat(setup, asked, adjust, few_hands=not both_are_pro)
        return Method(aivat_agents=agents, aivat_may_stop=bool(agents) and not asked)

    agents = choose_aivat(setup, asked, adjust, few_hands=False)
    has_pro = any(config.type == "pro" for config in opponents)
    checks_ranges = any(setup.configs[agent].type != "pro" for agent in agents)
    if not has_pro or checks_ranges:
        return Method(aivat_agents=agents)
    hides_cards = not (setup.open_cards or setup.seeing_all_cards)
    wants_extra_hands = options["extra_hands"] and adjust and hides_cards
    return Method(
        aivat_agents=agents,
        compares_pairs=True,
        aivat_at_partings=asked is not False and not obstacle_to_aivat(setup, adjust),
        deals_again=wants_extra_hands and all(map(_may_play_extra_hands, setup.configs)),
    )


def _may_play_extra_hands(config: AgentConfig) -> bool:
    """Not if it could keep a record of hands that the run has none of, or pay for them."""
    if config.type not in _LOCAL_TYPES or config.isolation:
        return False
    agent = config.build()
    has_historian = getattr(agent.historian, "__func__", None) is not Agent.historian
    is_remote = any(kind.__module__.startswith(_REMOTE_PACKAGES) for kind in type(agent).__mro__)
    return not (has_historian or is_remote)
