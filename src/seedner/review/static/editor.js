// The lexicon's tab and the rules' tab: search, filter, edit many rows at once, and see a row's sentences.

import { Grid } from "./grid.js";
import { call, complain, write } from "./server.js";
import { badge, byId, counted, element, keyButton, labelButtons, labelOfKey, labels, sentence, thousands } from "./view.js";

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const by = (field, sign = 1) => (row, other) => sign * (row[field] < other[field] ? -1 : row[field] > other[field] ? 1 : 0);

export class Editor {
  all = [];
  version = null;
  loading = Promise.resolve();
  edited = new Set(); // The keys of rows that stay in view, whatever became of them, until the filters change.

  // `kind` is "names" or "rules", as in the server's calls. `titles` head the text, the score and the count.
  constructor(id, kind, { noun, titles, origins, hint }) {
    const root = byId(id);
    root.append(byId("editor").content.cloneNode(true));
    Object.assign(this, { kind, noun, tally: root.querySelector(".tally"), detail: root.querySelector(".detail") });
    [this.search, this.label, this.origin] = root.querySelector(".filters").children;
    this.form = root.querySelector("form").elements;
    for (const select of [this.label, this.form.label]) select.append(...[...labels.keys()].map((label) => new Option(label, label)));
    this.origin.append(...origins.map((origin) => new Option(origin)));
    Object.assign(this.form.text, { placeholder: hint, ariaLabel: `A new ${noun}` });
    this.form.weight.hidden = kind !== "rules";

    const remove = keyButton("del", "Delete", () => this.edit(null));
    root.querySelector(".actions").append(...labelButtons((label) => this.edit(label)), remove);
    this.grid = new Grid(root.querySelector(".grid"), [
      { title: titles[0], className: kind, cell: (row) => element("bdi", { title: row.text }, row.text), order: by("folded") },
      { title: "Label", cell: (row) => badge(row.label), order: by("label") },
      { title: titles[1], className: "number", cell: (row) => row.score.toFixed(2), order: by("score", -1) },
      { title: titles[2], className: "number", cell: (row) => thousands(row.count), order: by("count", -1) },
      { title: "Origin", className: "soft", cell: (row) => row.origin, order: by("origin") },
    ], { moved: (row) => this.describe(row), changed: () => this.count(), sorted: (...chosen) => this.sort(...chosen) });
    this.grid.root.ariaLabel = `The model's ${kind}`;

    root.querySelector(".filters").oninput = () => { this.edited.clear(); this.filter(); };
    this.search.onkeydown = (event) => { if (event.key === "Enter" || event.key === "ArrowDown") this.focus(); };
    this.form.preview.onclick = () => this.form.text.reportValidity() && this.describe(this.draft());
    root.querySelector("form").onsubmit = (event) => { event.preventDefault(); this.add(); };
  }

  focus() { this.grid.root.focus(); }

  show() { this.refresh().catch(complain); }

  // One at a time, so that whoever waits for it finds the rows as they were after the call.
  refresh({ whole = false } = {}) {
    return this.loading = this.loading.catch(() => {}).then(() => this.load(whole));
  }

  async load(whole) {
    const listed = await call(this.kind, { version: whole ? null : this.version });
    if (!listed) return;
    this.version = listed.version;
    this.described = null;
    const seen = new Map();
    this.listed = listed.rows.map(([text, label, score, count, origin]) => {
      seen.set(text, (seen.get(text) ?? 0) + 1);
      return { key: `${text}\n${seen.get(text)}`, text, folded: folded(text), label, score, count, origin };
    });
    // Rows keep their places, so that the next key goes to the row that the user is looking at.
    const fresh = new Map(this.listed.map((row) => [row.key, row])), old = new Set(this.all.map((row) => row.key));
    const kept = this.all.map((row) => fresh.get(row.key) ?? (this.edited.has(row.key) && { ...row, deleted: true, unsaved: false }));
    this.all = [...this.listed.filter((row) => !old.has(row.key)), ...kept.filter(Boolean)];
    this.filter({ keepPlace: true });
  }

  filter({ keepPlace = false } = {}) {
    const wanted = folded(this.search.value.trim()), label = this.label.value, origin = this.origin.value;
    const fits = (row) => (!label || row.label === label) && (!origin || row.origin === origin) && row.folded.includes(wanted);
    this.grid.setRows(this.all.filter((row) => this.edited.has(row.key) || (!row.deleted && fits(row))), { keepPlace });
  }

  // A column's own order, then the reverse, then the model's again.
  sort(column, header) {
    const turn = this.sorted === column ? (this.turn + 1) % 3 : 0;
    Object.assign(this, { sorted: column, turn, order: [column.order, (row, other) => column.order(other, row), null][turn] });
    for (const other of header.parentNode.children) other.ariaSort = null;
    if (this.order) header.ariaSort = (turn === 0) === (column.className === "number") ? "descending" : "ascending";
    this.all = this.order ? this.listed.toSorted(this.order) : this.listed;
    this.filter();
  }

  count() {
    if (!this.listed) return;
    const { rows, selected } = this.grid, shown = rows.length < this.listed.length ? `${thousands(rows.length)} of ` : "";
    const text = `${selected.size ? `${thousands(selected.size)} selected, ` : ""}${shown}${counted(this.listed.length, this.noun)}`;
    if (this.tally.textContent !== text) this.tally.textContent = text;
  }

  async save(name, options) {
    this.grid.draw();
    const saved = await write(name, options).catch(complain);
    await this.refresh({ whole: !saved?.number }).catch(complain);
    return saved;
  }

  // A label of null deletes the rows. They show the change at once, but faintly until it is saved.
  edit(label) {
    const targets = this.grid.targets, rows = targets.map((row) => [row.text, row.label]);
    if (!rows.length) return;
    for (const row of targets) Object.assign(row, { unsaved: true, label: label ?? row.label });
    for (const row of targets) this.edited.add(row.key);
    this.grid.selected.clear();
    this.save(`edit_${this.kind}`, { rows, label });
  }

  undoing(done) { done.then(() => this.show()); }

  draft() { return { text: this.form.text.value.trim(), label: this.form.label.value }; }

  async add() {
    const weight = this.kind === "rules" ? { weight: this.form.weight.valueAsNumber } : {};
    const draft = this.draft(), saved = await this.save(`add_${this.noun}`, { ...draft, ...weight });
    if (!saved) return;
    this.form.text.value = this.search.value = this.label.value = this.origin.value = "";
    this.filter({ keepPlace: true });
    const text = saved.text ?? draft.text, place = (fits) => this.grid.rows.findIndex(fits), wanted = folded(text);
    const exact = place((row) => row.text === text), added = exact < 0 ? place((row) => row.folded === wanted) : exact;
    if (added >= 0) this.grid.moveTo(added);
  }

  // The server is asked about one row at a time, and never about those that the cursor only passed over.
  async describe(row) {
    if (row && row === this.described) return;
    this.described = row;
    const note = (text) => element("p", { className: "small soft" }, text);
    const title = row && element("h2", { className: this.kind, dir: "auto" }, row.text);
    this.detail.replaceChildren(...(row ? [title, note("Looking in the documents…")] : [note(`No ${this.noun} to show.`)]));
    await this.looking;
    if (!row || row !== this.described) return;
    this.looking = call(`describe_${this.noun}`, { text: row.text }).catch((error) => ({ about: error.message, sentences: [] }));
    const { about, sentences } = await this.looking;
    const list = element("ol", { className: "sentences" }, ...sentences.map((found) => sentence(found, row.label)));
    if (row === this.described) this.detail.replaceChildren(title, note(about), list);
  }

  key(event) {
    const letter = event.key.toLowerCase(), label = labelOfKey(event);
    if (this.grid.key(event)) return true;
    if (event.repeat) return false;
    if (letter === "/") this.search.select();
    else if (label) this.edit(label);
    else if (letter === "delete") this.edit(null);
    else if (letter === "n") this.form.text.focus();
    else return false;
    return true;
  }

  selectAll() { this.grid.selectAll(true); }
}
