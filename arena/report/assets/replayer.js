// Steps through an example hand. The steps come ready-made; no rule of the game is in here.
"use strict";
{
  const dialog = document.getElementById("replayer");
  const part = (selector) => dialog.querySelector(selector);
  const EMPTY = 1e-9; // what rounding can leave of a stack
  let links, link, hand, hero, step;

  function card(name) {
    if (!name) return element("span", "card back");
    return element("span", `card ${name[1]}`, name[0], element("small", "", SUITS[name[1]]));
  }

  function tableAfter(last) {
    const seats = hand.seats.map((seat) => ({ ...seat, bet: 0, said: "" }));
    const table = { seats, pot: 0, shown: 0, equity: hand.equity };
    for (const each of hand.steps.slice(0, last + 1)) {
      const seat = seats[each.seat];
      // While a seat folds, it still shows the equity that it gives up.
      const folding = each.kind === "fold" && each === hand.steps[last];
      if (each.equity && !folding) table.equity = each.equity;
      table.shown = each.shown ?? table.shown;
      if (seat) {
        seat.stack -= each.paid;
        table.pot += each.paid;
        if (each.kind !== "ante") seat.bet += each.paid;
        seat.folded = each.kind === "fold" && !folding;
        seat.said = folding || ["check", "call", "bet", "raise"].includes(each.kind) ? each.kind : "";
      } else {
        seats.forEach((other, index) => {
          Object.assign(other, { bet: 0, said: "", won: each.won?.[index] });
          if (each.won) other.stack += other.won;
        });
      }
    }
    return table;
  }

  function drawSeat(seat, index, equity) {
    const stack = seat.stack < EMPTY && seat.won === undefined ? "all-in" : amount(seat.stack);
    const plate = element(
      "div", "plate",
      keepEnd(element("div", "who", seat.name)),
      element("div", "holds", element("span", "muted", seat.position), element("b", "", stack)),
    );
    plate.title = seat.name;
    if (equity !== null) {
      plate.append(element("div", "equity", `${equity}%`));
      plate.style.setProperty("--equity", `${equity}%`);
    }
    const cards = element("div", "cards", card(seat.cards[0]), card(seat.cards[1]));
    if (index === hand.dealer) cards.append(element("span", "dealer", "D"));
    const drawn = element("div", "seat", cards, plate);
    drawn.classList.toggle("folded", Boolean(seat.folded));
    drawn.classList.toggle("acting", hand.steps[step].seat === index);
    drawn.classList.toggle("winner", seat.won > 0);
    const bet = seat.bet > EMPTY && !["fold", "check"].includes(seat.said) ? amount(seat.bet) : "";
    const chips = seat.won ? `wins ${amount(seat.won)}` : `${seat.said} ${bet}`.trim();
    drawn.append(element("div", seat.won ? "bet won" : "bet", chips));
    const [x, y] = place(index - hero, hand.seats.length);
    drawn.dataset.side = y === 1 ? "bottom" : y === -1 ? "top" : x < 0 ? "left" : "right";
    drawn.style.setProperty("--x", x);
    drawn.style.setProperty("--y", y);
    return drawn;
  }

  // Clockwise from the bottom, where the agent that the example is about sits. Rows and columns
  // keep any number of seats from overlapping, as an ellipse does not.
  function place(turn, seats) {
    const column = Math.min(Math.floor((seats - 1) / 2), seats > 12 ? 4 : seats > 7 ? 3 : 2);
    const bottom = seats - 2 * column > 4 ? 3 : 1;
    const top = seats - 2 * column - bottom;
    const spread = (count, end) => Array.from({ length: count }, (_, at) => end * ((2 * at + 1) / count - 1));
    const rows = column === 1 ? [-0.45] : spread(column, -0.92);
    const ring = [
      ...spread(bottom, -0.9).map((x) => [x, 1]),
      ...rows.map((y) => [-1, y]),
      ...spread(top, 0.9).map((x) => [x, -1]),
      ...rows.map((y) => [1, y]).reverse(),
    ];
    return ring.at((turn + (bottom - 1) / 2) % seats);
  }

  function words(each) {
    if (each.won) {
      const wins = hand.seats.flatMap((seat, index) =>
        each.won[index] > 0 ? [element("bdi", "", seat.name), ` wins ${amount(each.won[index])}. `] : []);
      return [element("b", "", `${each.text}: `), ...wins];
    }
    if (each.shown) {
      const fresh = hand.board.slice(each.shown > 3 ? each.shown - 1 : 0, each.shown);
      return [element("b", "", `${each.text} `), element("span", "cards", ...fresh.map(card))];
    }
    const note = each.note ? [" ", element("small", "warning", each.note)] : [];
    return [element("bdi", "", hand.seats[each.seat].name), ` ${each.text}`, ...note];
  }

  function show(wanted) {
    step = Math.max(0, Math.min(wanted, hand.steps.length - 1));
    const table = tableAfter(step);
    part(".pot").textContent = `Pot ${amount(table.pot)}`;
    part(".board").replaceChildren(...[0, 1, 2, 3, 4].map((index) =>
      index < table.shown ? card(hand.board[index]) : element("span", "card gap")));
    part(".seats").replaceChildren(...table.seats.map((seat, index) => drawSeat(seat, index, table.equity[index])));
    part(".caption").replaceChildren(...words(hand.steps[step]));
    [...part(".log").children].forEach((line, index) => {
      line.classList.toggle("now", index === step);
      line.classList.toggle("later", index > step);
    });
    const [log, now] = [part(".log"), part(".now")];
    log.scrollTop = now.offsetTop - log.clientHeight / 2;
  }

  function open(chosen) {
    link = chosen;
    links = [...link.closest(".agent").querySelectorAll(".hand-link")];
    hand = DATA.hands[link.dataset.hand];
    hero = Number(link.dataset.seat);
    const decision = Number(link.dataset.step);
    const reason = link.closest(".leak, .fault").querySelector("p").textContent;
    part("#replay-title").replaceChildren(`Hand ${hand.label}`, element("small", "muted", reason));
    part(".examples span").textContent = `${links.indexOf(link) + 1} of ${links.length}`;
    part(".table").dataset.crowd = hand.seats.length > 9 ? "packed" : hand.seats.length > 6 ? "full" : "few";
    part("#against-random").hidden = hand.seats.every((seat) => seat.cards.length);
    part(".log").replaceChildren(...hand.steps.map((each, index) => {
      const line = element("li", decision && index === decision ? "decision" : "", ...words(each));
      line.addEventListener("click", () => show(index));
      return line;
    }));
    if (!dialog.open) dialog.showModal();
    show(decision);
  }

  const turn = (by) => open(links.at((links.indexOf(link) + by) % links.length));
  const KEYS = {
    ArrowLeft: () => show(step - 1),
    ArrowRight: () => show(step + 1),
    Home: () => show(0),
    End: () => show(Infinity),
    ArrowUp: () => turn(-1),
    ArrowDown: () => turn(1),
  };

  addEventListener("keydown", (event) => {
    if (!dialog.open || !KEYS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    KEYS[event.key]();
  });
  dialog.addEventListener("click", ({ target }) => {
    if (target.dataset.key) KEYS[target.dataset.key]();
    if (target.id === "replay-close") dialog.close();
  });
  document.querySelectorAll(".hand-link").forEach((each) => each.addEventListener("click", () => open(each)));
}
