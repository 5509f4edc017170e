// Shows the hand a step at a time. The server runs ahead, and the page follows at the user's pace.
"use strict";
{
  const { element } = PokerTable;
  const USER = 0;
  const FORCED_BET_PACE = 0.25; // of a decision's
  const STALE = 409;
  let table, steps; // the latest from the server
  let shown = 0; // how many of the steps
  let timer = null;
  let sentTurn = null; // while its request is under way
  let askedTurn = null; // that the hint is for

  const caughtUp = () => shown === steps.length;
  const openTurn = () => (caughtUp() && table.turn !== sentTurn ? table.turn : null);
  const scrollLog = () => (byId("log").scrollTop = byId("log").scrollHeight);

  function currentView() {
    const view = steps[shown - 1]?.view ?? table.hand.start;
    const turn = caughtUp() ? table.hand.toAct : steps[shown].seat;
    // The server may have reached a showdown that the page has yet to show.
    if (caughtUp() || shown >= table.hand.shownFrom) return { ...view, turn };
    const hands = view.hands.map((cards, seat) => (seat === USER ? cards : []));
    return { ...view, turn, hands, equities: hands.map(() => "") };
  }

  function drawHand() {
    const view = currentView();
    PokerTable.draw(byId("table"), view, USER);
    PokerTable.drawPots(byId("pots"), view);
    byId("status").textContent = `Hand ${table.hand.number} · ${table.stakes}`;
    byId("caption").replaceChildren(...(shown ? Replayer.words(steps[shown - 1]) : []));
    byId("log").replaceChildren(...steps.slice(0, shown).map((step, index) => {
      const line = element("li", "", ...Replayer.words(step));
      line.addEventListener("click", () => replay(table.hand.number, index));
      return line;
    }));
    scrollLog();
    byId("problems").replaceChildren(...(caughtUp() ? Replayer.problems(table.hand) : []));
    return view;
  }

  function draw() {
    const view = drawHand();
    const turn = openTurn();
    const choices = turn ? table.choices : null;
    Actions.offer(turn, choices);
    byId("next").hidden = !turn || !table.hand.over;
    byId("skip").hidden = caughtUp() || !view.folded[USER];
    const waitingFor = view.turn && !view.folded[USER] ? [element("bdi", "", view.names[view.turn]), " to act"] : [];
    byId("waiting").replaceChildren(...waitingFor);
    byId("hint").disabled = !choices;
    if (askedTurn !== turn) byId("advice").replaceChildren();
    byId("spot").hidden = !choices;
    if (choices) Replayer.drawSpot(byId("spot"), table.spot, "This decision, for a test");
    byId("notices").replaceChildren(...table.notices.map((text) => element("p", "notice", text)));
    byId("show-cards").checked = table.showCards;
    Panels.listAdvisers(table.advisers);
    if (caughtUp() || !table.hand.over) {
      Server.everyQuery.listed = Panels.listHands(table.hands, replay);
      Panels.drawResult(table.result);
    }
    if (!caughtUp()) timer ??= setTimeout(showNext, delayBefore(steps[shown]));
  }

  function delayBefore(step) {
    const forced = step.move !== undefined && step.seat === undefined;
    return step.seat === USER ? 0 : byId("pace").value * (forced ? FORCED_BET_PACE : 1);
  }

  function showUpTo(count) {
    clearTimeout(timer);
    [timer, shown] = [null, Math.min(count, steps.length)];
    draw();
  }

  const showNext = () => showUpTo(shown + 1);

  function receive(latest) {
    if (latest.version <= table?.version) return;
    const before = table;
    [table, steps] = [latest, Replayer.expand(latest.hand)];
    if (!before || document.hidden) showUpTo(Infinity);
    else if (before.hand.number !== table.hand.number) showUpTo(0);
    else draw();
  }

  /** Nothing is sent again by itself. If the user repeats it, the server knows it by its turn. */
  async function send(path, body) {
    const turn = openTurn();
    if (!turn) return;
    sentTurn = turn;
    say("refusal", "");
    draw();
    await Server.request(path, { ...body, turn }).then(receive, (error) => {
      if (error.status !== STALE) say("refusal", error.message);
    });
    if (sentTurn === turn) sentTurn = null;
    draw();
  }

  const replay = Replayer.attach(async (number) => {
    const hand = await Server.request(`/hands/${number}`).catch(() => null);
    const others = Array.from({ length: table?.hand.number ?? number }, (_, index) => index + 1).reverse();
    return hand && { hand, seat: USER, subtitle: table?.stakes ?? "", others };
  });

  async function askForHint() {
    const [turn, name] = [openTurn(), byId("adviser").value];
    askedTurn = turn;
    byId("advice").replaceChildren(element("p", "muted", "Asking…"));
    const nodes = await Server.request("/hint", { turn, agent: name }).then(
      (hint) => Panels.advice(name, hint),
      (error) => [element("p", "notice", error.message)],
    );
    if (turn === openTurn() && name === byId("adviser").value) byId("advice").replaceChildren(...nodes);
  }

  async function reloadBots() {
    byId("reload").disabled = true;
    say("reload-error", "");
    await Server.request("/reload", {}).then(receive, (error) => say("reload-error", `The bots stay as they were. ${error.message}`));
    byId("reload").disabled = false;
  }

  const on = (id, event, listener) => byId(id).addEventListener(event, listener);
  on("fold", "click", () => send("/act", { kind: "fold" }));
  on("call", "click", () => send("/act", { kind: table.choices?.owes ? "call" : "check" }));
  on("actions", "submit", (event) => {
    event.preventDefault();
    if (Actions.total() !== null) send("/act", { kind: "bet", total: Actions.total() });
  });
  on("next", "click", () => send("/deal"));
  on("skip", "click", () => showUpTo(Infinity));
  on("hint", "click", askForHint);
  on("adviser", "change", ({ target }) => {
    target.blur(); // or it would keep the keys
    if (!byId("hint").disabled) askForHint();
  });
  on("reload", "click", reloadBots);
  on("show-cards", "change", ({ target }) => Server.request("/show-cards", { show: target.checked }).then(receive, draw));
  on("pace", "change", ({ target }) => (sessionStorage.setItem("pace", target.value), target.blur()));
  byId("pace").value = sessionStorage.getItem("pace") ?? byId("pace").value;
  addEventListener("resize", () => table && PokerTable.draw(byId("table"), currentView(), USER));
  new ResizeObserver(scrollLog).observe(byId("log"));
  Server.follow(receive);
}
