// Draws a poker table from plain data. It needs only table.css and the theme's colours.
// table_view.py describes the data. No rule of the game and no arithmetic on amounts is in here,
// and text only ever enters the page as text nodes.
"use strict";

const PokerTable = (() => {
  const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
  const WORTH_SKIPPING = 5; // letters that two names must share before that part is cut

  function element(tag, className, ...children) {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
  }

  function card(name) {
    if (!name) return element("span", "card back");
    return element("span", `card ${name[1]}`, name[0], element("small", "", SUITS[name[1]]));
  }

  /** The view after a step's changes. A list with an entry per seat may change at some seats only. */
  function changed(view, changes) {
    const next = { ...view };
    for (const [key, value] of Object.entries(changes)) {
      const bySeat = value?.constructor === Object;
      next[key] = bySeat ? Object.assign([...view[key]], value) : value;
    }
    return next;
  }

  function drawSeat(view, seat) {
    const [first, second] = view.hands[seat];
    const equity = view.equities[seat];
    const name = element("div", "who", view.names[seat]);
    const stack = element("div", "holds", element("b", "", view.stacks[seat]));
    const details = element("div", "details", element("span", "position", view.positions[seat]));
    const plate = element("div", "plate", element("div", "cards", card(first), card(second)), details, name, stack);
    name.dir = "auto";
    plate.title = view.names[seat];
    if (seat === view.dealer) stack.append(element("span", "dealer", "D"));
    if (equity) {
      details.append(element("span", "equity", equity));
      plate.style.setProperty("--equity", equity.replace(/[<>]/, ""));
    }
    const drawn = element("div", "seat", plate, element("div", "chips", element("span", "bet", view.bets[seat])));
    drawn.classList.toggle("betting", /\d/.test(view.bets[seat]));
    drawn.classList.toggle("folded", view.folded[seat]);
    drawn.classList.toggle("acting", view.acting === seat);
    drawn.classList.toggle("turn", view.turn === seat);
    drawn.classList.toggle("winner", view.winners[seat]);
    return drawn;
  }

  // Two rows and two columns of a grid cannot overlap, whatever the font. table.css says how many
  // seats fit in a row, and how many a column should have.
  function drawSides(holder, seats) {
    const style = getComputedStyle(holder);
    const [across, tall] = ["--across", "--tall"].map((name) => Number(style.getPropertyValue(name)));
    const wanted = Math.min(tall, Math.floor(seats.length / 3));
    const column = Math.max(wanted, Math.ceil(seats.length / 2) - across);
    const inRows = seats.length - 2 * column;
    const bottom = Math.max(inRows > 4 ? 3 : 1, inRows - across);
    const clockwise = [...seats.splice(seats.length - Math.floor(bottom / 2)), ...seats];
    const counts = { bottom, left: column, top: inRows - bottom, right: column };
    return Object.entries(counts).map(([side, count]) => element("div", `side ${side}`, ...clockwise.splice(0, count)));
  }

  // Two versions of a bot differ at the end, so a name that does not fit is cut before the difference.
  function showDifference(label, names) {
    const letters = (name) => Array.from(new Intl.Segmenter().segment(name), (each) => each.segment);
    const own = letters(label.textContent);
    const shared = names.filter((name) => name && name !== label.textContent).map(letters)
      .map((other) => [...own, null].findIndex((letter, at) => letter !== other[at]));
    let start = Math.max(...shared);
    if (start < WORTH_SKIPPING) return;
    while (start < own.length && /\d/.test(own[start - 1])) start--;
    label.classList.add("shortened");
    label.replaceChildren(...[own.slice(0, start), own.slice(start)].map((part) => element("span", "", part.join(""))));
  }

  /** Fill `holder` with the table, as seen from the seat `viewer`. Draw again when its size changes. */
  function draw(holder, view, viewer) {
    const seats = view.names.map((_, turn) => (viewer + turn) % view.names.length)
      .filter((seat) => view.names[seat] !== null)
      .map((seat) => drawSeat(view, seat));
    seats[0].classList.add("viewer");
    const boards = view.boards.map((cards) =>
      element("div", "board", ...[0, 1, 2, 3, 4].map((at) => (cards[at] ? card(cards[at]) : element("span", "card gap")))));
    const middle = element("div", "middle", element("div", "pot", view.pot), ...boards);
    const DEALT = ".board .card:not(.gap)";
    const fresh = [...middle.querySelectorAll(DEALT)].slice(holder.querySelectorAll(DEALT).length);
    fresh.forEach((each) => each.classList.add("fresh"));
    holder.classList.add("table");
    holder.replaceChildren(element("div", "felt"), middle, ...drawSides(holder, seats));
    [...holder.querySelectorAll(".who")]
      .filter((label) => label.scrollWidth > label.clientWidth)
      .forEach((label) => showDifference(label, view.names));
  }

  /** A sentence whose parts are text, seat numbers or lists of cards, as nodes. */
  function sentence(view, parts) {
    return parts.map((part) => {
      if (Array.isArray(part)) return element("span", "cards", ...part.map(card));
      return typeof part === "number" ? element("bdi", "", view.names[part]) : part;
    });
  }

  /** Fill the list `holder` with each pot, who can win it or did, and the rake. */
  function drawPots(holder, view) {
    holder.classList.add("pots");
    holder.replaceChildren(...view.pots.map(([title, ...parts]) =>
      element("li", "", element("b", "", title), ...sentence(view, parts))));
  }

  return { changed, draw, drawPots, element, sentence };
})();
