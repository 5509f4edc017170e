// The user's buttons and the size of their bet. The server says what is legal, and checks again.
"use strict";

// biome-ignore lint/correctness/noUnusedVariables: the page's other scripts use it
const Actions = (() => {
  const SLIDER_END = 100;
  const HALF_POT = 1; // among the shares
  const AMOUNT = /^(?<number>[\d.,]+) *(?<unit>bb|chips?)?$/i;
  const GROUPED_DIGITS = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
  const slider = byId("slider");
  const amount = byId("amount");
  const shares = [...byId("shares").children];
  let bet = null; // the limits of a bet, while one is legal
  let offeredTurn;

  function label(id, text) {
    byId(id).firstElementChild.textContent = text;
  }

  function chips(value) {
    return value.toLocaleString("en", { maximumFractionDigits: 9 });
  }

  function roundTo(step, value) {
    return Number((Math.round(value / step) * step).toFixed(9));
  }

  /** The chips that the box asks for, as in "1,250", "12.5" or "25bb". NaN for other text. */
  function typedChips() {
    const typed = AMOUNT.exec(amount.value.trim());
    if (!typed) {
      return NaN;
    }
    const { number, unit } = typed.groups;
    // Some phones' keypads have only a comma for the decimal point.
    const comma = GROUPED_DIGITS.test(number) ? "" : ".";
    const value = Number(number.replaceAll(",", comma));
    return unit?.toLowerCase() === "bb" ? value * bet.bigBlind : value;
  }

  /** The total that has been chosen, or null if it is not legal. */
  function total() {
    if (!bet) {
      return null;
    }
    const value = roundTo(bet.chip, typedChips());
    return value >= bet.min && value <= bet.max ? value : null;
  }

  /** What the bet button says. For an amount that is refused, it gives the limit. */
  function betLabel() {
    const chosen = total();
    if (chosen !== null) {
      return `${chosen === bet.max ? "All-in" : bet.verb} ${chips(chosen)}`;
    }
    if (typedChips() > bet.max) {
      return `Maximum ${chips(bet.max)}`;
    }
    return `Minimum ${chips(bet.min)}`;
  }

  function showTotal() {
    const chosen = total();
    byId("bet").disabled = chosen === null;
    byId("unit").hidden = /[a-z]/i.test(amount.value); // the user is typing a unit of their own
    label("bet", betLabel());
    for (const [index, button] of shares.entries()) {
      button.setAttribute("aria-pressed", chosen !== null && chosen === bet.shares[index]);
    }
  }

  // The slider is logarithmic, so that the usual sizes get most of its length.
  function moveSlider() {
    if (total() !== null) {
      const length = Math.log(bet.max / bet.min) || 1;
      slider.value = (SLIDER_END * Math.log(total() / bet.min)) / length;
    }
  }

  function totalAt(position) {
    if (position === 0) {
      return bet.min;
    }
    if (position === SLIDER_END) {
      return bet.max;
    }
    return roundTo(bet.bigBlind / 10, bet.min * (bet.max / bet.min) ** (position / SLIDER_END));
  }

  function setTotal(value) {
    if (!bet) {
      return;
    }
    amount.value = Math.max(bet.min, Math.min(roundTo(bet.chip, value), bet.max));
    moveSlider();
    showTotal();
  }

  function addBigBlinds(count) {
    if (bet) {
      setTotal((total() ?? bet.min) + count * bet.bigBlind);
    }
  }

  /** Show these `choices` of a `turn`, or with null no action at all. */
  function offer(turn, choices) {
    bet = choices?.bet ?? null;
    byId("fold").hidden = !choices?.owes;
    byId("call").hidden = !choices;
    byId("bet").hidden = !bet;
    byId("sizing").disabled = !bet;
    if (choices) {
      label("call", choices.call);
    }
    if (!bet) {
      return;
    }
    for (const [index, button] of shares.entries()) {
      button.disabled = bet.shares[index] === null;
    }
    if (turn !== offeredTurn) {
      setTotal(bet.shares[HALF_POT] ?? bet.min);
    }
    offeredTurn = turn;
  }

  const SIZE_KEYS = {
    "+": () => addBigBlinds(1),
    "=": () => addBigBlinds(1),
    "-": () => addBigBlinds(-1),
    t: () => amount.focus(),
  };

  function onKey(event) {
    const key = event.key.toLowerCase();
    if (event.repeat && key === "enter") {
      event.preventDefault(); // a held key acts once
      return;
    }
    if (event.ctrlKey || event.metaKey || event.altKey || byId("replayer").open) {
      return;
    }
    if (event.target === amount && key === "escape") {
      amount.blur();
    }
    if (event.target === amount || event.target.matches("select")) {
      return;
    }
    const button = document.querySelector(`[data-shortcuts~="${CSS.escape(key)}"]`);
    if (button) {
      event.preventDefault();
      if (!event.repeat && !button.hidden) {
        button.click();
      }
    } else if (key in SIZE_KEYS) {
      event.preventDefault();
      SIZE_KEYS[key]();
    }
  }

  // By the second half of a double click, the next turn's button may be under the pointer.
  function ignoreSecondClick(event) {
    if (event.detail >= 2) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  slider.addEventListener("input", () => {
    const position = slider.valueAsNumber;
    setTotal(totalAt(position));
    slider.value = position; // rounding the total must not move it
  });
  amount.addEventListener("input", () => {
    moveSlider();
    showTotal();
  });
  amount.addEventListener("focus", () => amount.select());
  for (const [index, button] of shares.entries()) {
    button.addEventListener("click", () => setTotal(bet.shares[index]));
  }
  addEventListener("keydown", onKey);
  byId("buttons").addEventListener("click", ignoreSecondClick, { capture: true });

  return { offer, setTotal, total };
})();
