// One name at a time. Questions are fetched ahead, so that the next is drawn without waiting for anything.

import { Boundary } from "./boundary.js";
import { call, complain, say, write } from "./server.js";
import { badge, byId, counted, element, keyButton, labelButtons, labelOfKey, thousands } from "./view.js";

const AHEAD = 20, GOAL = 100, COMPARED = 20;
const UNSEEN = 600; // For so many milliseconds after a question changes by itself, a key was meant for the old one.

export class Questions {
  queue = [];
  given = []; // This tab's answers, each with its question.
  ended = null; // Why there are no more, once that is known.
  undoings = 0;
  seenFrom = 0;

  constructor(takeBack) {
    this.takeBack = takeBack;
    this.boundary = new Boundary(byId("sentences"), () => this.draw());
    const skip = keyButton("s", "Skip", () => this.answer(null));
    byId("choices").append(...labelButtons((label) => this.answer(label)), skip);
    byId("reset").onclick = () => this.boundary.reset();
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
    const saved = new Set(this.given.filter((entry) => !entry.unsaved));
    const taken = (queue) => [...queue, ...this.given.filter((entry) => !saved.has(entry))].map(({ name }) => name);
    const before = this.shown;
    try {
      const { asked, closed } = await call("questions", { count: AHEAD, exclude: taken(this.queue.slice(0, kept)) });
      this.queue = this.queue.filter((question, at) => at < kept || question.undone);
      if (before && before === this.shown && closed.includes(before.name)) {
        say(`${before.name} was decided elsewhere.`);
        this.queue.shift();
        this.seenFrom = performance.now() + UNSEEN;
      }
      this.queue.push(...asked.filter(({ name }) => !taken(this.queue).includes(name)));
      if (!asked.length && !this.outdated) this.ended = "The model has no more questions.";
    } catch (error) {
      this.ended = error.message;
    }
    this.filling = false;
    if (this.shown && this.shown === this.queue[0]) this.fill();
    else this.next();
  }

  next() {
    this.shown = this.undoings ? undefined : this.queue[0];
    this.boundary.show(this.shown?.sentences ?? []);
    this.fill();
  }

  answer(label) {
    const question = this.shown;
    if (!question || performance.now() < this.seenFrom) return;
    const answer = { name: question.name, label, corrected: label && this.boundary.corrected };
    const entry = { ...answer, question, unsaved: true };
    this.given.push(entry);
    this.queue = this.queue.filter(({ name }) => name !== answer.name && name !== answer.corrected);
    this.next();
    write("answer", answer).then(() => { entry.unsaved = false; }, (error) => {
      complain(new Error(`your answer for “${answer.name}” was not saved: ${error.message}`));
      // It goes behind any that were refused before it.
      this.given = this.given.filter((other) => other !== entry);
      this.queue.splice(this.queue.findLastIndex(({ refused }) => refused) + 1, 0, { ...question, undone: true, refused: true });
      this.seenFrom = performance.now() + UNSEEN;
      this.next();
    });
  }

  // No question is shown until it is known which one the undo brings back.
  async undoing(done) {
    this.undoings += 1;
    this.next();
    const name = (await done)?.reopened;
    if (name) {
      // An answer from before the page was opened has no question at hand.
      const question = this.given.findLast((entry) => entry.name === name)?.question;
      const described = question ?? await call("describe_name", { text: name }).catch(() => ({ sentences: [] }));
      this.askAgain(question ?? { name, sentences: described.sentences.slice(0, 5) });
    }
    this.undoings -= 1;
    this.next();
  }

  askAgain(question) {
    this.given = this.given.filter(({ name }) => name !== question.name);
    this.queue = [{ ...question, undone: true }, ...this.queue.filter(({ name }) => name !== question.name)];
  }

  key(event) {
    const letter = event.key.toLowerCase(), label = labelOfKey(event);
    if (this.boundary.key(event)) return true;
    if (event.repeat) return false; // A key that is held down must not answer unseen questions.
    if (label) this.answer(label);
    else if (letter === "s") this.answer(null);
    else if (letter === "enter" && this.shown?.guess && !event.target.closest("button")) this.answer(this.shown.guess);
    else return false;
    return true;
  }

  draw() {
    const { name, count, guess } = this.shown ?? {}, { corrected } = this.boundary;
    const waiting = this.undoings ? "Undoing…" : this.ended ? "Nothing to ask" : "Choosing questions…";
    byId("questions").classList.toggle("empty", !this.shown);
    byId("name").textContent = corrected ?? name ?? waiting;
    byId("about").replaceChildren(...(
      corrected ? [`In place of “${name}”. Now choose its label.`]
      : guess ? [`${counted(count, "mention")}. The model's guess is `, badge(guess), "; ", element("kbd", {}, "Enter"), " accepts it."]
      : [name ? "Choose its label." : this.ended ?? ""]
    ));
    byId("reset").disabled = !corrected;
    for (const button of byId("choices").children) button.classList.toggle("guessed", button.value === guess);
  }

  // From the record, so it shows only what is on disk, whoever wrote it.
  drawProgress({ answered, skipped, latest }) {
    const goal = GOAL * Math.max(1, Math.ceil(answered / GOAL));
    byId("answered").textContent = thousands(answered);
    byId("goal").textContent = `of ${counted(goal, "answer")}${skipped ? `, ${thousands(skipped)} skipped` : ""}`;
    Object.assign(byId("progress"), { max: goal, value: answered });
    const guessed = this.given.filter(({ label, question }) => label && question.guess).slice(-COMPARED);
    const right = guessed.filter(({ label, corrected, question }) => label === question.guess && !corrected).length;
    byId("agreement").textContent = guessed.length < 5
      ? "Each answer applies to every mention of the name. Stop whenever you like."
      : `The model guessed ${right} of your last ${guessed.length}. It asks about the names that it finds hardest.`;
    byId("recent").replaceChildren(...latest.map(({ number, text }) => element("li", { className: "between" },
      element("bdi", {}, text), element("button", { onclick: () => this.takeBack(number) }, "Undo"))));
  }
}
