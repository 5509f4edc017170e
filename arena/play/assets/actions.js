// The user's buttons and the size of their bet. The server says what is legal, and checks again.
"use strict";

const Actions = (() => {
  const [slider, amount] = [byId("slider"), byId("amount")];
  const shares = [...byId("shares").children];
  const label = (id, text) => (byId(id).firstChild.textContent = text);
  const chips = (value) => value.toLocaleString("en", { maximumFractionDigits: 9 });
  let bet = null; // the limits of a bet, while one is legal
  let offeredTurn;

  function roundTo(step, value) {
    return Number((Math.round(value / step) * step).toFixed(9));
  }

  /** The total that has been chosen, or null if it is not legal. */
  function total() {
    const value = bet && roundTo(bet.chip, amount.valueAsNumber);
    return bet && value >= bet.min && value <= bet.max ? value : null;
  }

  function showTotal() {
    const chosen = total();
    byId("bet").disabled = chosen === null;
    if (chosen === null) label("bet", `${chips(bet.min)} to ${chips(bet.max)}`);
    else label("bet", `${chosen === bet.max ? "All-in" : bet.verb} ${chips(chosen)}`);
    shares.forEach((button, index) => button.setAttribute("aria-pressed", chosen !== null && chosen === bet.shares[index]));
  }

  // The slider is logarithmic, so that the usual sizes get most of its length.
  function moveSlider() {
    if (total() !== null) slider.value = (100 * Math.log(total() / bet.min)) / (Math.log(bet.max / bet.min) || 1);
  }

  function setTotal(value) {
    if (!bet) return;
    amount.value = Math.max(bet.min, Math.min(roundTo(bet.chip, value), bet.max));
    moveSlider();
    showTotal();
  }

  slider.addEventListener("input", () => {
    const [at, between] = [slider.value, bet.min * (bet.max / bet.min) ** (slider.value / 100)];
    setTotal({ 0: bet.min, 100: bet.max }[at] ?? roundTo(bet.bigBlind / 10, between));
    slider.value = at;
  });
  amount.addEventListener("input", () => (moveSlider(), showTotal()));
  amount.addEventListener("focus", () => amount.select());
  shares.forEach((button, index) => button.addEventListener("click", () => setTotal(bet.shares[index])));

  /** Show these `choices` of a `turn`, or with null no action at all. */
  function offer(turn, choices) {
    bet = choices?.bet ?? null;
    byId("fold").hidden = !choices?.owes;
    byId("call").hidden = !choices;
    byId("bet").hidden = byId("sizing").disabled = !bet;
    if (choices) label("call", choices.call);
    if (!bet) return;
    shares.forEach((button, index) => (button.disabled = bet.shares[index] === null));
    if (turn !== offeredTurn) setTotal(bet.shares[1] ?? bet.min);
    offeredTurn = turn;
  }

  const nudge = (bigBlinds) => bet && setTotal((total() ?? bet.min) + bigBlinds * bet.bigBlind);
  const SIZE_KEYS = { "+": () => nudge(1), "=": () => nudge(1), "-": () => nudge(-1), t: () => amount.focus() };

  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (event.repeat && key === "enter") return event.preventDefault(); // a held key acts once
    if (event.ctrlKey || event.metaKey || event.altKey || byId("replayer").open) return;
    if (event.target.matches("select") || (event.target === amount && !/^[a-z]$/.test(key))) return;
    const button = document.querySelector(`[data-shortcut="${CSS.escape(key === "r" ? "b" : key)}"]`);
    if (!button && !SIZE_KEYS[key]) return;
    event.preventDefault();
    if (!button) SIZE_KEYS[key]();
    else if (!event.repeat && !button.hidden) button.click();
  });
  // By the second half of a double click, the next turn's button may be under the pointer.
  byId("buttons").addEventListener("click", (event) => {
    if (event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });

  return { offer, setTotal, total };
})();
