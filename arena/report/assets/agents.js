// The tabs of the agents, and their 13 x 13 grids.
"use strict";
{
  const { element } = PokerTable;
  const tabs = [...document.querySelectorAll("[role=tab]")];
  const panels = [...document.querySelectorAll(".agent")];
  const ENOUGH_HANDS = 30; // fewer say nothing about a starting hand, however alike they went

  function describe(name, cell) {
    if (!cell) {
      return `${name}: never seen`;
    }
    const percent = (times) => `${formatAmount((100 * times) / cell.chances, 0)}%`;
    let text = `${name}: ${formatAmount(cell.hands)} dealt`;
    if (cell.chances) {
      text += `, raised ${percent(cell.raised)}, called ${percent(cell.called)}`;
    }
    text += `, earned ${formatSigned(cell.earned)}`;
    if (cell.hands >= ENOUGH_HANDS) {
      text += ` ±${formatAmount(cell.margin)}`;
    }
    return `${text} bb per hand`;
  }

  /** The few largest results would make every other colour pale, so the scale ends below them. */
  function topOfScale(grid) {
    const sizes = grid.filter(Boolean).map((cell) => Math.abs(cell.earned));
    sizes.sort((a, b) => a - b);
    return sizes[Math.floor(0.95 * sizes.length)] || 1;
  }

  function playSquare(name, cell) {
    if (!cell) {
      return element("div", "unseen", name);
    }
    const square = element("div", "", name);
    const share = (times) => `${(100 * times) / (cell.chances || 1)}%`;
    square.style.setProperty("--raised", share(cell.raised));
    square.style.setProperty("--played", share(cell.raised + cell.called));
    return square;
  }

  function earningsSquare(name, cell, top) {
    if (!cell) {
      return element("div", "unseen", name);
    }
    const size = Math.abs(cell.earned);
    const figure = formatSigned(cell.earned, size < 10 ? 1 : 0);
    const square = element("div", "", name, element("small", "", figure));
    const isSure = cell.hands >= ENOUGH_HANDS && size > cell.margin;
    const heat = Math.min(size / top, 1) ** 0.6;
    square.style.setProperty("--tint", cell.earned > 0 ? "var(--up)" : "var(--down)");
    square.style.setProperty("--heat", isSure ? 0.25 + 0.75 * heat : 0.2 * heat);
    return square;
  }

  function pointAt(panel, squares, description) {
    for (const other of panel.querySelectorAll(".pointed")) {
      other.classList.remove("pointed");
    }
    for (const square of squares) {
      square.classList.add("pointed");
    }
    panel.querySelector(".readout").textContent = description;
  }

  function drawGrids(panel, grid) {
    const top = topOfScale(grid);
    for (const [index, name] of DATA.classes.entries()) {
      const cell = grid[index];
      const plays = playSquare(name, cell);
      const earns = earningsSquare(name, cell, top);
      const point = () => pointAt(panel, [plays, earns], describe(name, cell));
      plays.addEventListener("pointerenter", point);
      earns.addEventListener("pointerenter", point);
      panel.querySelector(".plays").append(plays);
      panel.querySelector(".earns").append(earns);
    }
  }

  function select(chosen) {
    tabs.forEach((tab, index) => {
      tab.setAttribute("aria-selected", index === chosen);
      panels[index].hidden = index !== chosen;
    });
    if (panels[chosen].querySelector(".grid:empty")) {
      drawGrids(panels[chosen], DATA.grids[chosen]);
    }
  }

  function followLink() {
    const chosen = panels.findIndex((panel) => `#${panel.id}` === location.hash);
    if (chosen < 0) {
      return;
    }
    select(chosen);
    document.getElementById("agents").scrollIntoView();
  }

  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => {
      select(index);
      history.replaceState(null, "", `#${panels[index].id}`);
    });
  });
  addEventListener("hashchange", followLink);
  if (tabs.length) {
    select(DATA.firstPanel);
    const row = tabs[0].parentElement; // on a phone it scrolls sideways
    row.scrollLeft = tabs[DATA.firstPanel].offsetLeft - tabs[0].offsetLeft;
  }
  followLink();
}
