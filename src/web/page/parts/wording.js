// The solver's sentences in the page's words: a field's label for a flag, and code for what stands in backticks.

import { faint, html } from "./elements.js";

/** For each flag and file of a request, the label of the field that it comes from. @typedef {Map<string, string>} Labels */

/** A flag, perhaps as `'--parts <K>'`, outside backticks. */
const FLAG = /`[^`]*`|'(--[a-z-]+)[^']*'|(?<![\w-])(--[a-z][a-z-]*)/g;

/** @param {string} text */
export const flagsIn = (text) => [...text.matchAll(FLAG)].flatMap(([, quoted, bare]) => quoted ?? bare ?? []);

/** @param {string} text @param {Labels} labels */
export function worded(text, labels = new Map()) {
  const named = text.replace(FLAG, (whole, quoted, bare) => {
    const flag = quoted ?? bare;
    if (!flag) return whole;
    return labels.has(flag) ? `“${labels.get(flag)}”` : flag.slice(2).replaceAll("-", " ");
  });
  // Uploads go by `./name` only in requests.
  return named
    .replace(/(?<![\w.])\.\//g, "")
    .split(/`([^`]*)`/)
    .map((piece, at) => (at % 2 ? html("code", {}, piece) : piece));
}

/** With a capital and a full stop. @param {string} text */
export const sentence = (text) =>
  text.charAt(0).toUpperCase() + text.slice(1) + (/[^.?]$/.test(text) ? "." : "");

/** Without the advice that needs the command line, or a flag for which there is no field. @param {string} text @param {Labels} labels */
export const usable = (text, labels) =>
  text
    .split("; ")
    .filter((clause) => !clause.includes("`deosil ") && flagsIn(clause).every((flag) => labels.has(flag)))
    .join("; ");

/** A line of the user's text, with the fault marked. @param {{ line?: number, excerpt?: string, span?: number[] }} place */
export function excerptOf({ line, excerpt, span: [from, to] = [0, 0] }) {
  if (excerpt === undefined) return undefined;
  const characters = [...excerpt];
  return html(
    "pre",
    { class: "excerpt" },
    html("span", { class: "faint" }, `Line ${line}: `),
    characters.slice(0, from).join(""),
    html("mark", {}, characters.slice(from, to).join("") || " "),
    characters.slice(to).join(""),
  );
}

/** @param {import("../core/answers.js").Fault} fault @param {Labels} labels */
export function explained(fault, labels) {
  const help = usable(fault.help ?? "", labels);
  return html(
    "div",
    { class: "stack error", role: "alert" },
    html("p", {}, worded(sentence(fault.message), labels)),
    excerptOf(fault),
    help && faint(worded(sentence(help), labels)),
  );
}

/** @type {Record<string, string>} */
const SIGNS = { exact: "✓", found: "•", impossible: "✕", wrong: "✕", unknown: "?" };

/**
 * A sentence, under a badge that says just what is claimed.
 * @param {string} status @param {string} claim @param {string} text @param {Labels} [labels]
 */
export const verdict = (status, claim, text = "", labels) =>
  html(
    "p",
    { class: `verdict ${status}`, role: "status" },
    html("strong", {}, `${SIGNS[status]} ${claim}`),
    " ",
    worded(sentence(text), labels),
  );

/** For an answer that has only a reason. @param {{ status: string, reason: string }} answer @param {Labels} labels */
export const noAnswer = ({ status, reason }, labels) =>
  verdict(status, status === "impossible" ? "Proved impossible" : "Unknown", reason, labels);
