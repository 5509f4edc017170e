// The panels beside the table: the result, the list of hands, and hints.
"use strict";

const Panels = (() => {
  const { element } = PokerTable;
  const tone = (text) => ({ "+": "gain", "−": "loss" })[text[0]] ?? "";
  const points = [[0, 0]]; // the real and the adjusted total after each hand
  let listed = 0;

  function drawResult(result) {
    byId("played").textContent = `${result.hands} hand${result.hands === 1 ? "" : "s"}`;
    for (const id of ["real", "adjusted"]) Object.assign(byId(id), { textContent: result[id], className: tone(result[id]) });
    const [low, high] = [Math.min, Math.max].map((pick) => points.flat().reduce((a, b) => pick(a, b)));
    const chart = byId("curves");
    chart.toggleAttribute("hidden", result.hands < 2);
    chart.setAttribute("viewBox", `0 ${-high} ${result.hands || 1} ${high - low || 1}`);
    chart.querySelector(".zero").setAttribute("d", `M0 0H${result.hands}`);
    chart.querySelectorAll("polyline").forEach((line, which) =>
      line.setAttribute("points", points.map((point, hand) => `${hand},${-point[which]}`).join(" ")));
  }

  /** Add the hands that are new, latest first. Returns how many are listed. */
  function listHands(hands, replay) {
    for (const hand of hands.filter(({ number }) => number > listed)) {
      listed = hand.number;
      if (hand.totals) points.push(hand.totals);
      const [cards, board] = PokerTable.sentence(null, [hand.cards, hand.board]);
      const profit = element("span", `profit ${tone(hand.profit)}`, hand.profit);
      const link = element("button", "hand-link", element("span", "number muted", hand.number), cards, profit);
      if (hand.board.length) profit.before(Object.assign(board, { className: "cards on" }));
      if (hand.flagged) profit.before(Object.assign(element("span", "warning", "!"), { title: "A bot failed or was corrected" }));
      link.title = "Replay this hand";
      link.addEventListener("click", () => replay(hand.number));
      byId("hands").prepend(link);
    }
    return listed;
  }

  function listAdvisers(names) {
    const select = byId("adviser");
    if (JSON.stringify([...select.options].map((option) => option.value)) === JSON.stringify(names)) return;
    const chosen = select.value;
    select.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
  }

  function advice(name, hint) {
    const rows = hint.choices.map(({ text, chance, total }) => {
      const share = hint.stated ? [element("span", "", `${Math.round(100 * chance)}%`)] : [];
      const row = element(total === null ? "div" : "button", "choice", element("b", "", text), ...share);
      row.style.setProperty("--chance", `${100 * chance}%`);
      if (total !== null) row.addEventListener("click", () => Actions.setTotal(total));
      return row;
    });
    const lead = hint.stated ? " would play" : " chose this, and states no mix";
    return [element("p", "muted", element("bdi", "", name), lead), ...rows];
  }

  return { advice, drawResult, listAdvisers, listHands };
})();
