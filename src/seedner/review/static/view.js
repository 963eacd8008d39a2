// Elements and labels. Whatever comes from a model or a document enters the page only as a text node.

export const OTHER = "OTHER";
export const byId = (id) => document.getElementById(id);
export const thousands = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;

// S, U and N are taken, and O looks like the key for OTHER.
const KEYS = "123456789abcdefghijklmpqrtvwxyz";
export const labels = new Map();

export function setLabels(colours) {
  colours.forEach(([label, colour], number) => labels.set(label, { colour, key: KEYS[number] }));
  labels.set(OTHER, { key: "0" });
}

// On some keyboards the digits need Shift, so a digit's place counts as well as its character.
export function labelOfKey(event) {
  const key = /^Digit\d$/.test(event.code) ? event.code.at(-1) : event.key.toLowerCase();
  return [...labels.keys()].find((label) => labels.get(label).key === key);
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null));
  return made;
}

export function tinted(made, label) {
  made.style.setProperty("--c", labels.get(label)?.colour ?? "var(--grey)");
  return made;
}

export const badge = (label) => tinted(element("span", { className: "label" }, label), label);

export function keyButton(key, text, onclick) {
  return element("button", { type: "button", onclick }, key ? element("kbd", {}, key.toUpperCase()) : null, text);
}

export function labelButtons(choose) {
  return [...labels].map(([label, { key }]) => {
    const button = tinted(keyButton(key, label, () => choose(label)), label);
    return Object.assign(button, { className: "choice", value: label, title: label === OTHER ? "None of these" : "" });
  });
}

// A sentence is its tokens and what lies between them, in turn. Token n is part 2n + 1.
export const spelling = (parts, first, last) => parts.slice(2 * first + 1, 2 * last).join("");

export function sentence({ parts, first, last }, label) {
  const nodes = parts.map((part, at) => (at % 2 ? element("span", { token: (at - 1) / 2 }, part) : part));
  const mark = tinted(element("mark", {}, ...nodes.slice(2 * first + 1, 2 * last)), label);
  return element("li", { dir: "auto" }, ...nodes.slice(0, 2 * first + 1), mark, ...nodes.slice(2 * last));
}
