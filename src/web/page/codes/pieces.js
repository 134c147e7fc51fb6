// Guesses and replies, as the game's own board shows them.

import { html } from "../parts/elements.js";
import { PEGS } from "./game.js";

/** @typedef {import("./game.js").Game} Game */

/** A letter's reply: its sign, its meaning, and the reply after a click. @type {Record<string, string[]>} */
export const MARKS = { b: ["✕", "absent", "y"], y: ["↔", "elsewhere", "g"], g: ["✓", "right", "b"] };

/** The name and colour of a symbol, if it is a coloured peg. @param {Game} game @param {string} symbol */
export function pegOf(game, symbol) {
  const [name, , colour] = (game.isColoured && PEGS[game.symbols.indexOf(symbol.toLowerCase())]) || [];
  return name ? { name, colour } : undefined;
}

/** A coloured peg has its number too, by which saved trees know it. @param {Game} game @param {string} code */
export function codeOf(game, code) {
  if (!game.isColoured) return html("strong", { class: "mono" }, code);
  const pegs = [...code].map((symbol) => pegOf(game, symbol));
  return html(
    "span",
    { class: "code", role: "img", "aria-label": pegs.map((peg, at) => peg?.name ?? code[at]).join(" ") },
    pegs.map((peg, at) =>
      html("span", { class: "peg", title: peg?.name, style: { background: peg?.colour } }, code[at]),
    ),
  );
}

/** @param {Game} game @param {string} reply */
export function replyOf(game, reply) {
  if (game.isWords) {
    const marks = [...reply].map((mark) => html("span", { class: `mark ${mark}` }, MARKS[mark]?.[0]));
    const label = [...reply].map((mark) => MARKS[mark]?.[1]).join(", ");
    return html("span", { class: "code", role: "img", "aria-label": label }, marks);
  }
  const [right, elsewhere] = reply.split(",");
  const label = `${right} in the right place, ${elsewhere} in a wrong place`;
  return html("span", { class: "code", role: "img", "aria-label": label }, `●${right} ○${elsewhere}`);
}
