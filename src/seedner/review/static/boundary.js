// A question's sentences, in one of which the name's start and end can be moved by key or by pointer.

import { sentence, spelling } from "./view.js";

const NEAR = 2; // A click takes in a word only this close to the name. One farther off is a stray.

export class Boundary {
  sentences = [];
  bounds = null; // The chosen sentence's row, and the name's first and last + 1 tokens in it.

  constructor(root, changed) {
    Object.assign(this, { root, changed });
    root.onpointerdown = (event) => this.grab(event);
    root.onpointermove = (event) => this.drag(event);
    root.onpointerup = () => this.drop();
    root.onpointercancel = () => { this.grip = null; };
  }

  show(sentences) {
    this.sentences = sentences;
    this.grip = null;
    this.choose(0);
  }

  reset() { this.choose(this.bounds?.row ?? 0); }

  get corrected() {
    if (!this.bounds) return null;
    const { parts, first, last, row } = this.bounds, asked = this.sentences[row];
    return first === asked.first && last === asked.last ? null : spelling(parts, first, last);
  }

  choose(row) {
    this.bounds = this.sentences[row] ? { ...this.sentences[row], row } : null;
    this.draw();
  }

  // A corrected name has to keep part of the one that was asked about.
  move(first, last) {
    const asked = this.sentences[this.bounds.row], inside = first >= 0 && 2 * last < asked.parts.length;
    if (inside && Math.max(first, asked.first) < Math.min(last, asked.last)) Object.assign(this.bounds, { first, last });
    this.draw();
  }

  key(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key], down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!this.bounds) return false;
    const { first, last, row } = this.bounds;
    if (step) event.shiftKey ? this.move(first + step, last) : this.move(first, last + step);
    else if (down) this.choose(Math.max(0, Math.min(row + down, this.sentences.length - 1)));
    else if (event.key === "Escape") this.reset();
    else return false;
    return true;
  }

  // The token of a sentence that is nearest to the pointer, and whether the pointer is on it.
  tokenAt({ clientX: x, clientY: y }, row) {
    const distances = [...this.root.children[row].querySelectorAll("span")].map((span) => {
      const { left, right, top, bottom } = span.getBoundingClientRect();
      return Math.max(left - x, x - right, 0) + 20 * Math.max(top - y, y - bottom, 0);
    });
    const least = Math.min(...distances);
    return { token: distances.indexOf(least), on: least < 6 };
  }

  grab(event) {
    const row = [...this.root.children].indexOf(event.target.closest("li"));
    if (row < 0 || event.button) return;
    const { token, on } = this.tokenAt(event, row), chosen = row === this.bounds.row;
    this.root.setPointerCapture(event.pointerId);
    if (!chosen) this.choose(row);
    this.grip = on ? { ...this.bounds, token, clicks: chosen } : null;
  }

  // From inside the name, a drag moves one of its edges. From outside, it sweeps the words that it passes.
  drag(event) {
    if (!this.grip) return;
    const { first, last, row, token: from } = this.grip, { token } = this.tokenAt(event, row);
    if (token === from && !this.grip.dragged) return;
    this.grip.dragged = true;
    if (from < first || from >= last) this.move(Math.min(from, token), Math.max(from, token) + 1);
    else if (token < first || (token < last && from - first <= last - 1 - from)) this.move(token, last);
    else this.move(first, token + 1);
  }

  // A click on a word beside the name takes it in, and one on a word inside cuts the name there.
  drop() {
    const { first, last, token, clicks, dragged } = this.grip ?? {};
    this.grip = null;
    if (!clicks || dragged || token < first - NEAR || token >= last + NEAR) return;
    if (token < first || token >= last) this.move(Math.min(first, token), Math.max(last, token + 1));
    else if (token - first <= last - 1 - token) this.move(token + 1, last);
    else this.move(first, token);
  }

  draw() {
    this.root.replaceChildren(...this.sentences.map((asked, row) => {
      const chosen = row === this.bounds.row;
      return Object.assign(sentence(chosen ? this.bounds : asked), { className: chosen ? "chosen" : "" });
    }));
    this.changed();
  }
}
