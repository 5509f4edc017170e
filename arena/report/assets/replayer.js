// The dialog that steps through a hand. hand_data.py describes a hand.
"use strict";

const Replayer = (() => {
  const { element } = PokerTable;
  const dialog = document.getElementById("replayer");
  const part = (selector) => dialog.querySelector(selector);
  let load, key, shown, steps, step;

  /** A hand's steps, each with its whole view, and each decision with its whole line of Python. */
  function expand(hand) {
    let [view, line] = [hand.start, ""];
    return hand.steps.map((each) => {
      view = PokerTable.changed(view, each.changes);
      if (!each.spot) return { ...each, view };
      const [old, [start, text, end]] = [[...line], each.spot];
      line = [...old.slice(0, start), text, ...old.slice(old.length - end)].join("");
      return { ...each, view, spot: line };
    });
  }

  function words({ view, text, note }) {
    return [...PokerTable.sentence(view, text), ...(note ? [" ", element("small", "warning", note)] : [])];
  }

  /** Fill `holder` with a line of Python and a button that copies it. */
  function drawSpot(holder, line, title) {
    holder.classList.add("spot-line");
    if (!line) return holder.replaceChildren(element("p", "muted", "Step to a decision for the Python that rebuilds it."));
    const [code, copy] = [element("code", "", line), element("button", "", "Copy")];
    copy.addEventListener("click", () => {
      getSelection().selectAllChildren(code); // for Ctrl-C, where the page may not use the clipboard
      navigator.clipboard?.writeText(line).then(() => (copy.textContent = "Copied"), () => {});
    });
    holder.replaceChildren(element("p", "muted", title), copy, code);
  }

  function show(wanted) {
    step = Math.max(0, Math.min(wanted, steps.length - 1));
    PokerTable.draw(part("#replay-table"), steps[step].view, shown.seat);
    PokerTable.drawPots(part("#replay-pots"), steps[step].view);
    drawSpot(part("#replay-spot"), steps[step].spot, "The state before this decision");
    part(".caption").replaceChildren(...words(steps[step]));
    [...part(".log").children].forEach((line, index) => {
      line.classList.toggle("now", index === step);
      line.classList.toggle("later", index > step);
    });
    const [log, now] = [part(".log"), part(".now")];
    log.scrollTop = now.offsetTop - log.clientHeight / 2;
  }

  // An open replayer is one entry in the browser's history, so Back closes it.
  const keyInHistory = () => history.state?.replay;

  async function followHistory(startAt) {
    const wanted = keyInHistory();
    const found = wanted === undefined ? null : await load(wanted);
    if (wanted !== keyInHistory()) return;
    if (!found?.hand.steps.length) return dialog.close();
    [key, shown, steps] = [wanted, found, expand(found.hand)];
    part("#replay-title").replaceChildren(`Hand ${shown.hand.label}`, element("small", "muted", shown.subtitle));
    part(".examples span").textContent = `${shown.others.indexOf(key) + 1} of ${shown.others.length}`;
    part("#replay-unit").textContent = shown.hand.unit;
    part("#replay-problems").replaceChildren(...problems(shown.hand));
    part(".log").replaceChildren(...steps.map((each, index) => {
      const line = element("li", index && index === shown.decision ? "decision" : "", ...words(each));
      line.addEventListener("click", () => show(index));
      return line;
    }));
    if (!dialog.open) dialog.showModal();
    show(startAt ?? shown.decision ?? 0);
  }

  /** The tracebacks that came with a hand, as nodes. */
  function problems(hand) {
    return (hand.problems ?? []).map(([title, text]) =>
      element("div", "problem", element("b", "", title), element("pre", "", text)));
  }

  function choose(chosen, startAt) {
    history[keyInHistory() === undefined ? "pushState" : "replaceState"]({ replay: chosen }, "");
    followHistory(startAt);
  }

  const turn = (by) => choose(shown.others.at((shown.others.indexOf(key) + by) % shown.others.length));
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
  // The content fills the dialog, so only the backdrop has the dialog itself as its target.
  // Selecting text can end out there too, and so can the second half of the click that opened it.
  let pressed;
  dialog.addEventListener("pointerdown", ({ target }) => (pressed = target));
  dialog.addEventListener("click", ({ target, detail }) => {
    KEYS[target.closest("[data-key]")?.dataset.key]?.();
    if (target.id === "replay-close" || (target === dialog && pressed === dialog && detail < 2)) dialog.close();
  });
  dialog.addEventListener("close", () => !dialog.open && keyInHistory() !== undefined && history.back());
  addEventListener("resize", () => dialog.open && show(step));

  /**
   * `loader(key)` gives, or promises, {hand, seat, subtitle, others, decision}: `others` are the keys
   * to page through, and `decision` is a step to mark. Returns `choose(key, step)`, which opens one.
   */
  function attach(loader) {
    load = loader;
    addEventListener("popstate", () => followHistory());
    followHistory();
    return choose;
  }

  return { attach, drawSpot, expand, problems, words };
})();
