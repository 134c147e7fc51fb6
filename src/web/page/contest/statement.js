// A problem's handout, to read or to print.

import { button, faint, html, row, stack } from "../parts/elements.js";

/** @param {string} text One paragraph, heading or drawing. */
function block(text) {
  if (text.startsWith("# ")) return html("h3", {}, text.slice(2));
  return html(text.startsWith(" ") ? "pre" : "p", {}, text);
}

/** @param {{ title: string, source: string, statement: string, samples: { input: string, output: string }[] }} answer */
const handout = ({ title, source, statement, samples }) => [
  html(
    "div",
    { class: "stack sheet" },
    html("h2", { class: "printed" }, title),
    statement.trimEnd().split("\n\n").map(block),
    samples.map(({ input, output }, at) => [
      html("h3", {}, `Sample ${at + 1}`),
      html(
        "div",
        { class: "sample" },
        faint("Input"),
        faint("Output"),
        html("pre", {}, input),
        html("pre", {}, output),
      ),
    ]),
    faint(`This problem comes from ${source}, and is retold here in other words.`),
  ),
  row(button("Print", () => print())),
];

/** @param {import("../parts/form.js").Form} form */
export function statement(form) {
  const { desk } = form;
  const isOpen = Boolean(desk.shown.isStatementOpen);
  const question = { route: "contest/statement", words: ["--", desk.inputs.problem], isQuick: true };
  return stack(
    row(button("The statement", () => desk.show({ isStatementOpen: !isOpen }), { "aria-expanded": isOpen })),
    isOpen && form.following(question, handout, "problem"),
  );
}
