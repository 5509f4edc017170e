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
  const LOST = "The connection is lost. Trying again; the hand waits for you.";
  const everyQuery = { token: new URLSearchParams(location.search).get("token") };

  /** The answer to a GET or, with a body, a POST. An error has a `status` if an answer came. */
  async function request(path, body, query = {}) {
    const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
    const address = `${path}?${new URLSearchParams({ ...query, ...everyQuery })}`;
    let response;
    let answer;
    try {
      response = await fetch(address, options);
      answer = await response.json();
    } catch {
      // In the past tense, so that it stays true once the connection is back.
      throw new Error("No answer came. It is safe to try again.");
    }
    if (!response.ok) {
      const error = new Error(answer.error);
      error.status = response.status;
      throw error;
    }
    return answer;
  }

  // A browser allows a server only a few connections, so a tab that is out of sight holds none.
  async function untilVisible() {
    if (document.hidden) {
      await new Promise((resolve) => {
        document.addEventListener("visibilitychange", resolve, { once: true });
      });
    }
  }

  /** The table once it is later than the version `after`, or null after a pause if that fails. */
  async function poll(after) {
    try {
      const table = await request("/table", null, { after });
      say("connection", "");
      return table;
    } catch (error) {
      say("connection", error.status ? error.message : LOST);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      return null;
    }
  }

  /** Call `receive` with the table now, and whenever it changes. */
  async function follow(receive) {
    let table = null;
    while (true) {
      table = await poll(table?.version ?? "");
      if (table) {
        receive(table);
      }
      await untilVisible();
    }
  }

  return { everyQuery, follow, request };
})();
