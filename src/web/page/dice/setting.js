// Setting a dice puzzle, and printing it.

import { button, card, details, html, paragraph, row } from "../parts/elements.js";
import { noAnswer, verdict } from "../parts/wording.js";
import { drawn } from "./dice.js";
import { solvingQuestion } from "./solving.js";

/** @typedef {import("../core/desk.js").Desk} Desk */

/** On one thread, a seed always gives the same puzzle. @param {Desk} desk @returns {import("../core/answers.js").Question | undefined} */
const questionOf = (desk) =>
  desk.inputs.seed
    ? { route: "dice/generate", words: [...desk.flags("difficulty", "seed", "include"), "--threads=1"] }
    : undefined;

/** @param {Desk} desk */
function generate(desk) {
  desk.change({ seed: `${crypto.getRandomValues(new Uint32Array(1))[0]}` });
  const question = questionOf(desk);
  if (question) desk.ask(question);
}

/** @param {Desk} desk @param {boolean} printsKey */
function printSheet(desk, printsKey) {
  desk.show({ printsKey });
  // The page is drawn again first.
  setTimeout(() => print());
}

/** What is printed: the puzzle, and perhaps its key on a page of its own. @param {string[]} words @param {string[]} dice @param {boolean} hasKey */
function sheet(words, dice, hasKey) {
  const faces = [...dice[0]].length;
  return html(
    "div",
    { class: "stack sheet" },
    html("h2", { class: "printed" }, "Letter dice"),
    paragraph(
      `These ${dice.length} dice have ${faces} letters each, and no letter is on two. Each word can be rolled with them. Which letters are on each die?`,
    ),
    html("p", { class: "mono words" }, html("strong", {}, words.join(" "))),
    drawn(dice.map(() => " ".repeat(faces))),
    hasKey &&
      html(
        "div",
        { class: "stack printed key" },
        html("h2", {}, "The key"),
        paragraph("The dice may stand in any order."),
        drawn(dice),
      ),
  );
}

/** @param {import("../parts/form.js").Form} form */
export function setting(form) {
  const { desk } = form;
  /** @type {import("../parts/form.js").Showing} */
  const show = (made) => {
    if (made.reason) return [noAnswer(made, form.labels)];
    const explain = () => {
      desk.change({ words: made.words.join(" "), dice: "", faces: "6", shared: "" });
      const question = solvingQuestion(form);
      if (question) desk.ask(question);
      document.querySelector("section")?.focus();
    };
    return [
      verdict(made.status, "Proved unique", `this ${made.difficulty} puzzle has exactly one solution`),
      sheet(made.words, made.dice, Boolean(desk.shown.printsKey)),
      details("The key", drawn(made.dice)),
      row(
        button("Print", () => printSheet(desk, false)),
        button("Print with the key", () => printSheet(desk, true)),
        button("Explain it", explain),
      ),
    ];
  };
  return card(
    "Set a puzzle",
    row(
      form.choice("difficulty", { easy: "Easy", medium: "Medium", hard: "Hard" }),
      form.box("include", { placeholder: "optional" }),
      button("Generate", () => generate(desk)),
    ),
    form.requested("dice/generate", questionOf(desk), show, {
      isAutomatic: desk.shown.isUntouched,
      blamed: "include",
    }),
  );
}
