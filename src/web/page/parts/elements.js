// Describes elements for Preact. Strings always become text nodes, so users' words are never read as markup.

import { h } from "../vendor/preact.js";

/** @typedef {import("../vendor/preact.js").ComponentChildren} Child */
/** @typedef {Record<string, unknown>} Attributes */

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children @returns {Child} */
export const html = (tag, attributes = {}, ...children) => h(tag, attributes, ...children);

/** @param {Child[]} children */
export const row = (...children) => html("div", { class: "row" }, ...children);

/** @param {Child[]} children */
export const stack = (...children) => html("div", { class: "stack" }, ...children);

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) =>
  html("section", { class: "card", "aria-label": title, tabindex: -1 }, html("h2", {}, title), ...children);

/** @param {Child[]} children */
export const paragraph = (...children) => html("p", {}, ...children);

/** @param {Child[]} children */
export const faint = (...children) => html("p", { class: "faint" }, ...children);

/** @param {string} text */
export const exampleMark = (text) => faint(html("strong", { class: "tag" }, "Example"), text);

/** Acts once for a double click. @param {Child} text @param {() => unknown} act @param {Attributes} attributes */
export const button = (text, act, attributes = {}) =>
  repeatingButton(text, (event) => event.detail < 2 && act(), attributes);

/** Acts for each click, however quick. @param {Child} text @param {(event: MouseEvent) => unknown} act @param {Attributes} attributes */
export const repeatingButton = (text, act, attributes = {}) =>
  html("button", { type: "button", onClick: act, ...attributes }, text);

/** @param {string} summary @param {Child[]} children */
export const details = (summary, ...children) =>
  html("details", {}, html("summary", {}, summary), stack(...children));

/** Shows an element that other code looks after. @param {Element} element @param {Attributes} attributes */
export const embedded = (element, attributes = {}) =>
  html("div", {
    key: "embedded",
    ...attributes,
    ref: (/** @type {Element | null} */ holder) =>
      holder && element.parentNode !== holder && holder.replaceChildren(element),
  });

/** @param {number | string} number */
export const grouped = (number) =>
  (typeof number === "string" ? BigInt(number) : number).toLocaleString("en", { maximumFractionDigits: 15 });

/** @param {number | string} number @param {string} noun @param {string} plural */
export const counted = (number, noun, plural = `${noun}s`) =>
  `${grouped(number)} ${`${number}` === "1" ? noun : plural}`;

/** @param {string[]} headings @param {Child[]} rows @param {string} kind */
export const tableOf = (headings, rows, kind = "") =>
  html(
    "div",
    { class: "scroll", tabindex: 0 },
    html(
      "table",
      { class: kind },
      html("thead", {}, html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)))),
      html("tbody", {}, rows),
    ),
  );

/** @param {Child[]} cells @param {Attributes} attributes */
export const tableRow = (cells, attributes = {}) =>
  html("tr", attributes, ...cells.map((cell) => html("td", {}, cell)));

/** @param {string[]} headings @param {Child[][]} rows @param {string} kind */
export const table = (headings, rows, kind = "") =>
  tableOf(
    headings,
    rows.map((cells) => tableRow(cells)),
    kind,
  );

/** @param {string[]} headings @param {number} first @param {number[]} counts */
export function chart(headings, first, counts) {
  const most = Math.max(1, ...counts);
  const rows = counts.map((count, at) => {
    const width = count ? `max(1px, ${(100 * count) / most}%)` : "0";
    return [first + at, grouped(count), html("div", { class: "bar", style: { width } })];
  });
  return table([...headings, ""], rows, "chart");
}

/** @param {string} name @param {string} text */
export function save(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  // The browser has taken its copy by then.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A button to save each file. @param {Record<string, string>} files */
export const saving = (files) =>
  row(...Object.entries(files).map(([name, text]) => button(`Save ${name}`, () => save(name, text))));
