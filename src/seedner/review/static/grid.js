// A table of any length, with a cursor and a selection. Only the rows in view are elements.

import { element } from "./view.js";

const TALLEST = 8_000_000; // Browsers cut an element short not far past this, so longer lists scroll faster.

export class Grid {
  rows = [];
  selected = new Set();
  cursor = 0;

  // A column has a `title`, a `className`, `cell(row)` and `order(row, other)`.
  constructor(root, columns, { moved, changed, sorted }) {
    Object.assign(this, { root, columns, moved, changed });
    this.scroller = root.querySelector(".scroller");
    this.window = root.querySelector(".rows");
    this.all = element("input", { type: "checkbox", tabIndex: -1, ariaLabel: "Select all", onclick: () => this.selectAll() });
    root.querySelector(".head").append(element("span", { role: "columnheader" }, this.all), ...columns.map((column) =>
      element("span", { role: "columnheader", className: column.className ?? "" },
        element("button", { onclick: (event) => sorted(column, event.target.parentNode) }, column.title))));
    this.scroller.onscroll = () => this.draw();
    this.window.onclick = (event) => this.click(event);
    new ResizeObserver(() => { this.resize(); this.draw(); }).observe(this.scroller);
  }

  get rowHeight() { return this.height ??= parseFloat(getComputedStyle(this.root).getPropertyValue("--row")) || 34; }

  get current() { return this.rows[this.cursor]; }

  // What an action applies to. It never reaches a row that a filter hides.
  get targets() { return this.selected.size ? [...this.selected] : this.rows.slice(this.cursor, this.cursor + 1); }

  setRows(rows, { keepPlace }) {
    const keys = new Set([...this.selected].map((row) => row.key)), key = this.current?.key;
    const found = keepPlace ? rows.findIndex((row) => row.key === key) : 0;
    this.rows = rows;
    this.selected = new Set(keys.size ? rows.filter((row) => keys.has(row.key)) : []);
    this.root.ariaRowCount = rows.length + 1;
    this.resize();
    if (keepPlace && found >= 0) this.scroller.scrollTop += (found - this.cursor) * this.rowHeight / this.speed;
    this.moveTo(found < 0 ? this.cursor : found, { reveal: !keepPlace });
  }

  resize() {
    this.height = null;
    this.window.parentNode.style.height = `${Math.min(this.rows.length * this.rowHeight, TALLEST)}px`;
  }

  // Pixels of rows for each pixel of scrolling.
  get speed() {
    const whole = this.rows.length * this.rowHeight, view = this.scroller.clientHeight;
    return whole > TALLEST ? (whole - view) / (TALLEST - view) : 1;
  }

  moveTo(at, { extend = false, reveal = true } = {}) {
    const from = this.cursor, { scroller, speed } = this;
    this.cursor = Math.max(0, Math.min(at, this.rows.length - 1));
    const passed = extend ? this.rows.slice(Math.min(from, this.cursor), Math.max(from, this.cursor) + 1) : [];
    for (const row of passed) this.selected.add(row);
    const top = this.cursor * this.rowHeight / speed, bottom = ((this.cursor + 1) * this.rowHeight - scroller.clientHeight) / speed;
    if (reveal) scroller.scrollTop = Math.max(bottom, Math.min(top, scroller.scrollTop));
    this.draw();
    this.moved(this.current);
  }

  toggle() {
    if (this.current && !this.selected.delete(this.current)) this.selected.add(this.current);
    this.draw();
  }

  selectAll(wanted = this.selected.size < this.rows.length) {
    this.selected = new Set(wanted ? this.rows : []);
    this.draw();
  }

  click(event) {
    const at = event.target.closest(".row")?.at;
    if (at === undefined) return;
    this.moveTo(at, { extend: event.shiftKey });
    if (!event.shiftKey && (event.target.type === "checkbox" || event.ctrlKey || event.metaKey)) this.toggle();
    this.root.focus();
  }

  key(event) {
    const page = Math.floor(this.scroller.clientHeight / this.rowHeight);
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity }[event.key];
    if (step) this.moveTo(this.cursor + step, { extend: event.shiftKey });
    else if (event.key === " " && !event.target.closest("button")) this.toggle();
    else if (event.key === "Escape") this.selectAll(false);
    else return false;
    return true;
  }

  draw() {
    const { scrollTop, clientHeight } = this.scroller, top = scrollTop * this.speed;
    // Rows beyond both edges are there for the frame in which the browser scrolls before this has run.
    const first = Math.max(0, Math.floor(top / this.rowHeight) - 6), count = Math.ceil(clientHeight / this.rowHeight) + 13;
    this.window.style.transform = `translateY(${scrollTop + first * this.rowHeight - top}px)`;
    this.window.replaceChildren(...this.rows.slice(first, first + count).map((row, offset) => {
      const at = first + offset, checked = this.selected.has(row), current = at === this.cursor;
      const box = element("input", { type: "checkbox", tabIndex: -1, checked, ariaLabel: "Selected" });
      const cells = this.columns.map(({ cell, className = "" }) => element("span", { role: "gridcell", className }, cell(row)));
      const className = `row${current ? " current" : ""}${row.unsaved ? " unsaved" : ""}${row.deleted ? " deleted" : ""}`;
      const properties = { role: "row", ariaRowIndex: at + 2, ariaSelected: checked, at, className };
      return element("div", properties, element("span", { role: "gridcell" }, box), ...cells);
    }));
    this.root.ariaActiveDescendantElement = this.window.querySelector(".current");
    this.all.checked = this.selected.size > 0 && this.selected.size === this.rows.length;
    this.changed();
  }
}
