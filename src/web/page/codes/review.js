// Looks back on a finished game: what each guess left, and what was best there.

import { button, card, faint, grouped, row, table } from "../parts/elements.js";
import { verdict } from "../parts/wording.js";
import { codeOf } from "./pieces.js";

/** @typedef {{ guess: string, left: number, unlisted_left: number, expected: number | null, best: string, best_expected: number | null, proved: boolean }} Reviewed */

/** @param {number | null} average */
const shown = (average) => average?.toFixed(3) ?? "–";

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
  const cells = ({ guess, left, unlisted_left: rare, expected, best, best_expected: least, proved }) => [
    codeOf(game, guess),
    grouped(left) + (rare ? ` + ${grouped(rare)}` : ""),
    shown(expected),
    best === guess ? `none ${proved ? "is" : "found"} better` : [codeOf(game, best), ` ${shown(least)}`],
  ];
  /** @type {import("../parts/form.js").Showing} */
  const show = ({ status, review, basis }) => [
    status === "exact"
      ? verdict(status, "Proved", "each average is the least after that guess")
      : verdict(status, "Found", "some averages are the best that were found, and not proved least"),
    table(["Guess", "Left", "To go", "Best"], review.map(cells)),
    faint("“To go” are the guesses on average from that one on, with the best play after it."),
    basis && faint(`This assumes that ${basis}. After + stand the rarer words.`),
  ];
  return card(
    "Review",
    !question &&
      faint("Once the game is won, or you know its secret, see what each guess left and what was best."),
    row(
      !winner && played.length > 0 && form.box("secret"),
      question && button("Review the game", () => desk.ask(question)),
    ),
    form.requested("codes/review", question, show, { blamed: winner ? undefined : "secret" }),
  );
}
