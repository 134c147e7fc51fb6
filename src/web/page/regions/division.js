// Asking for a division, and showing it.

import {
  button,
  card,
  counted,
  faint,
  grouped,
  html,
  row,
  saving,
  tableOf,
  tableRow,
} from "../parts/elements.js";
import { noAnswer, verdict } from "../parts/wording.js";
import { about, infoOf } from "./map.js";
import { Picture } from "./picture.js";

/** @typedef {import("../parts/form.js").Form} Form */

/** The rows of the table come so many at a time. */
const ROWS = 200;
/** A grid's picture names its parts so, if there are no more. */
const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

const picture = new Picture();

/** @param {Form} form */
function sizeFlags(form) {
  /** @type {string[]} */
  const words = form.desk.inputs.sizes.trim().split(/,?\s+|;\s*/);
  // Where spaces part the sizes, a comma inside one groups its thousands.
  const isGrouped = (/** @type {string} */ word) => words.length > 1 && /^\d{1,3}(,\d{3})+$/.test(word);
  const sizes = words
    .flatMap((word) => (isGrouped(word) ? word.replaceAll(",", "") : word.split(",")))
    .filter(Boolean);
  if (sizes.length === 1 && /^[1-9]\d{0,8}$/.test(sizes[0])) return [`--parts=${sizes[0]}`];
  if (sizes.length > 1 && sizes.every((size) => /^\d*\.?\d+$/.test(size))) return [`--sizes=${sizes}`];
  if (sizes.length || form.desk.shown.lacksSizes)
    form.refuse("sizes", "give a number of parts, such as 4, or their sizes, such as 18, 20, 30");
  return undefined;
}

/** The field is in per cent, with or without its sign. @param {Form} form */
function toleranceFlags(form) {
  const text = form.desk.inputs.tolerance.replace("%", "").replace(",", ".").trim();
  if (!text) return [];
  if (/^\d*\.?\d+$/.test(text)) return [`--tolerance=${text}%`];
  form.refuse("tolerance", "give a number of per cent, such as 0.5");
  return undefined;
}

/** @param {Form} form */
function questionOf(form) {
  const { desk } = form;
  const isUploaded = desk.inputs.file.length > 0;
  const isCompact = desk.inputs.compact === "on";
  const [sizes, tolerance, effort] = [sizeFlags(form), toleranceFlags(form), isCompact ? form.effort() : []];
  const info = infoOf(desk);
  if (!sizes || !tolerance || !effort || (isUploaded && !info)) return undefined;
  const question = about(desk, "solve", [
    ...sizes,
    ...tolerance,
    ...(isUploaded ? desk.flags("weight", "id") : []),
    ...(desk.inputs.islands ? ["--join-islands"] : []),
    ...(isCompact ? ["--compact"] : []),
    ...["svg", "csv", ...(info?.polygons ? ["geojson"] : [])].map((ending) => `--output=division.${ending}`),
  ]);
  return question && { ...question, effort };
}

/** @param {any} answer */
function claim({ status, cut, cut_weight: weight, lower_bound: bound, parts, tolerance }) {
  const within = tolerance ? `, each within ${Number((100 * tolerance).toPrecision(9))}% of its share` : "";
  const cuts = `a cut of ${counted(cut, "edge")}${weight === undefined ? "" : ` that weigh ${grouped(weight)}`}`;
  const text = `${counted(parts.length, "connected part")}${within}, with ${cuts}`;
  if (bound === undefined) return verdict(status, "Valid", `${text}. Another may cut less`);
  if (status === "exact") return verdict(status, "Proved least cut", text);
  return verdict(
    status,
    "Found",
    `${text}. That is not proved least, but any division cuts at least ${grouped(bound)}`,
  );
}

/** @param {Form} form @param {any} answer @param {Record<string, string>} files */
function division({ desk, labels }, answer, files) {
  if (answer.reason) return [noAnswer(answer, labels)];
  /** @type {{ cells: number, weight: number, deviation: number }[]} */
  const parts = answer.parts;
  picture.take(files["division.svg"]);
  const isLettered = files["division.csv"].startsWith("x,y,") && parts.length <= LETTERS.length;
  const chosen = desk.shown.part < parts.length ? desk.shown.part : undefined;
  const shown = Math.max(desk.shown.rows ?? ROWS, (chosen ?? 0) + 1);
  const choose = (/** @type {number} */ part) => desk.show({ part: part === chosen ? undefined : part });
  const rows = parts.slice(0, shown).map(({ cells, weight, deviation }, part) => {
    const swatch = html("span", { class: "chip", style: { background: picture.colourOf(part) } });
    const name = button([swatch, `${part}${isLettered ? ` (${LETTERS[part]})` : ""}`], () => choose(part), {
      class: "part",
      "aria-label": `Show part ${part}`,
      "aria-pressed": part === chosen,
    });
    return tableRow([name, grouped(cells), grouped(weight), `${(100 * deviation).toFixed(2)}%`]);
  });
  return [
    claim(answer),
    picture.draw(desk, chosen, choose),
    faint("Click a part, in the picture or in the table, to find it in the other."),
    tableOf(["Part", "Cells", answer.balanced_by?.[0] ?? "Weight", "Deviation"], rows),
    parts.length > shown &&
      row(button(`Show more of the ${grouped(parts.length)} parts`, () => desk.show({ rows: 5 * shown }))),
    saving(files),
  ];
}

/** @param {Form} form */
export function divisionCard(form) {
  const { desk } = form;
  const question = questionOf(form);
  const divide = () => {
    desk.show({ lacksSizes: !desk.inputs.sizes.trim(), part: undefined, rows: undefined });
    if (question) desk.ask(question);
  };
  const onKeyDown = (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && divide();
  return card(
    "Division",
    row(form.box("sizes", { onKeyDown }), button("Divide", divide, { class: "primary" })),
    row(
      form.number("tolerance", "none"),
      form.choice("compact", { on: "Short borders", off: "Any" }),
      desk.inputs.compact === "on" && form.number("time"),
      form.tick("islands"),
    ),
    form.requested("regions/solve", question, (answer, files) => division(form, answer, files), {
      isAutomatic: desk.shown.isUntouched,
    }),
  );
}
