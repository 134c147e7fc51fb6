// The view for Wordle, Mastermind, and Bulls and Cows.

import { find } from "../core/answers.js";
import { card, faint, row, stack } from "../parts/elements.js";
import { Form } from "../parts/form.js";
import { advice, adviceQuestion } from "./advice.js";
import { board } from "./board.js";
import { Game } from "./game.js";
import { review } from "./review.js";
import { strategy } from "./strategy.js";

const GAMES = { words: "Wordle", mastermind: "Mastermind", bulls: "Bulls and Cows" };
const UNPLAYED = { guess: "", secret: "", first: "", hard: "" };
/** The inputs that belong to one game, as a first visit has them. @type {Record<string, Record<string, string>>} */
const FIRST_VISITS = {
  words: { ...UNPLAYED, clues: "crane=bybbg", pegs: "", colours: "", limit: "6" },
  mastermind: { ...UNPLAYED, clues: "1122=1,0", pegs: "4", colours: "6", limit: "" },
  bulls: { ...UNPLAYED, clues: "0123=1,1", pegs: "4", colours: "10", limit: "" },
};
const FIELDS = {
  game: ["Game"],
  hard: ["Mode", "--hard", "--ultra"],
  pegs: ["Pegs", "--pegs"],
  colours: ["Colours", "--colours"],
  limit: ["Guesses allowed", "--max-guesses"],
  zero: ["No leading zero", "--no-leading-zero"],
  answers: ["The possible answers", "--answers"],
  guesses: ["Further words that may be guessed", "--guesses"],
  accents: ["Letters with accents match plain ones", "--fold-accents"],
  guess: ["Next guess"],
  secret: ["The secret was", "--secret"],
  by: ["Aim", "--by"],
  first: ["Opener", "--first"],
};

/** @param {import("../core/desk.js").Desk} desk */
function draw(desk) {
  const form = new Form(desk, FIELDS);
  const game = new Game(form);
  const question = adviceQuestion(game);
  const suspects = (question && find(question)?.result?.answer.suspects) ?? [];
  const modes = [["", "Normal"], ...(game.isWords ? [["on", "Hard"]] : []), ["ultra", "Fit all clues"]];
  const settings = row(
    form.choice("game", GAMES, (name) => desk.switchTo("game", name, FIRST_VISITS[name], ["clues"])),
    form.choice("hard", modes),
    !game.isWords && [form.number("pegs", "4"), form.number("colours", `${game.symbols.length}`)],
    form.number("limit", "any"),
    desk.inputs.game === "bulls" && form.tick("zero"),
  );
  const lists = card(
    "Your own words",
    faint(
      "Lists in any language, as text, CSV or JSON. An answer may be followed by its weight. Without one, the words are English.",
    ),
    form.upload("answers"),
    form.upload("guesses"),
    form.tick("accents"),
  );
  return [
    card("Board", settings, board(game, form, suspects)),
    stack(
      card("What is left", advice(game, form)),
      review(game, form),
      game.isWords && lists,
      strategy(game, form),
    ),
  ];
}

/** @type {import("../core/desk.js").View} */
export const codes = {
  name: "codes",
  title: "Codes",
  lead: "Enter your guesses and their replies, and see what to guess next.",
  blank: {
    game: "words",
    ...FIRST_VISITS.words,
    clues: "",
    zero: "",
    answers: [],
    guesses: [],
    accents: "",
    by: "",
  },
  example: { clues: FIRST_VISITS.words.clues },
  // The example's clue would not fit another size of code, or another list.
  leading: ["clues", "pegs", "colours", "answers", "guesses"],
  fromLink: ({ game = "words", clues = "", limit = "" }) => (game === "words" ? {} : { clues, limit }),
  toLink: () => ({ guess: "" }),
  draw,
};
