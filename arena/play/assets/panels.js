// The panels beside the table: the result, the list of hands, and hints.
"use strict";

// biome-ignore lint/correctness/noUnusedVariables: the page's other scripts use it
const Panels = (() => {
  const { element } = PokerTable;
  const totals = [{ real: 0, adjusted: 0 }]; // after each hand
  let listed = 0;

  function tone(signedAmount) {
    if (signedAmount.startsWith("+")) {
      return "gain";
    }
    return signedAmount.startsWith("−") ? "loss" : "";
  }

  function drawCurves(hands) {
    let low = 0;
    let high = 0;
    for (const { real, adjusted } of totals) {
      low = Math.min(low, real, adjusted);
      high = Math.max(high, real, adjusted);
    }
    const chart = byId("curves");
    chart.toggleAttribute("hidden", hands < 2);
    chart.setAttribute("viewBox", `0 ${-high} ${hands || 1} ${high - low || 1}`);
    chart.querySelector(".zero").setAttribute("d", `M0 0H${hands}`);
    for (const line of chart.querySelectorAll("polyline")) {
      const points = totals.map((total, hand) => `${hand},${-total[line.dataset.total]}`);
      line.setAttribute("points", points.join(" "));
    }
  }

  function drawResult(result) {
    byId("played").textContent = result.hands === 1 ? "1 hand" : `${result.hands} hands`;
    for (const id of ["real", "adjusted"]) {
      byId(id).textContent = result[id];
      byId(id).className = tone(result[id]);
    }
    drawCurves(result.hands);
  }

  function handLink(hand) {
    const [cards, board] = PokerTable.sentence(null, [hand.cards, hand.board]);
    const link = element(
      "button",
      "hand-link",
      element("span", "number muted", hand.number),
      cards,
    );
    link.title = "Replay this hand";
    if (hand.board.length) {
      board.classList.add("on");
      link.append(board);
    }
    if (hand.flagged) {
      const flag = element("span", "warning", "!");
      flag.title = "A bot failed or was corrected";
      link.append(flag);
    }
    link.append(element("span", `profit ${tone(hand.profit)}`, hand.profit));
    return link;
  }

  /** Add the hands that are new, latest first. Returns how many are listed. */
  function listHands(hands, replay) {
    for (const hand of hands.filter(({ number }) => number > listed)) {
      listed = hand.number;
      if (hand.totals) {
        const [real, adjusted] = hand.totals;
        totals.push({ real, adjusted });
      }
      const link = handLink(hand);
      link.addEventListener("click", () => replay(hand.number));
      byId("hands").prepend(link);
    }
    return listed;
  }

  function listAdvisers(names) {
    const select = byId("adviser");
    const offered = [...select.options].map((option) => option.value);
    if (JSON.stringify(offered) === JSON.stringify(names)) {
      return;
    }
    const chosen = select.value;
    select.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
  }

  /** A choice that bets is a button, which sets that amount. */
  function choiceRow({ text, chance, total }, showsChance) {
    const row = element(total === null ? "div" : "button", "choice", element("b", "", text));
    row.style.setProperty("--chance", `${100 * chance}%`);
    if (showsChance) {
      row.append(element("span", "", `${Math.round(100 * chance)}%`));
    }
    if (total !== null) {
      row.addEventListener("click", () => Actions.setTotal(total));
    }
    return row;
  }

  function advice(name, hint) {
    const rows = hint.choices.map((choice) => choiceRow(choice, hint.stated));
    const lead = hint.stated ? " would play" : " chose this, and states no mix";
    return [element("p", "muted", element("bdi", "", name), lead), ...rows];
  }

  return { advice, drawResult, listAdvisers, listHands };
})();
