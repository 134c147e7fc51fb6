// The view for the judge problems.

import { Address } from "./address.js";
import { button, card, faint, field, fill, html, row, select, stack, verdict } from "./dom.js";
import { Task } from "./task.js";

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

export function contest() {
  const address = new Address("contest", { problem: "island", input: PROBLEMS.island[2] });
  const [solving, judging, form] = [new Task(), new Task(), faint()];
  const input = address.box("input", "Input", { rows: 9 });
  const files = () => ({ input: address.get("input"), output: address.get("output") });

  function solve() {
    fill(form, PROBLEMS[address.get("problem")]?.[1]);
    solving.run("contest/solve", ["--", address.get("problem"), "input"], files(), ({ output }) => [
      html("pre", { tabindex: 0 }, output),
    ]);
  }

  const judge = () =>
    judging.run(
      "contest/check",
      ["--", address.get("problem"), "input", "output"],
      files(),
      ({ valid, reason, line }) => [
        valid
          ? verdict("exact", "", "✓ Accepted")
          : verdict("wrong", line ? `line ${line}: ${reason}` : reason),
      ],
    );

  /** @param {string} problem */
  function choose(problem) {
    address.set({ problem, input: (input.control.value = PROBLEMS[problem][2]) });
    judging.clear();
    solve();
  }

  solve();
  if (address.get("output")) judge();
  const names = Object.fromEntries(Object.entries(PROBLEMS).map(([key, [name]]) => [key, name]));
  return [
    card(
      "Problem",
      row(field("Which problem", select(names, address.get("problem"), choose))),
      form,
      input.label,
      row(button("Solve", solve, { class: "primary" })),
    ),
    stack(
      card("The judge's output", solving.element),
      card(
        "Judge yours",
        address.box("output", "Your output", { rows: 5 }).label,
        row(button("Judge", judge)),
        judging.element,
      ),
    ),
  ];
}
