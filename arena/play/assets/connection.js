// Talks to the server, which holds all of the state. Text only ever enters the page as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);

/** Show a message in an element, or hide the element if there is none. */
function say(id, text) {
  byId(id).textContent = text ?? "";
  byId(id).hidden = !text;
}

const Server = (() => {
  const RETRY_MS = 1000;
  const everyQuery = { token: new URLSearchParams(location.search).get("token") };

  /** The answer to a GET or, with a body, a POST. A failure has a `status` if the server gave one. */
  async function request(path, body, query = {}) {
    const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
    const response = await fetch(`${path}?${new URLSearchParams({ ...query, ...everyQuery })}`, options).catch(() => {
      throw new Error("The server cannot be reached.");
    });
    const answer = await response.json();
    if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
    return answer;
  }

  // A browser allows a server only a few connections, so a tab that is out of sight holds none.
  const visible = () => new Promise((resolve) => {
    if (!document.hidden) resolve();
    else document.addEventListener("visibilitychange", resolve, { once: true });
  });

  /** Call `receive` with the table now, and whenever it changes. */
  async function follow(receive) {
    let after = "";
    for (;;) {
      const table = await request("/table", null, { after }).catch((error) => {
        say("connection", error.status ? error.message : "The connection is lost. Trying again; the hand waits for you.");
      });
      after = table?.version ?? "";
      if (table) {
        say("connection", "");
        receive(table);
      } else {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
      await visible();
    }
  }

  return { everyQuery, follow, request };
})();
