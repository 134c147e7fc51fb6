// The clues so far, and the entry of the next guess.

import { button, exampleMark, faint, html, repeatingButton, row, stack } from "../parts/elements.js";
import { MARKS, codeOf, pegOf } from "./pieces.js";

/** @typedef {import("./game.js").Game} Game */
/** @typedef {import("./game.js").Clue} Clue */

/** @param {Game} game @param {Clue} clue @param {number} at */
const tiles = (game, { guess, reply }, at) =>
  [...guess].map((letter, place) => {
    const [sign, meaning, next] = MARKS[reply[place]] ?? MARKS.b;
    const change = () =>
      game.amend(at, { reply: [...reply.padEnd(place + 1, "b")].with(place, next).join("") });
    return repeatingButton([letter, html("small", {}, sign)], change, {
      class: `tile ${reply[place]}`,
      "aria-label": `Clue ${at + 1}, ${letter}: ${meaning}`,
    });
  });

/** @param {Game} game @param {Clue} clue @param {number} at */
function counters(game, { guess, reply }, at) {
  const counts = [0, 1].map((kind) => Number(reply.split(",")[kind]) || 0);
  return ["● right place", "○ wrong place"].map((name, kind) => {
    const raise = () => {
      const changed = counts.with(kind, (counts[kind] + 1) % (guess.length + 1));
      changed[1 - kind] = Math.min(counts[1 - kind], guess.length - changed[kind]);
      game.amend(at, { reply: changed.join(",") });
    };
    return repeatingButton(`${name[0]} ${counts[kind]}`, raise, {
      "aria-label": `Clue ${at + 1}, ${name.slice(2)}: ${counts[kind]}`,
    });
  });
}

/** @param {Game} game @param {Clue} clue @param {number} at @param {boolean} isSuspect */
function clueRow(game, clue, at, isSuspect) {
  const remove = button("−", () => game.setClues(game.clues.toSpliced(at, 1)), {
    "aria-label": `Remove clue ${at + 1}`,
    title: "Remove",
  });
  const marked = game.isWords
    ? html("div", { class: "tiles" }, tiles(game, clue, at))
    : html(
        "div",
        { class: "row pegs" },
        codeOf(game, clue.guess),
        html("span", { class: "counters" }, counters(game, clue, at)),
      );
  const confirm = () => game.amend(at, { isAnswered: true });
  return stack(
    html("div", { class: `clue ${isSuspect ? "suspect" : ""}` }, `${at + 1}.`, marked, remove),
    !clue.isAnswered &&
      html(
        "div",
        { class: "row asking" },
        html("span", {}, "What was the reply? Set it above."),
        button("That is the reply", confirm, { class: "primary" }),
      ),
  );
}

/** What keeps these symbols from being a guess. @param {Game} game @param {string[]} symbols */
function faultOf(game, symbols) {
  const { game: name, answers, guesses } = game.desk.inputs;
  if (game.isWords)
    return !answers.length && !guesses.length && symbols.length !== 5 && "a guess has 5 letters";
  const stranger = symbols.find((symbol) => !game.symbols.includes(symbol));
  if (stranger) return `this game has no \`${stranger}\``;
  if (symbols.length !== game.pegs) return `a guess has ${game.pegs} pegs`;
  return name === "bulls" && new Set(symbols).size < symbols.length && "a guess has no digit twice";
}

/** @param {Game} game @param {import("../parts/form.js").Form} form */
function entry(game, form) {
  const { desk } = game;
  /** @type {string} */
  const typed = desk.inputs.guess;
  const guess = game.code(typed);
  const fault = faultOf(game, [...guess]);
  if (fault && desk.shown.refusedGuess === typed) form.refuse("guess", fault);
  const add = () => (guess && !fault ? game.add(guess, false) : desk.show({ refusedGuess: typed }));
  const type = (/** @type {string} */ text) => desk.change({ guess: text }, "guess");
  const keys = game.symbols.map((symbol) => {
    const peg = pegOf(game, symbol);
    const look = peg && {
      class: "peg",
      style: { background: peg.colour },
      "aria-label": peg.name,
      title: peg.name,
    };
    return repeatingButton(symbol, () => type(typed + symbol), { tabindex: -1, ...look });
  });
  /** Enter adds the guess, and with none it confirms the reply. @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    const waiting = game.clues.findIndex((clue) => !clue.isAnswered);
    if (event.key !== "Enter" || event.repeat) return;
    if (!guess && waiting >= 0) game.amend(waiting, { isAnswered: true });
    else add();
  };
  return [
    row(
      form.box("guess", { onKeyDown }),
      button("Add", add),
      button("New game", () => game.setClues([], { secret: "" })),
    ),
    game.isColoured && guess && html("p", {}, codeOf(game, guess)),
    html(
      "div",
      { class: "row keys" },
      keys,
      repeatingButton("⌫", () => type(typed.slice(0, -1)), { tabindex: -1, "aria-label": "Delete" }),
    ),
  ];
}

/** @param {Game} game @param {import("../parts/form.js").Form} form @param {number[]} suspects */
export function board(game, form, suspects) {
  const help = game.isWords
    ? "Click a letter to change its reply: ✕ absent, ↔ elsewhere, ✓ right."
    : "Click ● for each peg in the right place, and ○ for each in a wrong one.";
  return [
    game.desk.isExample("clues") && exampleMark("Your first guess replaces this clue."),
    stack(game.clues.map((clue, at) => clueRow(game, clue, at, suspects.includes(at + 1)))),
    faint(help),
    entry(game, form),
  ];
}
