// Shows the hand a step at a time. The server runs ahead, and the page follows at the user's pace.
"use strict";
{
  const { element } = PokerTable;
  const USER = 0;
  const FORCED_BET_PACE = 0.25; // of a decision's
  const SLOW_SECONDS = 3; // after which the wait for a bot is counted aloud
  const STALE = 409;
  let table; // the latest from the server
  let steps; // of its hand
  let shown = 0; // how many of the steps
  let timer = null;
  let waitingSince = 0; // for the next step
  let sentTurn = null; // while its request is under way
  let refusal = null; // of an action: its `turn` and `text`
  let asked = null; // the latest hint's `turn` and `agent`, and whether it `isPending`

  const caughtUp = () => shown === steps.length;
  const openTurn = () => (caughtUp() && table.turn !== sentTurn ? table.turn : null);

  function scrollLog() {
    byId("log").scrollTop = byId("log").scrollHeight;
  }

  function currentView() {
    const view = steps[shown - 1]?.view ?? table.hand.start;
    const turn = caughtUp() ? table.hand.toAct : steps[shown].seat;
    // The server may have reached a showdown that the page has yet to show.
    if (caughtUp() || shown >= table.hand.shownFrom) {
      return { ...view, turn };
    }
    const hands = view.hands.map((cards, seat) => (seat === USER ? cards : []));
    return { ...view, turn, hands, equities: hands.map(() => "") };
  }

  function logLine(step, index) {
    const line = element("li", "", ...Replayer.logWords(step));
    line.addEventListener("click", () => replay(table.hand.number, index));
    return line;
  }

  function drawHand(view) {
    PokerTable.draw(byId("table"), view, USER);
    byId("status").textContent = `Hand ${table.hand.number} · ${table.stakes}`;
    byId("caption").replaceChildren(...(shown ? Replayer.words(steps[shown - 1]) : []));
    byId("log").replaceChildren(...steps.slice(0, shown).map(logLine));
    scrollLog();
    byId("problems").replaceChildren(...(caughtUp() ? Replayer.problems(table.hand) : []));
  }

  function waitingText(view) {
    if (caughtUp() && table.hand.over && !table.turn) {
      return ["Restarting the bots…"];
    }
    const isBotsTurn = Number.isInteger(view.turn) && view.turn !== USER;
    if (!isBotsTurn || !byId("skip").hidden) {
      return [];
    }
    const words = [element("bdi", "", view.names[view.turn]), " to act"];
    const seconds = Math.floor((performance.now() - waitingSince) / 1000);
    if (seconds >= SLOW_SECONDS) {
      words.push(`: ${seconds} s so far`);
      if (table.actTimeout) {
        words.push(`, with a time-out of ${table.actTimeout} s`);
      }
    }
    return words;
  }

  function drawWaiting() {
    if (table) {
      byId("waiting").replaceChildren(...waitingText(currentView()));
    }
  }

  function drawActions(view, turn, choices) {
    Actions.offer(turn, choices);
    byId("next").hidden = !turn || !table.hand.over;
    byId("skip").hidden = caughtUp() || !view.folded[USER];
    say("abandoned", caughtUp() ? table.abandoned : "");
    say("refusal", refusal?.turn === table.turn ? refusal.text : "");
    drawWaiting();
  }

  function drawPanels(turn, choices) {
    byId("hint").disabled = !choices;
    if (asked?.turn !== turn) {
      byId("advice").replaceChildren();
    }
    byId("spot").hidden = !choices;
    if (choices) {
      Replayer.drawSpot(byId("spot"), table.spot, "This decision, for a test");
    }
    byId("notices").replaceChildren(...table.notices.map((text) => element("p", "notice", text)));
    byId("show-cards").checked = table.showCards;
    Panels.listAdvisers(table.advisers);
    if (caughtUp() || !table.hand.over) {
      Server.everyQuery.listed = Panels.listHands(table.hands, replay);
      Panels.drawResult(table.result);
    }
  }

  function draw() {
    const view = currentView();
    const turn = openTurn();
    const choices = turn ? table.choices : null;
    drawHand(view);
    drawActions(view, turn, choices);
    drawPanels(turn, choices);
    Pots.draw(view); // last, as it measures the room that is left
    if (!caughtUp() && timer === null) {
      timer = setTimeout(() => showUpTo(shown + 1), delayBefore(steps[shown]));
    }
  }

  function delayBefore(step) {
    if (step.seat === USER) {
      return 0;
    }
    const isForcedBet = step.move !== undefined && step.seat === undefined;
    const pace = Number(byId("pace").value);
    return isForcedBet ? pace * FORCED_BET_PACE : pace;
  }

  function showUpTo(count) {
    clearTimeout(timer);
    timer = null;
    shown = Math.min(count, steps.length);
    waitingSince = performance.now();
    draw();
  }

  function receive(latest) {
    if (table && latest.version <= table.version) {
      return;
    }
    const before = table;
    table = latest;
    steps = Replayer.expand(latest.hand);
    if (!before || document.hidden) {
      showUpTo(Infinity);
    } else if (before.hand.number !== table.hand.number) {
      showUpTo(0);
    } else {
      draw();
    }
  }

  /** Nothing is sent again by itself. If the user repeats it, the server knows it by its turn. */
  async function send(path, body) {
    const turn = openTurn();
    if (!turn) {
      return;
    }
    sentTurn = turn;
    refusal = null;
    draw();
    try {
      receive(await Server.request(path, { ...body, turn }));
    } catch (error) {
      if (error.status !== STALE) {
        refusal = { turn, text: error.message };
      }
    }
    if (sentTurn === turn) {
      sentTurn = null;
    }
    draw();
  }

  const replay = Replayer.attach(async (number) => {
    const hand = await Server.request(`/hands/${number}`).catch(() => null);
    if (!hand) {
      return null;
    }
    const latest = table?.hand.number ?? number;
    const others = Array.from({ length: latest }, (_, index) => latest - index);
    return { hand, seat: USER, subtitle: table?.stakes ?? "", others };
  });

  /** A new question makes the server give up the one before. */
  async function askForHint() {
    const turn = openTurn();
    const agent = byId("adviser").value;
    if (asked?.isPending && asked.turn === turn && asked.agent === agent) {
      return;
    }
    const question = { turn, agent, isPending: true };
    asked = question;
    byId("advice").replaceChildren(element("p", "muted", "Asking…"));
    let nodes;
    try {
      nodes = Panels.advice(agent, await Server.request("/hint", { turn, agent }));
    } catch (error) {
      nodes = [element("p", "notice", error.message)];
    }
    question.isPending = false;
    if (asked === question && turn === openTurn()) {
      byId("advice").replaceChildren(...nodes);
    }
  }

  async function reloadBots() {
    byId("reload").disabled = true;
    say("reload-error", "");
    try {
      receive(await Server.request("/reload", {}));
    } catch (error) {
      const outcome = error.status ? "The bots stay as they were. " : "";
      say("reload-error", outcome + error.message);
    }
    byId("reload").disabled = false;
  }

  const on = (id, event, listener) => byId(id).addEventListener(event, listener);
  on("fold", "click", () => send("/act", { kind: "fold" }));
  on("call", "click", () => send("/act", { kind: table.choices?.owes ? "call" : "check" }));
  on("actions", "submit", (event) => {
    event.preventDefault();
    const total = Actions.total();
    if (total !== null) {
      byId("amount").blur();
      send("/act", { kind: "bet", total });
    }
  });
  on("next", "click", () => {
    scrollTo(0, 0);
    send("/deal");
  });
  on("skip", "click", () => showUpTo(Infinity));
  on("hint", "click", askForHint);
  on("adviser", "change", ({ target }) => {
    target.blur(); // or it would keep the keys
    if (!byId("hint").disabled) {
      askForHint();
    }
  });
  on("reload", "click", reloadBots);
  on("show-cards", "change", ({ target }) => {
    Server.request("/show-cards", { show: target.checked }).then(receive, draw);
  });
  on("pace", "change", ({ target }) => {
    sessionStorage.setItem("pace", target.value);
    target.blur();
  });
  byId("pace").value = sessionStorage.getItem("pace") ?? byId("pace").value;
  addEventListener("resize", () => {
    if (table) {
      PokerTable.draw(byId("table"), currentView(), USER);
      Pots.draw(currentView());
    }
  });
  new ResizeObserver(scrollLog).observe(byId("log"));
  setInterval(drawWaiting, 1000);
  Server.follow(receive);
}
