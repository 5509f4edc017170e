// Cumulative profit, or a tournament's stacks.
"use strict";
{
  const { curves } = DATA;
  const holder = document.getElementById("chart");
  const switches = document.querySelectorAll("[data-curve]");
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
  let shown = curves.adjusted ? "adjusted" : "real";
  let chart;

  const colour = (name) => () => getComputedStyle(holder).getPropertyValue(name);
  const size = () => ({ width: holder.clientWidth, height: 260 });
  const axis = (more) => ({
    stroke: colour("--muted"),
    grid: { stroke: colour("--line"), width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map((tick) => compact.format(tick).replace("-", "−")),
    ...more,
  });
  // Away from the cursor, the legend gives the final figures.
  const legend = (format) => (plot, value, series) => format(value ?? plot.data[series].at(-1));

  function draw() {
    const earlierLines = chart?.series.slice(1) ?? []; // the first series is the x axis
    const format = "unsigned" in holder.dataset ? formatAmount : formatSigned;
    const lines = curves.names.map((label, index) => ({
      label,
      show: earlierLines[index]?.show ?? true,
      stroke: colour(`--series-${index}`),
      width: 2,
      points: { show: false },
      value: legend((value) => format(value, 0)),
    }));
    const options = {
      ...size(),
      scales: { x: { time: false } },
      axes: [axis({ size: 28 }), axis({ size: 52 })],
      series: [{ label: holder.dataset.unit, value: legend(formatAmount) }, ...lines],
    };
    chart?.destroy();
    chart = new uPlot(options, [curves.games, ...curves[shown]], holder);
  }

  for (const button of switches) {
    button.addEventListener("click", () => {
      shown = button.dataset.curve;
      for (const other of switches) {
        other.setAttribute("aria-pressed", other === button);
      }
      draw();
    });
  }
  addEventListener("themechange", draw);
  addEventListener("resize", () => chart.setSize(size()));
  draw();
}
