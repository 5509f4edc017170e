// The dialog that steps through a hand. hand_data.py describes a hand.
"use strict";

// biome-ignore lint/correctness/noUnusedVariables: the page's other scripts use it
const Replayer = (() => {
  const { element } = PokerTable;
  const dialog = document.getElementById("replayer");
  const part = (selector) => dialog.querySelector(selector);
  let load; // gives the hand of a key; see `attach`
  let key; // of the hand that is open
  let shown; // what `load` gave for it
  let steps;
  let step;

  /** Apply an edit of hand_data.py, which counts whole characters. */
  function edited(line, [keptAtStart, text, keptAtEnd]) {
    const old = [...line];
    return [...old.slice(0, keptAtStart), text, ...old.slice(old.length - keptAtEnd)].join("");
  }

  /** A hand's steps, each with its whole view, and each decision with its whole line of Python. */
  function expand(hand) {
    let view = hand.start;
    let line = "";
    return hand.steps.map((each) => {
      view = PokerTable.changed(view, each.changes);
      if (!each.spot) {
        return { ...each, view };
      }
      line = edited(line, each.spot);
      return { ...each, view, spot: line };
    });
  }

  function words({ view, text, note }) {
    const nodes = PokerTable.sentence(view, text);
    if (note) {
      nodes.push(" ", element("small", "warning", note));
    }
    return nodes;
  }

  /** A step's line in a log: its words, and under them what the bot noted. */
  function logWords(each) {
    const nodes = words(each);
    if (each.botNote) {
      const note = element("span", "bot-note", each.botNote);
      note.dir = "auto";
      nodes.push(note);
    }
    return nodes;
  }

  /** Fill `holder` with a call of `spot`, its import, and a button that copies it. */
  function drawSpot(holder, line, title) {
    holder.classList.add("spot-line");
    if (!line) {
      const advice = "Step to a decision for the Python that rebuilds it.";
      holder.replaceChildren(element("p", "muted", advice));
      return;
    }
    const code = element("code", "", `from arena import spot\n${line}`);
    const copy = element("button", "", "Copy");
    copy.addEventListener("click", async () => {
      getSelection().selectAllChildren(code);
      try {
        await navigator.clipboard.writeText(code.textContent);
        copy.textContent = "Copied";
      } catch {
        // The page may not use the clipboard, but the text is selected for Ctrl-C.
      }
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
    const log = part(".log");
    const now = part(".now");
    log.scrollTop = now.offsetTop - Math.max(0, log.clientHeight - now.offsetHeight) / 2;
  }

  // An open replayer is one entry in the browser's history, so Back closes it.
  const keyInHistory = () => history.state?.replay;

  async function followHistory(startAt) {
    const wanted = keyInHistory();
    const found = wanted === undefined ? null : await load(wanted);
    if (wanted !== keyInHistory()) {
      return;
    }
    if (!found?.hand.steps.length) {
      dialog.close();
      return;
    }
    key = wanted;
    shown = found;
    steps = expand(found.hand);
    part("#replay-title").replaceChildren(
      `Hand ${shown.hand.label}`,
      element("small", "muted", shown.subtitle),
    );
    part(".examples span").textContent =
      `${shown.others.indexOf(key) + 1} of ${shown.others.length}`;
    part("#replay-unit").textContent = shown.hand.unit;
    part("#replay-problems").replaceChildren(...problems(shown.hand));
    part(".log").replaceChildren(...steps.map(logLine));
    if (!dialog.open) {
      dialog.showModal();
    }
    show(startAt ?? shown.decision ?? 0);
  }

  function logLine(each, index) {
    const line = element("li", "", ...logWords(each));
    line.classList.toggle("decision", index > 0 && index === shown.decision);
    line.addEventListener("click", () => show(index));
    return line;
  }

  /** The tracebacks that came with a hand, as nodes. */
  function problems(hand) {
    return (hand.problems ?? []).map(([title, text]) =>
      element("div", "problem", element("b", "", title), element("pre", "", text)),
    );
  }

  function choose(chosen, startAt) {
    if (keyInHistory() === undefined) {
      history.pushState({ replay: chosen }, "");
    } else {
      history.replaceState({ replay: chosen }, "");
    }
    followHistory(startAt);
  }

  function changeHand(by) {
    const { others } = shown;
    choose(others.at((others.indexOf(key) + by) % others.length));
  }

  const KEYS = {
    ArrowLeft: () => show(step - 1),
    ArrowRight: () => show(step + 1),
    Home: () => show(0),
    End: () => show(Infinity),
    ArrowUp: () => changeHand(-1),
    ArrowDown: () => changeHand(1),
  };

  addEventListener("keydown", (event) => {
    if (!dialog.open || !KEYS[event.key] || event.altKey || event.metaKey) {
      return;
    }
    event.preventDefault();
    KEYS[event.key]();
  });
  // The content fills the dialog, so only the backdrop has the dialog itself as its target.
  // Selecting text can end out there too, and so can the second half of the click that opened it.
  let pressed;
  dialog.addEventListener("pointerdown", ({ target }) => {
    pressed = target;
  });
  dialog.addEventListener("click", ({ target, detail }) => {
    const button = target.closest("[data-key]");
    const isOutside = target === dialog && pressed === dialog && detail < 2;
    if (button) {
      KEYS[button.dataset.key]();
    } else if (isOutside || target.id === "replay-close") {
      dialog.close();
    }
  });
  dialog.addEventListener("close", () => {
    if (!dialog.open && keyInHistory() !== undefined) {
      history.back();
    }
  });
  addEventListener("resize", () => {
    if (dialog.open) {
      show(step);
    }
  });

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

  return { attach, drawSpot, expand, logWords, problems, words };
})();
