// The tabs, and which of them a key belongs to.

import { Editor } from "./editor.js";
import { Questions } from "./questions.js";
import { call, complain, halted, undo, watch } from "./server.js";
import { Trying } from "./trying.js";
import { byId, setLabels } from "./view.js";

function start({ name, colours, modes }) {
  document.title = `Review of ${name}`;
  byId("model").textContent = name;
  setLabels(colours);
  const views = {
    questions: new Questions(takeBack),
    lexicon: new Editor("lexicon", "names", {
      noun: "name", titles: ["Name", "Score", "Mentions"], origins: ["seed", "answer", "learned"], hint: "A new name",
    }),
    rules: new Editor("rules", "rules", {
      noun: "rule", titles: ["Rule", "Weight", "Matches"], origins: ["user", "learned"],
      hint: 'A new rule, like  @ENTITY Street => OTHER',
    }),
    try: new Trying(modes),
  };
  const ids = Object.keys(views), tabs = [...document.querySelectorAll("[role=tab]")];
  let open;

  function show(id) {
    open = id;
    history.replaceState(null, "", `#${id}`);
    ids.forEach((other, at) => {
      byId(other).hidden = other !== id;
      tabs[at].ariaSelected = other === id;
    });
    complain(null);
    views[id].show();
    views[id].focus();
  }

  function takeBack(number = null) {
    const done = undo(number).catch(complain);
    views[open].undoing?.(done);
  }

  function key(event) {
    // A held key must not press a button again and again.
    if (event.repeat && event.target.closest("button") && ["Enter", " "].includes(event.key)) return true;
    if (halted()) return false;
    const view = views[open], turn = { "[": -1, "]": 1 }[event.key];
    if (event.target.matches("input:not([type=checkbox]), textarea, select")) {
      if (event.key !== "Escape" || event.isComposing) return false;
      if (view.grid) view.focus();
      else event.target.blur();
    } else if (turn && !event.metaKey) show(ids.at((ids.indexOf(open) + turn) % ids.length));
    else if ((event.ctrlKey || event.metaKey) && event.key === "a" && view.selectAll) view.selectAll();
    else if (event.ctrlKey || event.metaKey || event.altKey) return false;
    else if (event.key.toLowerCase() !== "u") return view.key(event);
    else if (!event.repeat) takeBack();
    return true;
  }

  tabs.forEach((tab, at) => { tab.onclick = () => show(ids[at]); });
  addEventListener("keydown", (event) => { if (key(event)) event.preventDefault(); });
  // The second click of a double click would land on a question that was never seen.
  addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("button:not(.head *)")) {
      event.stopPropagation();
      event.preventDefault();
    }
  }, true);
  byId("undo").onclick = (event) => {
    takeBack();
    if (event.detail) views[open].focus();
  };
  show(ids.find((id) => location.hash === `#${id}`) ?? ids[0]);
  watch((record) => {
    views.questions.drawProgress(record);
    views[open].show();
  });
}

call("opening").then(start).catch(complain);
