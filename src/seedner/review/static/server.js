// Calls to the server, and the page's lines of status, of trouble and of what the last edit did.

import { byId } from "./view.js";

const POLL = 400;
const STOPPED = "seedner review has stopped; start it again, and open the address that it prints";

let writes = Promise.resolve();
let unsaved = 0;
let refused = false; // Whether the last write was not saved.
let state = {};
let halt = null;
let poll = async () => {};

// How long the record was when this tab was first opened, and the numbers of its own decisions since.
const tab = JSON.parse(sessionStorage.getItem(location.pathname)) ?? { opened: null, own: [] };
const remember = () => sessionStorage.setItem(location.pathname, JSON.stringify(tab));
const capitalised = (text) => text.replace(/^(?!seedner)./, (first) => first.toUpperCase());

export const halted = () => Boolean(halt);

export async function call(name, options = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(options) };
  const reply = await fetch(`api/${name}`, request).then((response) => response.json()).catch(() => ({ error: STOPPED }));
  if ("error" in reply) throw new Error(reply.error);
  return reply.result;
}

// Changes reach the server in the order in which they were made, and count as saved once it has replied.
export function write(name, options) {
  unsaved += 1;
  showStatus();
  const done = writes.then(() => call(name, options)).then((reply) => {
    if (reply.number) tab.own.push(reply.number);
    remember();
    complain(null);
    say(reply.said);
    return reply;
  });
  writes = done.then(() => false, () => true).then(async (failed) => {
    refused = failed;
    if (failed) say("");
    if (unsaved === 1) await poll();
    unsaved -= 1;
    showStatus();
  });
  return done;
}

export const undo = (number) => write("undo", { number, opened: tab.opened, own: tab.own });

export function say(text) { byId("said").textContent = text; }

export function complain(error) {
  byId("problem").hidden = !error;
  byId("problem").textContent = error ? capitalised(error.message) : "";
}

// Calls `changed` with the record whenever it or the model has changed, here or anywhere else.
export async function watch(changed) {
  let asked = 0, shown = 0;
  poll = async () => {
    const turn = ++asked, before = state;
    const now = await call("status", { revision: state.revision ?? null }).catch((error) => ({ error: error.message }));
    if (turn < shown) return;
    [shown, state, halt] = [turn, now, now.error ?? now.failure];
    const remark = (status) => [status.problem, ...status.notes ?? []].filter(Boolean).join(" ");
    if (remark(now) && remark(now) !== remark(before)) complain(new Error(remark(now)));
    tab.opened ??= now.record?.length;
    remember();
    showStatus();
    if (now.record) changed(now.record);
  };
  byId("halted").lastChild.onclick = () => call("resume").then(poll, poll);
  for (;;) {
    await poll();
    await new Promise((resolve) => setTimeout(resolve, POLL));
  }
}

function showStatus() {
  const [look, text] =
    halt === STOPPED ? ["gone", "Stopped"]
    : halt ? ["gone", "Not saving"]
    : unsaved ? ["busy", "Saving…"]
    : refused ? ["gone", "The last change was not made."]
    : state.problem ? ["gone", "Saved. The model could not learn from it."]
    : state.stale ? ["busy", "Saved. The model is learning from it…"]
    : ["done", "Saved. The model is up to date."];
  byId("status").dataset.state = look;
  if (byId("status").textContent !== text) byId("status").textContent = text;
  const reason = halt ? `${capitalised(halt)}. This page takes no answers or edits now.` : "";
  if (byId("halted").firstChild.textContent !== reason) byId("halted").firstChild.textContent = reason;
  byId("halted").hidden = !halt;
  byId("halted").lastChild.hidden = !state.failure;
  for (const part of document.querySelectorAll("main, footer")) part.inert = Boolean(halt);
}

addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });
