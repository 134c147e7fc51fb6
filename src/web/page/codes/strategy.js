// Works out a whole strategy, and shows it as a tree that opens branch by branch.

import { button, card, chart, counted, faint, grouped, html, row, saving } from "../parts/elements.js";
import { noAnswer, verdict } from "../parts/wording.js";
import { codeOf, replyOf } from "./pieces.js";

/** @typedef {import("./game.js").Game} Game */
/** @typedef {import("../parts/elements.js").Child} Child */

const RULES = [
  ["", "Fewest guesses in all"],
  ["worst", "Best worst case"],
  ["lookahead", "Few guesses (seconds)"],
  ["entropy", "Entropy (quick)"],
  ["knuth", "Knuth's rule (quick)"],
];

/** The games of the last tree that was shown. */
let parsed = { tree: "", games: /** @type {string[][]} */ ([]) };

/** A line for each secret, with its guesses. @param {string} tree */
function gamesOf(tree) {
  if (tree !== parsed.tree)
    parsed = {
      tree,
      games: tree
        .trim()
        .split("\n")
        .map((line) => line.split(",")),
    };
  return parsed.games;
}

/** A tree's lines hold no replies, so they are worked out here. @param {Game} game @param {string} guessed @param {string} kept */
function replyTo(game, guessed, kept) {
  const folds = game.isWords && game.desk.inputs.accents;
  const [guess, secret] = [guessed, kept].map((code) => [
    ...(folds ? code.normalize("NFD").replace(/\p{M}/gu, "") : code),
  ]);
  const spare = secret.filter((symbol, place) => symbol !== guess[place]);
  const marks = guess.map((symbol, place) => {
    if (symbol === secret[place]) return "g";
    return spare.includes(symbol) && spare.splice(spare.indexOf(symbol), 1) ? "y" : "b";
  });
  if (game.isWords) return marks.join("");
  return ["g", "y"].map((kind) => marks.filter((mark) => mark === kind).length).join(",");
}

/**
 * @param {Game} game @param {string[][]} games The guesses for each secret. They agree up to this branch's.
 * @param {string[]} replies Those that lead here.
 * @returns {Child}
 */
function branch(game, games, replies) {
  const { desk } = game;
  const depth = replies.length;
  const guess = games[0][depth];
  const text = [depth ? [replyOf(game, replies[depth - 1]), " → "] : "Open with ", codeOf(game, guess)];
  if (games.length === 1 && games[0].length === depth + 1) return html("p", {}, text);
  const path = replies.join(" ");
  const open = desk.shown.branches?.[path] ?? depth === 0;
  const onToggle = (/** @type {any} */ { target }) =>
    target.open !== open && desk.show({ branches: { ...desk.shown.branches, [path]: target.open } });
  const longer = open ? games.filter((guesses) => guesses.length > depth + 1) : [];
  const classes = Map.groupBy(longer, (guesses) => replyTo(game, guess, guesses[guesses.length - 1]));
  return html(
    "details",
    { open, onToggle },
    html("summary", {}, text, ` (${counted(games.length, "secret")})`),
    [...classes]
      .sort((a, b) => b[1].length - a[1].length)
      .map(([reply, members]) => branch(game, members, [...replies, reply])),
  );
}

/** Says what was proved, which may be much less than that no strategy is better. @param {any} answer */
function claim({ status, rule, openers, weighted_total: weighted }) {
  if (status !== "exact") return "Found";
  const aim =
    rule === "worst" ? "best worst case" : `least ${weighted === undefined ? "" : "weighted "}total`;
  return `Proved ${aim}${openers ? ` from ${openers.join(" or ")}` : ""}`;
}

/** @param {Game} game @param {import("../parts/form.js").Form} form */
export function strategy(game, form) {
  const { desk } = game;
  const openers = /** @type {string} */ (desk.inputs.first).split(/[\s,]+/).filter(Boolean);
  const first = openers.map((opener) => `--first=${game.code(opener)}`);
  const question = game.about("strategy", [
    ...desk.flags("by"),
    ...first,
    "--output=tree.txt",
    "--chart=guesses.svg",
  ]);
  /** @type {import("../parts/form.js").Showing} */
  const show = (answer, files) => {
    if (!files["tree.txt"]) return [noAnswer(answer, form.labels)];
    const { status, rule, total, worst, lower_bound: bound, weighted_average: weighted } = answer;
    const games = gamesOf(files["tree.txt"]);
    const average =
      weighted === undefined
        ? `${(total / games.length).toFixed(4)} on average`
        : `${weighted.toFixed(4)} on average by weight`;
    const figures = `${grouped(total)} guesses for ${counted(games.length, "secret")}: ${average}, and at most ${worst}`;
    const measure = rule === "worst" ? "longest game" : `${weighted === undefined ? "" : "weighted "}total`;
    return [
      verdict(status, claim(answer), figures),
      status === "exact" && rule === "worst" && faint("Another strategy may have a smaller total."),
      status === "exact" && answer.openers && faint("Another opener may do better."),
      status !== "exact" &&
        faint(`It is not proved best.${bound ? ` The ${measure} cannot be below ${grouped(bound)}.` : ""}`),
      chart(["Guesses", "Secrets"], 1, answer.distribution),
      html("div", { class: "scroll tree" }, branch(game, games, [])),
      saving(files),
    ];
  };
  return card(
    "A whole strategy",
    row(
      form.choice("by", RULES),
      form.box("first", { class: "short", placeholder: "any" }),
      button("Build the tree", () => question && desk.ask(question)),
    ),
    faint("A proof for a large game can take minutes or more. Stop keeps the best tree so far."),
    form.requested("codes/strategy", question, show, { blamed: first.length ? "first" : undefined }),
  );
}
