// The pots under the table. The buttons stay on the screen, so a long list can run behind them.
"use strict";

// biome-ignore lint/correctness/noUnusedVariables: the page's other scripts use it
const Pots = (() => {
  const list = byId("pots");

  /** The pots that end below this element's top edge. */
  function potsBehind(cover) {
    const edge = cover.getBoundingClientRect().top + 1;
    return [...list.children].filter((pot) => pot.getBoundingClientRect().bottom > edge);
  }

  function countHidden() {
    say("more-pots", ""); // it takes room itself
    if (potsBehind(byId("actions")).length) {
      say("more-pots", "↓");
      const count = potsBehind(byId("actions")).length;
      say("more-pots", count === 1 ? "↓ 1 more pot" : `↓ ${count} more pots`);
    }
  }

  /** If the pots do not fit, each gets one line, and unused bet controls give up their room. */
  function draw(view) {
    const game = byId("game");
    PokerTable.drawPots(list, view);
    for (const pot of list.children) {
      pot.title = pot.textContent;
    }
    say("more-pots", "");
    game.classList.remove("crowded");
    const isTooTall = game.getBoundingClientRect().bottom + scrollY > innerHeight;
    const isCovered = potsBehind(byId("actions")).length > 0;
    game.classList.toggle("crowded", view.pots.length > 0 && (isTooTall || isCovered));
    countHidden();
  }

  byId("more-pots").addEventListener("click", () => {
    list.lastElementChild.scrollIntoView({ block: "center" });
  });
  addEventListener("scroll", countHidden, { capture: true });

  return { draw };
})();
