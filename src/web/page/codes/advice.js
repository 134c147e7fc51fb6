// What fits the clues and what to guess next, or which clue may be wrong.

import { want } from "../core/answers.js";
import {
  button,
  counted,
  details,
  faint,
  grouped,
  html,
  paragraph,
  row,
  stack,
  table,
} from "../parts/elements.js";
import { verdict } from "../parts/wording.js";
import { codeOf, replyOf } from "./pieces.js";

/** @typedef {import("./game.js").Game} Game */
/** @typedef {import("../parts/form.js").Form} Form */

const SHOWN = 20;
/** Beyond so many, coloured codes are shown as their numbers. */
const MOST_COLOURED = 2000;

/** Nothing is asked until each guess has its reply. @param {Game} game @param {string[]} flags */
export function adviceQuestion(game, ...flags) {
  if (!game.clues.every((clue) => clue.isAnswered)) return undefined;
  const limit =
    game.limit < Infinity && game.clues.length < game.limit ? [`--max-guesses=${game.limit}`] : [];
  return game.about(
    "solve",
    [...limit, ...flags],
    game.clues.map(({ guess, reply }) => `${guess}=${reply}`),
  );
}

/** @param {Game} game @param {string} heading @param {string[]} codes @param {number} count @param {() => unknown} showAll */
function list(game, heading, codes, count, showAll) {
  const isDrawn = game.isColoured && codes.length <= MOST_COLOURED;
  return stack(
    html("strong", {}, heading),
    html(
      "div",
      { class: "scroll codes", tabindex: 0 },
      isDrawn ? codes.map((code) => [codeOf(game, code), " "]) : codes.join(" "),
    ),
    count > codes.length && row(button(`Show ${grouped(count - codes.length)} more`, showAll)),
  );
}

/** @param {Game} game @param {Form} form @param {any} answer */
function lists(game, form, { count, candidates, unlisted = [] }) {
  const { desk } = game;
  const { clues, answers, guesses } = desk.inputs;
  const isEmbedded = game.isWords && !answers.length && !guesses.length;
  const question = desk.shown.allCandidatesOf === clues ? adviceQuestion(game, "--all") : undefined;
  const all = question && want(question);
  const rare = desk.shown.allUnlistedOf === clues ? unlisted : unlisted.slice(0, SHOWN);
  const fitting = (/** @type {number} */ count, /** @type {string} */ noun) =>
    count ? `${counted(count, noun)} ${count === 1 ? "fits" : "fit"}` : `No ${noun} fits`;
  const heading = fitting(Number(count), isEmbedded ? "common word" : "candidate");
  const rareHeading = isEmbedded
    ? fitting(unlisted.length, "rarer word") + (unlisted.length > 1 ? ", the likeliest first" : "")
    : `${fitting(unlisted.length, "other word")}, which the answers lack`;
  return [
    list(game, heading, all?.result?.answer.candidates ?? candidates, Number(count), () =>
      desk.show({ allCandidatesOf: clues }),
    ),
    all && !all.result && form.outcome(all, () => []),
    unlisted.length > 0 &&
      list(game, rareHeading, rare, unlisted.length, () => desk.show({ allUnlistedOf: clues })),
  ];
}

/** @param {Game} game @param {any} answer */
function nextGuess(
  game,
  { status, next, basis, count, unlisted = [], expected, worst, win_chance: chance, classes },
) {
  const use = row(button(["Use ", codeOf(game, next)], () => game.add(next, true), { class: "primary" }));
  if (Number(count) + unlisted.length === 1) {
    const among = basis ? ", of the words that are known here" : "";
    return [verdict("exact", "One is left", `only \`${next}\` fits${among}`), use];
  }
  const claim = status === "exact" ? "no guess is better" : "it is good, but not proved best";
  /** @type {{ reply: string, size: number, unlisted_size?: number }[]} */
  const replies = classes;
  return [
    verdict(
      status,
      status === "exact" ? "Proved best" : "Found",
      `guess \`${next}\`: ${claim}${basis ? `, if ${basis}` : ""}`,
    ),
    use,
    expected !== undefined &&
      faint(
        chance < 1
          ? `It wins in time in ${Math.floor(100 * chance)}% of games. Counting this one, those take ${expected.toFixed(3)} more guesses on average.`
          : `Counting this one, the guesses to go are ${expected.toFixed(3)} on average, and at most ${worst}.`,
      ),
    details(
      "What each reply would leave",
      table(
        ["Reply", "Left"],
        replies.map(({ reply, size, unlisted_size = 0 }) => [
          replyOf(game, reply),
          grouped(size + unlisted_size),
        ]),
      ),
    ),
  ];
}

/** @param {Game} game @param {{ reason: string, suspects: number[], unlisted: string[], repairs: { clue: number, reply: string, count: string }[] }} answer */
function conflict(game, { reason, suspects, repairs, unlisted }) {
  const fixes = suspects.map((clue) => {
    const offers = repairs
      .filter((repair) => repair.clue === clue)
      .map(({ reply, count }) =>
        button([replyOf(game, reply), ` ${grouped(count)} left`], () => game.amend(clue - 1, { reply })),
      );
    return stack(
      paragraph(
        `The reply to clue ${clue}, `,
        codeOf(game, game.clues[clue - 1].guess),
        ", may be wrong. It could be:",
      ),
      html("div", { class: "row scroll repairs" }, offers),
    );
  });
  return [
    verdict(
      "impossible",
      "Nothing fits",
      reason + (game.isWords ? ", for any word that may be the answer" : ""),
    ),
    unlisted.length > 0 && paragraph(`These fit, but are not among the answers: ${unlisted.join(" ")}`),
    fixes.length ? fixes : faint("No single change of a reply repairs that."),
  ];
}

/** @param {Game} game @param {Form} form */
export function advice(game, form) {
  const waiting = game.clues.findIndex((clue) => !clue.isAnswered);
  if (waiting >= 0) return paragraph(`Give the reply to guess ${waiting + 1} first.`);
  const isOver = game.clues.length >= game.limit;
  return [
    !game.winner && isOver && verdict("wrong", "Out of guesses", `the game allows ${game.limit}`),
    form.following(adviceQuestion(game), (answer) => {
      if (answer.status === "impossible") return conflict(game, answer);
      if (game.winner) return [verdict("exact", "Won", `in ${counted(game.winner, "guess", "guesses")}`)];
      return [!isOver && nextGuess(game, answer), lists(game, form, answer)];
    }),
  ];
}
