// Solving a dice puzzle, and explaining it step by step.

import { want } from "../core/answers.js";
import {
  button,
  card,
  counted,
  exampleMark,
  faint,
  html,
  repeatingButton,
  row,
  stack,
} from "../parts/elements.js";
import { sentence, usable, verdict, worded } from "../parts/wording.js";
import { drawn } from "./dice.js";

/** @typedef {import("../parts/form.js").Form} Form */
/** @typedef {{ depth: number, text: string, dice?: string[] }} Step */

/** @param {Form} form @param {string[]} flags @returns {import("../core/answers.js").Question | undefined} */
export function solvingQuestion(form, ...flags) {
  const { desk } = form;
  const { words, faces, shared } = desk.inputs;
  const isValid = [form.areWhole(1, "dice"), /^\s*any\s*$/i.test(faces) || form.areWhole(1, "faces")].every(
    Boolean,
  );
  if (!isValid || !words.trim()) return undefined;
  const rules = [...desk.flags("dice", "faces"), ...(shared ? ["--shared"] : [])];
  return { route: "dice/solve", words: [...rules, ...flags, "words"], files: { words } };
}

/** @param {Form} form @param {{ explanation: Step[], explained: boolean }} answer */
function stepper({ desk }, { explanation: steps, explained }) {
  const { words } = desk.inputs;
  const wanted =
    desk.shown.explaining?.words === words
      ? desk.shown.explaining.step
      : desk.shown.isUntouched && desk.shown.linkedStep;
  const within = (/** @type {number} */ step) => Math.max(1, Math.min(step || 1, steps.length));
  const step = within(wanted);
  const show = (/** @type {number} */ step) => desk.show({ explaining: { words, step: within(step) } });
  const items = steps
    .slice(0, step)
    .map(({ depth, text }) => html("li", { style: { marginLeft: `${depth}rem` } }, text));
  return stack(
    html("h2", {}, "How to find that"),
    row(
      repeatingButton("‹ Back", () => show(step - 1)),
      repeatingButton("Next ›", () => show(step + 1)),
      button("All steps", () => show(steps.length)),
    ),
    faint(`Step ${step} of ${steps.length}. Letters that meet in a word are on different dice.`),
    !explained &&
      html(
        "p",
        {},
        `This explanation is cut off after ${counted(steps.length, "step")}, before it has dealt with every case.`,
      ),
    html("ol", { class: "steps", "aria-live": "polite" }, items),
  );
}

/** @param {Form} form @param {any} answer */
function claim(form, { status, count, reason, hint = "" }) {
  if (status === "exact")
    return verdict(
      status,
      "Counted exactly",
      `${counted(count, "solution")}${count === "1" ? "" : ". This is one"}`,
    );
  if (status === "found") return verdict(status, "Found", "these dice spell every word. Others may too");
  const advice = usable(hint, form.labels);
  const [dice, faces] = [form.desk.inputs.dice.trim(), form.desk.inputs.faces.trim() || "6"];
  const set = dice ? counted(dice, "die", "dice") : "as many dice as the longest word has letters";
  return [
    verdict(status, status === "impossible" ? "Proved impossible" : "Unknown", reason, form.labels),
    faint(`That is for ${set}, with ${/any/i.test(faces) ? "any number of faces" : counted(faces, "face")}.`),
    advice && faint(worded(sentence(advice), form.labels)),
  ];
}

/** @param {Form} form @param {any} answer */
function solved(form, answer) {
  // The explanation is a question of its own, since it has limits that solving has not.
  const question = form.desk.inputs.shared ? undefined : solvingQuestion(form, "--explain");
  const work = question && want(question);
  const told = work?.result?.answer;
  /** @type {string[] | undefined} */
  const first = answer.solutions[0];
  const faces = Math.max(0, ...(first ?? []).map((die) => [...die].length));
  const isPadded = !/any/i.test(form.desk.inputs.faces);
  const numbered = /** @type {Step[] | undefined} */ (told?.explanation)?.find((step) => step.dice)?.dice;
  const dice =
    numbered?.map((die) => die + "?".repeat(isPadded ? Math.max(0, faces - [...die].length) : 0)) ?? first;
  return [
    claim(form, answer),
    dice && drawn(dice),
    dice?.join("").includes("?") && faint("A ? is a face that no word needs."),
    work?.fault && faint("There is no explanation: ", worded(work.fault.message, form.labels), "."),
    work?.isSlow && faint("The explanation is on its way…"),
    told?.explanation.length > 0 && stepper(form, told),
  ];
}

/** @param {Form} form */
export function solving(form) {
  const { desk } = form;
  const question = solvingQuestion(form);
  return card(
    "Solve",
    desk.isExample("words") && exampleMark("Three dice of three faces. Your own words replace it."),
    form.box("words", { rows: 4, placeholder: "The words that the dice spell" }),
    row(
      form.number("dice", "auto"),
      form.number("faces", "6"),
      form.tick("shared"),
      button("Solve", () => question && desk.ask(question), { class: "primary" }),
    ),
    form.requested("dice/solve", question, (answer) => solved(form, answer), {
      isAutomatic: desk.shown.isUntouched || desk.isExample("faces"),
    }),
  );
}
