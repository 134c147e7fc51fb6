// The game that the inputs describe: its symbols, its clues, and the questions about it.

import { filesOf, pathOf } from "../parts/form.js";

/** @typedef {{ guess: string, reply: string, isAnswered: boolean }} Clue */

/** Mastermind's pegs in the order of their numbers: each one's name, initial and colour. */
export const PEGS = [
  ["red", "r", "#f2695f"],
  ["green", "g", "#62c370"],
  ["blue", "b", "#6aa5f0"],
  ["yellow", "y", "#f7dd4a"],
  ["orange", "o", "#ffa53d"],
  ["purple", "p", "#c294ea"],
  ["white", "w", "#ffffff"],
  ["black", "k", "#969696"],
  ["cyan", "c", "#6fe0e0"],
  ["magenta", "m", "#ff9ad5"],
];
const LETTERS = "abcdefghijklmnopqrstuvwxyz";
/** What ends a clue whose reply is not confirmed yet. */
const UNANSWERED = "?";

export class Game {
  /** @param {import("../parts/form.js").Form} form */
  constructor(form) {
    const { desk } = form;
    const { game, clues, colours, pegs, limit } = desk.inputs;
    this.desk = desk;
    this.isWords = game === "words";
    this.isValid = [this.isWords || form.areWhole(1, "pegs", "colours"), form.areWhole(1, "limit")].every(
      Boolean,
    );
    this.pegs = Number(pegs) || 4;
    /** The guesses that a game allows. */
    this.limit = Number(limit) || Infinity;
    const count = Number(colours) || (game === "bulls" ? 10 : 6);
    this.symbols = [
      ...(this.isWords ? LETTERS : `0123456789${LETTERS}`.slice(game === "bulls" ? 0 : 1).slice(0, count)),
    ];
    this.isColoured = game === "mastermind" && count <= PEGS.length;
    /** @type {Clue[]} */
    this.clues = /** @type {string} */ (clues)
      .split(/\s+/)
      .filter(Boolean)
      .map((clue) => {
        const [guess, reply = UNANSWERED] = clue.split("=");
        return {
          guess,
          reply: reply.replace(UNANSWERED, "") || this.emptyReply(guess),
          isAnswered: !reply.endsWith(UNANSWERED),
        };
      });
  }

  /** @param {string} guess */
  emptyReply(guess) {
    return this.isWords ? "b".repeat([...guess].length) : "0,0";
  }

  /** The number of the guess that won, from 1, or 0. */
  get winner() {
    const wins = (/** @type {Clue} */ { guess, reply }) =>
      this.isWords ? /^g+$/.test(reply) : reply === `${guess.length},0`;
    return this.clues.findIndex((clue) => clue.isAnswered && wins(clue)) + 1;
  }

  /** @param {Clue[]} clues @param {import("../core/desk.js").Inputs} more */
  setClues(clues, more = {}) {
    const written = clues.map(
      ({ guess, reply, isAnswered }) => `${guess}=${reply}${isAnswered ? "" : UNANSWERED}`,
    );
    this.desk.change({ clues: written.join(" "), ...more });
  }

  /** @param {number} at @param {Partial<Clue>} changes */
  amend(at, changes) {
    this.setClues(this.clues.with(at, { ...this.clues[at], ...changes }));
  }

  /** Puts a guess on the board, to wait for its reply. @param {string} guess @param {boolean} keepsExample */
  add(guess, keepsExample) {
    const clues = this.desk.isExample("clues") && !keepsExample ? [] : this.clues;
    this.setClues([...clues, { guess, reply: this.emptyReply(guess), isAnswered: false }], { guess: "" });
  }

  /** A code as it was typed, in the game's symbols. Coloured pegs may go by their names or initials. @param {string} text */
  code(text) {
    let code = text.normalize().toLowerCase();
    if (this.isColoured) {
      const names = PEGS.slice(0, this.symbols.length);
      const symbolOf = (/** @type {string} */ word) =>
        this.symbols[names.findIndex((peg) => peg.includes(word))] ?? word;
      code = code.replace(new RegExp(`${names.map(([name]) => name).join("|")}|[a-z]`, "g"), symbolOf);
    }
    return code.replace(/[\s=,?]/g, "");
  }

  /** @param {string} verb @param {string[]} flags @param {string[]} codes @returns {import("../core/answers.js").Question | undefined} */
  about(verb, flags, codes = []) {
    if (!this.isValid) return undefined;
    const { desk } = this;
    const { game, hard, zero, accents } = desk.inputs;
    const lists = this.isWords ? ["answers", "guesses"].filter((key) => desk.inputs[key].length) : [];
    const rules = [
      ...(this.isWords ? [] : desk.flags("pegs", "colours")),
      ...lists.map((key) => `--${key}=${pathOf(desk.inputs[key][0])}`),
      hard === "on" && this.isWords && "--hard",
      hard === "ultra" && "--ultra",
      zero && game === "bulls" && "--no-leading-zero",
      accents && this.isWords && "--fold-accents",
    ];
    const files = filesOf(lists.flatMap((key) => desk.inputs[key]));
    return {
      route: `codes/${verb}`,
      words: [...flags, ...rules.filter(Boolean), "--", game, ...codes],
      files,
    };
  }
}
