// Looks back on a finished game: what each guess left, and what was best there.

import { find } from "../core/answers.js";
import { button, card, faint, grouped, row, table } from "../parts/elements.js";
import { verdict } from "../parts/wording.js";
import { codeOf } from "./pieces.js";

/** @typedef {{ guess: string, left: number, unlisted_left: number, expected: number | null, win_chance?: number, best: string, best_expected: number | null, best_win_chance?: number, proved: boolean }} Reviewed */

/** @param {number | null} average @param {number | undefined} chance */
const shown = (average, chance) =>
  (average?.toFixed(3) ?? "–") +
  (average && chance && chance < 1 ? `, wins ${Math.floor(100 * chance)}%` : "");

/** @param {import("./game.js").Game} game @param {import("../parts/form.js").Form} form */
export function review(game, form) {
  const { desk, winner } = game;
  const played = game.clues.slice(0, winner || undefined).filter((clue) => clue.isAnswered);
  const secret = winner ? "" : game.code(desk.inputs.secret);
  const flags = secret ? [`--secret=${secret}`] : [];
  if (game.limit < Infinity && game.limit >= played.length) flags.push(`--max-guesses=${game.limit}`);
  const clues = played.map(({ guess, reply }) => `${guess}=${reply}`);
  const question = played.length && (winner || secret) ? game.about("review", flags, clues) : undefined;
  /** @param {Reviewed} turn */
  const cells = (turn) => [
    codeOf(game, turn.guess),
    grouped(turn.left) + (turn.unlisted_left ? ` and ${grouped(turn.unlisted_left)} rare` : ""),
    shown(turn.expected, turn.win_chance),
    turn.best === turn.guess
      ? `none ${turn.proved ? "is" : "found"} better`
      : [codeOf(game, turn.best), ` ${shown(turn.best_expected, turn.best_win_chance)}`],
  ];
  /** @type {import("../parts/form.js").Showing} */
  const show = ({ status, review, basis }) => [
    status === "exact"
      ? verdict(status, "Proved", "each average is the least after that guess")
      : verdict(status, "Found", "some averages are the best that were found, and not proved least"),
    table(["Guess", "Left", "To go", "Best"], review.map(cells)),
    faint(
      "“To go” are the guesses on average from that one on, with the best play after it. Where a game can be lost, only those that are won count.",
    ),
    basis && faint(`This assumes that ${basis}.`),
  ];
  const onKeyDown = (/** @type {KeyboardEvent} */ event) =>
    event.key === "Enter" && question && desk.ask(question);
  const quotesReply = game.isWords && question && /=[byg]/.test(find(question)?.fault?.message ?? "");
  return card(
    "Review",
    !question &&
      faint("Once the game is won, or you know its secret, see what each guess left and what was best."),
    row(
      !winner && played.length > 0 && form.box("secret", { onKeyDown }),
      question && button("Review the game", () => desk.ask(question)),
    ),
    quotesReply && faint("In a reply, b is ✕ absent, y is ↔ elsewhere, and g is ✓ right."),
    form.requested("codes/review", question, show, { blamed: winner ? undefined : "secret" }),
  );
}
