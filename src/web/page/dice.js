// The view for letter dice.

import { Address } from "./address.js";
import { button, card, counted, faint, field, fill, html, row, select, stack, verdict } from "./dom.js";
import { Task } from "./task.js";

const DEFAULTS = { words: "can end net pot dog tan", faces: "3", step: "1", difficulty: "easy" };

/** @param {string[]} dice */
function drawn(dice) {
  const die = (/** @type {string} */ faces) =>
    html(
      "div",
      { class: "die", role: "img", "aria-label": `A die with ${[...faces].join(" ")}` },
      ...[...faces].map((face) => html("span", {}, face.trim())),
    );
  return row(...dice.map(die));
}

/** The explanation, one more step at a time. @param {{ depth: number, text: string }[]} steps @param {Address} address */
function stepper(steps, address) {
  const [list, count] = [html("ol", { class: "steps", "aria-live": "polite" }), faint()];
  let shown = 0;
  /** @param {number} wanted */
  const show = (wanted) => {
    shown = Math.max(1, Math.min(wanted || 1, steps.length));
    address.set({ step: shown });
    while (list.children.length > shown) list.lastChild?.remove();
    for (const { depth, text } of steps.slice(list.children.length, shown)) {
      list.appendChild(html("li", {}, text)).style.marginLeft = `${depth}rem`;
    }
    fill(count, `Step ${shown} of ${steps.length}. Letters that meet in a word are on different dice.`);
  };
  show(Number(address.get("step")));
  return stack(
    html("h2", {}, "How to find that"),
    row(
      button("‹ Back", () => show(shown - 1)),
      button("Next ›", () => show(shown + 1)),
      button("All steps", () => show(steps.length)),
    ),
    count,
    list,
  );
}

/** What is printed: the puzzle, and its answer on a page of its own. @param {string[]} words @param {string[]} dice */
function sheet(words, dice) {
  const faces = [...dice[0]].length;
  const answer = html("details", { class: "answer" }, html("summary", {}, "The answer"), drawn(dice));
  const element = html(
    "div",
    { class: "stack sheet" },
    html(
      "p",
      {},
      `These ${dice.length} dice have ${faces} letters each, and no letter is on two. Each word can be rolled with them. Which letters are on each die?`,
    ),
    html("p", { class: "mono" }, html("strong", {}, words.join(" "))),
    drawn(dice.map(() => " ".repeat(faces))),
    answer,
  );
  return { element, reveal: () => (answer.open = true) };
}

/** @param {AbortSignal} life */
export function dice(life) {
  const address = new Address("dice", DEFAULTS);
  const [solving, setting] = [new Task(), new Task()];
  const [words, count, faces] = [
    address.box("words", "Words", { rows: 4 }),
    address.box("dice", "Dice", { type: "number", min: 1, placeholder: "auto" }),
    address.box("faces", "Faces", { type: "number", min: 1 }),
  ];
  const solve = () =>
    solving.run(
      "dice/solve",
      ["words", "--explain", ...address.flags("dice", "faces")],
      { words: address.get("words") },
      (answer) => [
        verdict(
          answer.status,
          answer.reason ??
            `exactly ${counted(answer.count, "solution")}${answer.count === "1" ? "" : ". This is one"}`,
        ),
        answer.solutions[0] && drawn(answer.solutions[0]),
        answer.solutions[0]?.join("").includes("?") && faint("A ? is a face that no word needs."),
        answer.explanation?.length > 0 && stepper(answer.explanation, address),
      ],
    );
  const solveAnew = () => (address.set({ step: 1 }), solve());
  let reveal = () => {};
  addEventListener("beforeprint", () => reveal(), { signal: life });
  const generate = () =>
    setting.run(
      "dice/generate",
      [...address.flags("difficulty", "seed", "include"), "--threads=1"],
      {},
      (made) => {
        if (made.reason) return [verdict(made.status, made.reason)];
        address.set({ seed: made.seed });
        const page = sheet(made.words, made.dice);
        reveal = page.reveal;
        const take = () => {
          [words.control.value, count.control.value, faces.control.value] = [made.words.join(" "), "", "6"];
          address.set({ words: words.control.value, dice: "", faces: 6 });
          solveAnew();
        };
        return [
          verdict(made.status, `this ${made.difficulty} puzzle has exactly one solution`),
          page.element,
          row(
            button("Print with its answer", () => print()),
            button("Explain it", take),
          ),
        ];
      },
    );
  solve();
  if (address.get("seed")) generate();
  const level = field(
    "Difficulty",
    select({ easy: "Easy", medium: "Medium", hard: "Hard" }, address.get("difficulty"), (difficulty) =>
      address.set({ difficulty, seed: "" }),
    ),
  );
  const order = row(
    level,
    address.box("include", "With these words", { placeholder: "quiz,jump" }).label,
    button("Generate", () => (address.set({ seed: "" }), generate())),
  );
  return [
    card(
      "Solve",
      words.label,
      row(count.label, faces.label, button("Solve", solveAnew, { class: "primary" })),
      solving.element,
    ),
    card("Set a puzzle", order, setting.element),
  ];
}
