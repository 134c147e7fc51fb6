// Builds elements. Strings always become text nodes, so users' words are never read as markup.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function is a listener for the event of that name.
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : `${value}`);
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(
    ...children.flatMap((child) =>
      child instanceof Node ? [child] : child || child === 0 ? [document.createTextNode(`${child}`)] : [],
    ),
  );
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Attributes} attributes @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) =>
  furnish(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag @param {Attributes} attributes @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Child[]} children */
export const row = (...children) => html("div", { class: "row" }, ...children);

/** @param {Child[]} children */
export const stack = (...children) => html("div", { class: "stack" }, ...children);

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) =>
  html("section", { class: "card", "aria-label": title }, html("h2", {}, title), ...children);

/** @param {Child[]} children */
export const faint = (...children) => html("p", { class: "faint" }, ...children);

/** @param {string} text @param {() => unknown} click @param {Attributes} attributes */
export const button = (text, click, attributes = {}) =>
  html("button", { type: "button", click, ...attributes }, text);

/** @param {string} name @param {HTMLElement} control @param {boolean} isWide */
export const field = (name, control, isWide = false) =>
  html("label", { class: isWide && "wide" }, name, control);

/** @param {Record<string, string>} choices @param {string} value @param {(value: string) => unknown} change */
export function select(choices, value, change) {
  const options = Object.entries(choices).map(([key, name]) =>
    html("option", { value: key, selected: key === value }, name),
  );
  const element = html("select", {}, ...options);
  element.addEventListener("change", () => change(element.value));
  return element;
}

/** @param {number | string} number */
export const grouped = (number) => BigInt(number).toLocaleString("en");

/** @param {number | string} number @param {string} noun */
export const counted = (number, noun) => `${grouped(number)} ${noun}${`${number}` === "1" ? "" : "s"}`;

/** @type {Record<string, string>} */
const CLAIMS = {
  exact: "✓ Proved",
  found: "✓ Found",
  impossible: "✕ Impossible",
  unknown: "? Unknown",
  wrong: "✕ Wrong",
};

/** A sentence, headed by how much it claims. @param {string} status @param {string} text @param {string} claim */
export function verdict(status, text, claim = CLAIMS[status]) {
  const sentence = text.charAt(0).toUpperCase() + text.slice(1) + (/[^.]$/.test(text) ? "." : "");
  return html("p", { class: `verdict ${status}`, role: "status" }, html("strong", {}, claim), sentence);
}

/** @param {string[]} headings @param {Child[][]} rows @param {string} kind */
export function table(headings, rows, kind = "") {
  const head = html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)));
  const body = rows.map((cells) => html("tr", {}, ...cells.map((cell) => html("td", {}, cell))));
  return html("div", { class: "scroll", tabindex: 0 }, html("table", { class: kind }, head, ...body));
}

/** @param {string[]} headings @param {number} first @param {number[]} counts */
export function chart(headings, first, counts) {
  const most = Math.max(1, ...counts);
  const rows = counts.map((count, at) => {
    const bar = html("div", { class: "bar" });
    bar.style.width = count ? `max(1px, ${(100 * count) / most}%)` : "0";
    return [first + at, grouped(count), bar];
  });
  return table([...headings, ""], rows, "chart");
}

/** @param {string} name @param {string} text */
export function fileAddress(name, text) {
  return URL.createObjectURL(
    new Blob([text], { type: name.endsWith(".svg") ? "image/svg+xml" : "text/plain" }),
  );
}

/** @param {string} name @param {string} text */
export const download = (name, text) =>
  html("a", { href: fileAddress(name, text), download: name }, `Save ${name}`);

/** A chooser that hands on a file's name, and its bytes in base64. @param {(name: string, base64: string) => unknown} take */
export function upload(take) {
  const input = html("input", { type: "file" });
  input.addEventListener("change", () => {
    const [file, reader] = [input.files?.[0], new FileReader()];
    if (!file) return;
    reader.addEventListener("load", () => take(file.name, `${reader.result}`.split(";base64,")[1] ?? ""));
    reader.readAsDataURL(file);
  });
  return input;
}
