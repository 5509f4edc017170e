// Draws a poker table from plain data. It needs only table.css and the theme's colours.
// table_view.py describes the data. No rule of the game and no arithmetic on amounts is in here,
// and text only ever enters the page as text nodes.
"use strict";

// biome-ignore lint/correctness/noUnusedVariables: the page's other scripts use it
const PokerTable = (() => {
  const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
  const BOARD_CARDS = 5;
  const DEALT = ".board .card:not(.gap)";
  const WORTH_SKIPPING = 5; // letters that two names must share before that part is cut

  function element(tag, className, ...children) {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
  }

  function card(name) {
    if (!name) {
      return element("span", "card back");
    }
    const [rank, suit] = name;
    return element("span", `card ${suit}`, rank, element("small", "", SUITS[suit]));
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
    const cards = element("div", "cards", card(first), card(second));
    const plate = element("div", "plate", cards, details, name, stack);
    name.dir = "auto";
    plate.title = view.names[seat];
    if (seat === view.dealer) {
      stack.append(element("span", "dealer", "D"));
    }
    if (equity) {
      details.append(element("span", "equity", equity));
      plate.style.setProperty("--equity", equity.replace(/[<>]/, ""));
    }
    const bet = element("span", "bet", view.bets[seat]);
    const drawn = element("div", "seat", plate, element("div", "chips", bet));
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
    const across = Number(style.getPropertyValue("--across"));
    const tall = Number(style.getPropertyValue("--tall"));
    const wanted = Math.min(tall, Math.floor(seats.length / 3));
    const column = Math.max(wanted, Math.ceil(seats.length / 2) - across);
    const inRows = seats.length - 2 * column;
    const usualBottom = inRows > 4 ? 3 : 1; // odd, so that the viewer is in the middle
    const bottom = Math.max(usualBottom, inRows - across);
    const bottomRight = seats.length - Math.floor(bottom / 2);
    const clockwise = [...seats.slice(bottomRight), ...seats.slice(0, bottomRight)];
    const counts = { bottom, left: column, top: inRows - bottom, right: column };
    return Object.entries(counts).map(([side, count]) =>
      element("div", `side ${side}`, ...clockwise.splice(0, count)),
    );
  }

  function letters(name) {
    return Array.from(new Intl.Segmenter().segment(name), (each) => each.segment);
  }

  function commonLength(one, other) {
    const firstDifference = one.findIndex((letter, at) => letter !== other[at]);
    return firstDifference < 0 ? one.length : firstDifference;
  }

  // Two versions of a bot differ at the end, so a long name is cut before the difference.
  function showDifference(label, names) {
    const own = letters(label.textContent);
    const others = names.filter((name) => name && name !== label.textContent);
    let start = Math.max(...others.map((other) => commonLength(own, letters(other))));
    if (start < WORTH_SKIPPING) {
      return;
    }
    // A number is shown whole.
    while (start < own.length && /\d/.test(own[start - 1])) {
      start--;
    }
    label.classList.add("shortened");
    label.replaceChildren(
      element("span", "", own.slice(0, start).join("")),
      element("span", "", own.slice(start).join("")),
    );
  }

  function drawBoard(cards) {
    const board = element("div", "board", ...cards.map(card));
    while (board.children.length < BOARD_CARDS) {
      board.append(element("span", "card gap"));
    }
    return board;
  }

  /** Fill `holder` with the table, as seen from the seat `viewer`. Draw again when its size changes. */
  function draw(holder, view, viewer) {
    const seats = view.names
      .map((_, turn) => (viewer + turn) % view.names.length)
      .filter((seat) => view.names[seat] !== null)
      .map((seat) => drawSeat(view, seat));
    seats[0].classList.add("viewer");
    const boards = view.boards.map(drawBoard);
    const middle = element("div", "middle", element("div", "pot", view.pot), ...boards);
    const dealtBefore = holder.querySelectorAll(DEALT).length;
    for (const each of [...middle.querySelectorAll(DEALT)].slice(dealtBefore)) {
      each.classList.add("fresh");
    }
    holder.classList.add("table");
    holder.replaceChildren(element("div", "felt"), middle, ...drawSides(holder, seats));
    for (const label of holder.querySelectorAll(".who")) {
      if (label.scrollWidth > label.clientWidth) {
        showDifference(label, view.names);
      }
    }
  }

  /** A sentence whose parts are text, seat numbers or lists of cards, as nodes. */
  function sentence(view, parts) {
    return parts.map((part) => {
      if (Array.isArray(part)) {
        return element("span", "cards", ...part.map(card));
      }
      return typeof part === "number" ? element("bdi", "", view.names[part]) : part;
    });
  }

  /** Fill the list `holder` with each pot, who can win it or did, and the rake. */
  function drawPots(holder, view) {
    holder.classList.add("pots");
    holder.replaceChildren();
    for (const [title, ...parts] of view.pots) {
      holder.append(element("li", "", element("b", "", title), ...sentence(view, parts)));
    }
  }

  return { changed, draw, drawPots, element, sentence };
})();
