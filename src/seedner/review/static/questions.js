// One name at a time. Questions are fetched ahead, so that the next is drawn without waiting for anything.

import { call, complain, write } from "./server.js";
import { badge, byId, counted, element, keyButton, labelButtons, labelOfKey, sentence, spelling, thousands } from "./view.js";

const AHEAD = 20, GOAL = 100, RECENT = 10, COMPARED = 20;

export class Questions {
  queue = [];
  ended = null; // Why there are no more, once that is known.
  bounds = null; // The chosen sentence's row, and the name's first and last + 1 tokens in it.

  constructor(answers, earlier) {
    Object.assign(this, { history: answers, earlier });
    const skip = keyButton("s", "Skip", () => this.answer(null));
    byId("choices").append(...labelButtons((label) => this.answer(label)), skip);
    byId("undo").onclick = () => this.undo();
    byId("sentences").onclick = (event) => this.point(event.target);
    // After a click, Enter must accept the next guess, and not press that button again.
    byId("questions").onclick = (event) => { if (event.detail) this.focus(); };
    this.next();
  }

  focus() { byId("questions").focus({ preventScroll: true }); }

  show() { this.refresh(); }

  // The question on the screen stays, since a key may be on its way. Those behind it are chosen anew.
  refresh() {
    this.outdated = true;
    this.ended = null;
    this.fill();
  }

  async fill() {
    if (this.filling || this.ended || (this.queue.length > AHEAD / 2 && !this.outdated)) return;
    const kept = this.outdated ? 1 : Infinity;
    [this.filling, this.outdated] = [true, false];
    // The server knows of the saved answers, but not of those that are on their way or are given meanwhile.
    const saved = new Set(this.history.filter((entry) => !entry.unsaved));
    const taken = (queue) => [...queue, ...this.history.filter((entry) => !saved.has(entry))].map(({ name }) => name);
    try {
      const more = await call("questions", { count: AHEAD, exclude: taken(this.queue.slice(0, kept)) });
      this.queue = this.queue.filter((question, at) => at < kept || question.undone);
      this.queue.push(...more.filter(({ name }) => !taken(this.queue).includes(name)));
      if (!more.length && !this.outdated) this.ended = "The model has no more questions.";
    } catch (error) {
      this.ended = error.message;
    }
    this.filling = false;
    if (this.shown) this.fill();
    else this.next();
  }

  next() {
    this.shown = this.queue[0];
    this.choose(0);
    this.drawProgress();
    this.fill();
  }

  answer(label) {
    const question = this.shown;
    if (!question) return;
    const answer = { name: question.name, label, corrected: label && this.corrected() };
    const entry = { ...answer, question, unsaved: true };
    this.history.push(entry);
    this.queue = this.queue.filter(({ name }) => name !== answer.name && name !== answer.corrected);
    this.next();
    write("answer", answer).then(() => { entry.unsaved = false; this.drawProgress(); }, (error) => {
      complain(new Error(`your answer for “${answer.name}” was not saved: ${error.message}`));
      if (this.history.includes(entry)) this.takeBack(entry);
    });
  }

  undo() {
    const entry = this.history.at(-1);
    if (!entry) return;
    const question = this.takeBack(entry);
    // An answer from before the page was opened has no question at hand.
    if (!entry.question) call("describe_name", { text: entry.name }).then(({ sentences }) => {
      question.sentences = sentences.slice(0, 5);
      if (question === this.shown) this.choose(0);
    }, () => {});
    write("undo", { name: entry.name }).catch((error) => {
      complain(new Error(`your answer for “${entry.name}” was not undone: ${error.message}`));
      this.history.push(entry);
      this.queue = this.queue.filter((other) => other !== question);
      this.next();
    });
  }

  takeBack(entry) {
    const question = { name: entry.name, sentences: [], ...entry.question, undone: true };
    this.history = this.history.filter((other) => other !== entry);
    this.queue.unshift(question);
    this.next();
    return question;
  }

  choose(row) {
    const chosen = this.shown?.sentences[row];
    this.bounds = chosen ? { ...chosen, row } : null;
    this.draw();
  }

  // A corrected name has to keep part of the one that was asked about.
  move(first, last) {
    const asked = this.shown.sentences[this.bounds.row];
    const inside = first >= 0 && 2 * last < asked.parts.length;
    if (inside && Math.max(first, asked.first) < Math.min(last, asked.last)) Object.assign(this.bounds, { first, last });
    this.draw();
  }

  // A click on a word outside the name takes it in, and one on a word inside cuts the name there.
  point(target) {
    const row = [...byId("sentences").children].indexOf(target.closest("li")), token = target.token;
    if (row < 0 || !getSelection().isCollapsed) return;
    if (row !== this.bounds.row) this.choose(row);
    if (token === undefined) return;
    const { first, last } = this.bounds;
    if (token < first || token >= last) this.move(Math.min(first, token), Math.max(last, token + 1));
    else if (token - first <= last - 1 - token) this.move(token + 1, last);
    else this.move(first, token);
  }

  corrected() {
    if (!this.bounds) return null;
    const { parts, first, last, row } = this.bounds, asked = this.shown.sentences[row];
    return first === asked.first && last === asked.last ? null : spelling(parts, first, last);
  }

  key(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key], down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const letter = event.key.toLowerCase(), label = labelOfKey(event), { first, last, row } = this.bounds ?? {};
    if (step && this.bounds) event.shiftKey ? this.move(first + step, last) : this.move(first, last + step);
    else if (down && this.bounds) this.choose(Math.max(0, Math.min(row + down, this.shown.sentences.length - 1)));
    else if (letter === "escape") this.choose(row ?? 0);
    else if (event.repeat) return false; // A key that is held down must not answer unseen questions.
    else if (label) this.answer(label);
    else if (letter === "s") this.answer(null);
    else if (letter === "u") this.undo();
    else if (letter === "enter" && this.shown?.guess && !event.target.closest("button")) this.answer(this.shown.guess);
    else return false;
    return true;
  }

  draw() {
    const { name, count, guess, sentences = [] } = this.shown ?? {}, corrected = this.corrected();
    byId("questions").classList.toggle("empty", !this.shown);
    byId("name").textContent = corrected ?? name ?? (this.ended ? "Nothing to ask" : "Choosing questions…");
    byId("about").replaceChildren(...(
      corrected ? [`In place of “${name}”. Now choose its label.`]
      : guess ? [`${counted(count, "mention")}. The model's guess is `, badge(guess), "; ", element("kbd", {}, "Enter"), " accepts it."]
      : [name ? "Choose its label." : this.ended ?? ""]
    ));
    for (const button of byId("choices").children) button.classList.toggle("guessed", button.value === guess);
    byId("sentences").replaceChildren(...sentences.map((asked, row) => {
      const chosen = row === this.bounds.row;
      return Object.assign(sentence(chosen ? this.bounds : asked), { className: chosen ? "chosen" : "" });
    }));
  }

  drawProgress() {
    const answers = this.history.filter(({ label }) => label), skipped = this.history.length - answers.length;
    const saved = this.earlier + answers.filter(({ unsaved }) => !unsaved).length, goal = GOAL * Math.max(1, Math.ceil(saved / GOAL));
    byId("answered").textContent = thousands(saved);
    byId("goal").textContent = `of ${counted(goal, "answer")}${skipped ? `, ${thousands(skipped)} skipped` : ""}`;
    Object.assign(byId("progress"), { max: goal, value: saved });
    const guessed = answers.filter(({ question }) => question?.guess).slice(-COMPARED);
    const right = guessed.filter(({ label, corrected, question }) => label === question.guess && !corrected).length;
    byId("agreement").textContent = guessed.length < 5
      ? "Each answer applies to every mention of the name. Stop whenever you like."
      : `The model guessed ${right} of your last ${guessed.length}. It asks about the names that it finds hardest.`;
    byId("undo").disabled = !this.history.length;
    byId("recent").replaceChildren(...this.history.slice(-RECENT).reverse().map(({ name, label, corrected, unsaved }) =>
      element("li", { className: unsaved ? "between unsaved" : "between" },
        element("bdi", { title: name }, corrected ?? name),
        label ? badge(label) : element("span", { className: "small soft" }, "skipped"))));
  }
}
