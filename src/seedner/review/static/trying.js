// Pasted text, tagged by the model as it now is.

import { call, complain } from "./server.js";
import { badge, byId, counted, element, tinted } from "./view.js";

const MODES = { accurate: "Accurate tagger", fast: "Fast tagger", rules: "Lexicon and rules alone" };

export class Trying {
  constructor(modes) {
    const form = byId("text").form;
    byId("mode").append(...modes.map((mode) => new Option(MODES[mode], mode)));
    form.onsubmit = (event) => { event.preventDefault(); this.tag(); };
    form.onkeydown = (event) => { if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.tag(); };
    byId("text").onpaste = () => setTimeout(() => this.tag());
    byId("mode").onchange = () => this.tag();
  }

  focus() { byId("text").focus(); }

  show() { this.tag(); }

  key() { return false; }

  async tag() {
    const text = byId("text").value;
    if (!text.trim()) return;
    byId("found").textContent = "Tagging…";
    const asked = this.asked = call("tag", { text, mode: byId("mode").value }).catch(complain), pieces = await asked;
    if (asked !== this.asked) return;
    if (pieces) complain(null);
    const spans = (pieces ?? []).filter(({ label }) => label), tagged = new DocumentFragment();
    for (const { text, label, score } of pieces ?? []) {
      const mark = label && tinted(element("mark", { title: `Score ${score.toFixed(2)}` }, text), label);
      mark?.setAttribute("data-label", label);
      tagged.append(mark ?? text);
    }
    byId("found").textContent = pieces ? counted(spans.length, "mention") : "";
    byId("tagged").replaceChildren(tagged);
    const explained = new Map(spans.filter(({ sources }) => sources.length).map((span) => [span.text, span]));
    byId("sources").replaceChildren(...[...explained.values()].map(({ text, label, sources }) =>
      element("li", {}, element("bdi", {}, text), " ", badge(label), " ", element("span", { className: "soft" }, sources.join("; ")))));
  }
}
