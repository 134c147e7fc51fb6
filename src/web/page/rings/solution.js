// Asking for a solution or a hint, and what is said of it.

import { want } from "../core/answers.js";
import { button, counted, row, save, stack } from "../parts/elements.js";
import { noAnswer, verdict } from "../parts/wording.js";
import { about, animation, extended } from "./position.js";
import { Scene } from "./scene.js";

/** @typedef {import("../parts/form.js").Form} Form */

/** The steps of the 3x3x3 as cubers write them. Others go by their own names. @type {Record<string, string>} */
const STEPS = {
  cross: "Cross",
  xcross: "X-cross",
  xcrosses: "X-cross, any pair",
  f2l: "First two layers",
  oll: "Last layer oriented",
  eo: "Edges oriented",
  dr: "Domino reduction",
};

/** @param {Form} form @param {boolean} isHint @param {Element} board */
async function solve(form, isHint, board) {
  const { desk } = form;
  // The click may come before the position is drawn.
  await new Scene(desk).goalWork?.ended;
  await new Scene(desk).work?.ended;
  const { question, answer, step } = new Scene(desk);
  const effort = form.effort();
  desk.show({ isPainting: desk.shown.isPainting && !question, isHinting: isHint, hintAt: step });
  // Hints follow one solution, so each is shorter than the last.
  if (!question || !effort || (isHint && answer?.moves)) return;
  const { result } = await desk.ask({ ...question, effort });
  // On a phone the board may have left the screen. Someone who has gone on to type is left there.
  const isWaiting = !document.activeElement?.matches("input, textarea, select");
  if (result?.answer.moves && !isHint && isWaiting) board.scrollIntoView({ block: "nearest" });
}

/** @param {Scene} scene @param {any} answer */
function hint(scene, { status, metric }) {
  const { desk, moves, step } = scene;
  if (desk.shown.hintAt !== step || step === moves.length) return [];
  const make = () => {
    scene.goTo(step + 1);
    desk.show({ hintAt: step + 1 });
  };
  const text = `turn ${moves[step]}. It begins a solution of ${counted(moves.length - step, metric)}`;
  return [
    verdict(status, status === "exact" ? "Proved shortest" : "Found", text),
    row(button(`Make ${moves[step]}`, make)),
  ];
}

/** @param {Scene} scene @param {Form} form @param {any} answer */
function claim(scene, form, answer) {
  const { status, moves, metric, goal, lower_bound: bound } = answer;
  const least = `Any solution has at least ${counted(bound ?? 0, metric)}`;
  if (!moves)
    return [
      noAnswer(status === "unknown" ? { status, reason: `${answer.reason}. ${least}` } : answer, form.labels),
    ];
  const [name, side] = goal?.split(":") ?? [];
  const aim = name ? ` for the step “${STEPS[name] ?? name}”${side ? ` on ${side}` : ""}` : "";
  if (!moves.length) return [verdict(status, "Nothing to do", `it takes no move${aim}`)];
  if (scene.desk.shown.isHinting) return hint(scene, answer);
  const length = counted(moves.length, metric) + aim;
  const saveAnimation = async () => {
    const question = animation(scene.desk, moves, "--output=solution.svg");
    const work = question && (await scene.desk.ask(question));
    if (work?.result) save("solution.svg", work.result.files["solution.svg"]);
  };
  const goOn = () =>
    scene.desk.change({ alg: extended(scene.desk.inputs.alg, moves), solution: "", goal: "", side: "" });
  return [
    status === "exact"
      ? verdict(status, "Proved shortest", `${length}, and no solution is shorter`)
      : verdict(status, "Found", `${length}, not proved shortest. ${least}`),
    row(
      button("Save solution.txt", () => save("solution.txt", `${moves.join(" ")}\n`)),
      scene.play && button("Save an animation", saveAnimation),
      name && button("Go on from there", goOn),
    ),
  ];
}

/** @param {Scene} scene @param {Form} form @param {Element} board */
export function solution(scene, form, board) {
  form.effort();
  return stack(
    row(
      button("Solve", () => solve(form, false, board), { class: "primary" }),
      button("Hint", () => solve(form, true, board)),
    ),
    form.requested("twisty/solve", scene.question, (answer) => claim(scene, form, answer)),
    scene.playWork && form.outcome(scene.playWork, () => []),
  );
}

/** The fields that choose a step, if the puzzle names any. @param {Scene} scene @param {Form} form */
export function steps({ desk, goal: drawn }, form) {
  const question = drawn && about(desk, "info");
  /** @type {{ name: string, sides: string[] }[]} */
  const goals = (question && want(question).result?.answer.goals) ?? [];
  if (!goals.length && !desk.inputs.goal) return undefined;
  const names = [["", "The whole puzzle"], ...goals.map(({ name }) => [name, STEPS[name] ?? name])];
  const [usual, ...others] = goals.find(({ name }) => name === desk.inputs.goal)?.sides ?? [];
  return [
    form.choice("goal", names, (goal) => desk.change({ goal, side: "" })),
    usual && form.choice("side", [["", usual], ...others.map((side) => [side, side]), ["any", "The best"]]),
  ];
}
