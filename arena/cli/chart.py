"""`arena chart`."""

from typing import TYPE_CHECKING

from arena.cli.run_command import AgentArgument, Invocation, with_options
from arena.runs.chart.options import ChartOptions

if TYPE_CHECKING:
    from arena.runs.chart.result import Charts


@with_options(ChartOptions)
def chart(agent: AgentArgument, *, call: Invocation) -> None:
    """Show how an agent plays each starting hand, by position or in any one spot."""
    from arena.display.console import console, print_json
    from arena.runs.chart.run import ChartRun

    def show(charts: "Charts") -> None:
        if call.as_json:
            print_json(charts.to_dict())
        else:
            charts.print(console())

    call.play(lambda: ChartRun(agent, call.options, call.held), show)
