// Calls to the server, and the page's one line of status and one of trouble.

import { byId } from "./view.js";

let writes = Promise.resolve();
let unsaved = 0;
let learning = {};

export async function call(name, options = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(options) };
  const reply = await fetch(`api/${name}`, request).then((response) => response.json()).catch(() => null);
  if (!reply) throw new Error("seedner review is not running; start it again, and open the address that it prints");
  if ("error" in reply) throw new Error(reply.error);
  return reply.result;
}

// Changes reach the server in the order in which they were made, and count as saved once it has replied.
export function write(name, options) {
  unsaved += 1;
  showStatus();
  const done = writes.then(() => call(name, options));
  writes = done.then(() => { learning.stale = true; complain(null); }, () => {}).then(() => {
    unsaved -= 1;
    showStatus();
  });
  return done;
}

export function complain(error) {
  byId("problem").hidden = !error;
  byId("problem").textContent = error ? error.message.replace(/^./, (first) => first.toUpperCase()) : "";
}

// Calls `changed` whenever the model has learned from the answers.
export async function watch(changed) {
  const before = learning;
  learning = await call("status").catch(() => ({ updates: before.updates, gone: true }));
  if (learning.problem && learning.problem !== before.problem) complain(new Error(learning.problem));
  if (before.updates !== undefined && learning.updates !== before.updates) changed();
  showStatus();
  setTimeout(watch, 1000, changed);
}

function showStatus() {
  const [state, text] =
    learning.gone ? ["gone", "Not connected"]
    : unsaved ? ["busy", "Saving…"]
    : learning.problem ? ["gone", "Saved. The model could not learn from it."]
    : learning.stale ? ["busy", "Saved. The model is learning from it…"]
    : ["done", "Saved. The model is up to date."];
  byId("status").dataset.state = state;
  if (byId("status").textContent !== text) byId("status").textContent = text;
}

addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });
