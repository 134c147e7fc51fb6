// The puzzle and the position that the inputs describe, as questions.

import { filesOf, pathOf } from "../parts/form.js";

/** @typedef {import("../core/desk.js").Desk} Desk */
/** @typedef {import("../core/answers.js").Question} Question */

/**
 * A question about the puzzle that is chosen, unless that is a file which is still lacking.
 * @param {Desk} desk @param {string} verb @param {string[]} flags @returns {Question | undefined}
 */
export function about({ inputs }, verb, ...flags) {
  const files = inputs.puzzle === "file" ? inputs.file : [];
  if (inputs.puzzle === "file" && !files.length) return undefined;
  const names = { pair: `rings-${inputs.pair.trim()}`, file: files.map(pathOf)[0] };
  const name = names[/** @type {"pair" | "file"} */ (inputs.puzzle)] ?? inputs.puzzle;
  const isQuick = ["draw", "info", "scramble"].includes(verb);
  return { route: `twisty/${verb}`, words: [...flags, "--", name], files: filesOf(files), isQuick };
}

/** The drawing of the position, in its last frame. @param {Desk} desk */
export function drawing(desk) {
  const { lastMove } = desk.shown;
  if (lastMove?.alg !== desk.inputs.alg) return about(desk, "draw", ...desk.flags("state", "alg"));
  // A frame before the last move lets the pieces glide.
  return about(
    desk,
    "draw",
    ...desk.flags("state"),
    `--alg=${lastMove.before}`,
    `--solution=${lastMove.move}`,
  );
}

/** The drawing of these moves from the position. @param {Desk} desk @param {string[]} moves @param {string[]} flags */
export const animation = (desk, moves, ...flags) =>
  about(desk, "draw", ...desk.flags("state", "alg"), `--solution=${moves.join(" ")}`, ...flags);

/** @param {Desk} desk @param {string} labels The position, as its drawing gives it. */
export function solving(desk, labels) {
  const { state, alg, goal, side } = desk.inputs;
  // A scramble is itself a solution to beat.
  const position = state.trim() ? `--state=${labels}` : `--alg=${alg.trim()}`;
  const step = goal ? [`--goal=${goal}${side && `:${side}`}`] : [];
  return about(desk, "solve", position, ...step, ...desk.flags("metric"));
}

/** The moves `alg`, and then `more`. @param {string} alg @param {string[]} more */
export function extended(alg, more) {
  const endsInComment = /\/\/.*$/.test(alg.trim());
  return [alg.trim(), more.join(" ")].filter(Boolean).join(endsInComment ? "\n" : " ");
}

/** A move, made so many times. @param {string} name @param {number} steps */
export function power(name, steps) {
  if (steps === 1) return name;
  const times = Math.abs(steps) > 1 ? Math.abs(steps) : "";
  return `${/\p{L}$/u.test(name) ? name : `(${name})`}${times}${steps < 0 ? "'" : ""}`;
}
