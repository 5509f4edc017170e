// The tabs of the agents, and their 13 x 13 grids.
"use strict";
{
  const tabs = [...document.querySelectorAll("[role=tab]")];
  const panels = [...document.querySelectorAll(".agent")];
  const ENOUGH_HANDS = 30; // fewer say nothing about a starting hand, however alike they went

  function describe(name, cell) {
    if (!cell) return `${name}: never seen`;
    const [hands, chances, called, raised, earned, margin] = cell;
    const percent = (times) => `${amount((100 * times) / chances, 0)}%`;
    const play = chances ? `, raised ${percent(raised)}, called ${percent(called)}` : "";
    const spread = hands >= ENOUGH_HANDS ? ` ±${amount(margin)}` : "";
    return `${name}: ${amount(hands)} dealt${play}, earned ${signed(earned)}${spread} bb per hand`;
  }

  function drawGrids(panel, grid) {
    // The few largest results would make every other colour pale, so the scale ends below them.
    const sizes = grid.filter(Boolean).map((cell) => Math.abs(cell[4])).sort((a, b) => a - b);
    const top = sizes[Math.floor(0.95 * sizes.length)] || 1;
    DATA.classes.forEach((name, index) => {
      const plays = element("div", grid[index] ? "" : "unseen", name);
      const earns = element("div", plays.className, name);
      if (grid[index]) {
        const [hands, chances, called, raised, earned, margin] = grid[index];
        const sure = hands >= ENOUGH_HANDS && Math.abs(earned) > margin;
        const heat = Math.min(Math.abs(earned) / top, 1) ** 0.6;
        plays.style.setProperty("--raised", `${(100 * raised) / (chances || 1)}%`);
        plays.style.setProperty("--played", `${(100 * (raised + called)) / (chances || 1)}%`);
        earns.style.setProperty("--tint", earned > 0 ? "var(--up)" : "var(--down)");
        earns.style.setProperty("--heat", sure ? 0.25 + 0.75 * heat : 0.2 * heat);
        earns.append(element("small", "", signed(earned, Math.abs(earned) < 10 ? 1 : 0)));
      }
      for (const square of [plays, earns]) {
        square.addEventListener("pointerenter", () => {
          panel.querySelectorAll(".pointed").forEach((other) => other.classList.remove("pointed"));
          [plays, earns].forEach((twin) => twin.classList.add("pointed"));
          panel.querySelector(".readout").textContent = describe(name, grid[index]);
        });
      }
      panel.querySelector(".plays").append(plays);
      panel.querySelector(".earns").append(earns);
    });
  }

  function select(chosen) {
    tabs.forEach((tab, index) => {
      tab.setAttribute("aria-selected", index === chosen);
      panels[index].hidden = index !== chosen;
    });
    if (panels[chosen].querySelector(".grid:empty")) drawGrids(panels[chosen], DATA.grids[chosen]);
  }

  function followLink() {
    const chosen = panels.findIndex((panel) => `#${panel.id}` === location.hash);
    if (chosen < 0) return;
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
  const own = document.querySelector(".ranking .subject");
  if (own) own.closest(".scroll").scrollTop = own.offsetTop - 3 * own.offsetHeight;
  followLink();
}
