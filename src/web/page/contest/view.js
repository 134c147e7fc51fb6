// The view for the judge problems.

import { button, card, exampleMark, faint, html, row, saving, stack } from "../parts/elements.js";
import { Form } from "../parts/form.js";
import { excerptOf, verdict } from "../parts/wording.js";
import { statement } from "./statement.js";

/** Each problem's name, the form of its input, and an example. @type {Record<string, string[]>} */
const PROBLEMS = {
  island: [
    "Dividing Island",
    "The sides a b c d and the number of parties, then each party's size.",
    "3 2 2 3 3\n4 5 3\n",
  ],
  ship: [
    "Sinking Ship",
    "The size of the crew, then a name and rat, woman, child, man or captain for each.",
    "5\nMara captain\nOtto man\nPip child\nWhiskers rat\nIda woman\n",
  ],
  settlers: [
    "Settlers' Training",
    "The number of soldiers and the top rank, then their sorted ranks.",
    "4 5\n1 2 2 4\n",
  ],
  bulls: [
    "Bulls and Cows",
    "The number of guesses, then each guess with its bulls and cows.",
    "2\n0123 2 2\n0132 4 0\n",
  ],
  rings: [
    "Colour Is The Key",
    "The number of simulations. For each: 14 colours, a count, and that many turns, each L or R with D or W.",
    "1\nred red red blue blue blue green green green yellow yellow yellow purple purple\n2\nL D\nR W\n",
  ],
};

const FIELDS = { problem: ["Which problem"], input: ["Input", "input"], output: ["Your output", "output"] };

/** @param {import("../core/desk.js").Desk} desk */
function draw(desk) {
  const form = new Form(desk, FIELDS);
  const { problem, input, output } = desk.inputs;
  const solving = { route: "contest/solve", words: ["--", problem, "input"], files: { input } };
  const judging = {
    route: "contest/check",
    words: ["--", problem, "input", "output"],
    files: { input, output },
  };
  const names = Object.entries(PROBLEMS).map(([key, [name]]) => [key, name]);
  const choose = (/** @type {string} */ chosen) =>
    desk.switchTo("problem", chosen, { input: PROBLEMS[chosen][2], output: "" }, ["input"]);
  /** @type {import("../parts/form.js").Showing} */
  const solved = (answer) => [
    html("pre", { tabindex: 0 }, answer.output),
    saving({ "output.txt": answer.output }),
  ];
  /** @type {import("../parts/form.js").Showing} */
  const judged = (answer) =>
    answer.valid
      ? [verdict("exact", "Accepted")]
      : [verdict("wrong", "Wrong answer", answer.reason), excerptOf(answer)];
  const { isUntouched } = desk.shown;
  return [
    card(
      "Problem",
      row(form.choice("problem", names, choose)),
      statement(form),
      faint(PROBLEMS[problem]?.[1]),
      desk.isExample("input") && exampleMark("Your own input replaces it."),
      form.box("input", { rows: 9 }),
      row(button("Solve", () => desk.ask(solving), { class: "primary" })),
    ),
    stack(
      card(
        "The judge's output",
        form.requested(solving.route, solving, solved, {
          isAutomatic: isUntouched || desk.isExample("input"),
          blamed: "input",
        }),
      ),
      card(
        "Judge yours",
        form.box("output", { rows: 5 }),
        row(button("Judge", () => desk.ask(judging))),
        form.requested(judging.route, judging, judged, { isAutomatic: isUntouched && output !== "" }),
      ),
    ),
  ];
}

/** @type {import("../core/desk.js").View} */
export const contest = {
  name: "contest",
  title: "Contest problems",
  lead: "Get the judge's output, or have your own judged.",
  blank: { problem: "island", input: "", output: "" },
  example: { input: PROBLEMS.island[2] },
  leading: ["input"],
  fromLink: ({ problem, input }) =>
    input === undefined && Object.hasOwn(PROBLEMS, problem) ? { input: PROBLEMS[problem][2] } : {},
  draw,
};
