// Copying a real puzzle, colour by colour. The painting is the input `state`, so it is kept and undone like any other.

import { button, counted, faint, html, row, stack } from "../parts/elements.js";

/** @typedef {import("./board.js").Figure} Figure */
/** @typedef {import("./board.js").Look} Look */
/** @typedef {import("./scene.js").Scene} Scene */

/** @type {Look} */
const UNPAINTED = { text: "", name: "?", colour: "#6b7078", colour_name: "?" };
/** Where the initials of two colours would be alike. @type {Record<string, string>} */
const SHORT_NAMES = { pink: "Pk", grey: "Gy", black: "K", brown: "Br" };

/** What a state calls it. @param {Look} look */
const wordOf = (look) => look.colour_name ?? look.name;

/** A sticker shows the initials of its colour, since a puzzle may be held any way up. @param {Look} look @returns {Look} */
export function lettered(look) {
  if (!look.colour_name || look === UNPAINTED) return look;
  const initials = look.colour_name.split(" ").map((word) => word[0].toUpperCase());
  return { ...look, text: SHORT_NAMES[look.colour_name] ?? initials.join("") };
}

/** The look of each mark. @param {Figure} figure @param {number} at */
export const looksOf = (figure, at) => figure.frames[at].looks.map((look) => figure.looks[look]);

/** @param {Figure} goal @param {Look[]} looks */
const stateOf = ({ order }, looks) =>
  order ? order.map((mark) => wordOf(looks[mark])).join(", ") : looks.map(wordOf).join(" ");

/** How many marks have each of the goal's looks, and how many should. @param {Figure} goal @param {Look[]} looks */
function tally(goal, looks) {
  const count = (/** @type {Look[]} */ all, /** @type {Look} */ look) =>
    all.filter((own) => wordOf(own) === wordOf(look)).length;
  const solved = looksOf(goal, 0);
  const brushes = new Set(goal.order?.map((mark) => solved[mark]) ?? solved);
  return [...brushes].map((look) => ({ look, painted: count(looks, look), needed: count(solved, look) }));
}

/** The look of each mark, if `state` is as painting writes it. @param {Figure} goal @param {string} state */
export function painting(goal, state) {
  const words = state.trim().split(goal.order ? ", " : " ");
  const known = new Map([...goal.looks, UNPAINTED].map((look) => [wordOf(look), look]));
  if (words.length !== goal.marks.length || !words.every((word) => known.has(word))) return undefined;
  const looks = words.map(() => UNPAINTED);
  words.forEach((word, at) => (looks[goal.order?.[at] ?? at] = known.get(word) ?? UNPAINTED));
  // Stickers are not worth checking until the colours add up. Any labels can be drawn, and solving says what is wrong.
  const isMiscounted =
    Boolean(goal.order) && tally(goal, looks).some(({ painted, needed }) => painted !== needed);
  return { looks, isUnfinished: isMiscounted || looks.includes(UNPAINTED) };
}

/** @param {Scene} scene @param {Figure} goal */
const brushOf = ({ desk }, goal) =>
  goal.looks.find((look) => wordOf(look) === desk.shown.brush) ?? tally(goal, [])[0].look;

/** @param {Scene} scene @param {Figure} goal @param {Look[]} looks */
const take = ({ desk }, goal, looks) => desk.change({ state: stateOf(goal, looks), alg: "", solution: "" });

/** @param {Scene} scene @param {Figure} goal @param {Look[]} looks @param {number} mark */
export const paint = (scene, goal, looks, mark) => take(scene, goal, looks.with(mark, brushOf(scene, goal)));

/** The brushes, each with its tally. @param {Scene} scene @param {Figure} goal @param {Look[]} looks */
export function palette(scene, goal, looks) {
  const { desk } = scene;
  const brushes = tally(goal, looks).map(({ look, painted, needed }) => {
    const sign = painted === needed ? "✓" : painted > needed ? "!" : "";
    return button(
      [wordOf(look), html("small", {}, `${painted}/${needed} ${sign}`)],
      () => desk.show({ brush: wordOf(look) }),
      {
        class: "swatch",
        style: { background: look.colour },
        "aria-label": `${wordOf(look)}: ${painted} of ${needed}`,
        "aria-pressed": look === brushOf(scene, goal),
      },
    );
  });
  const help = goal.order
    ? "Choose a colour, then click its stickers. Hold the puzzle any way up, and keep that top on top: the net is the puzzle unfolded, seen from outside."
    : "Choose a piece, then click the slots that hold it.";
  const clear = () =>
    take(
      scene,
      goal,
      looks.map(() => UNPAINTED),
    );
  const zoom = () => desk.show({ isZoomed: !desk.shown.isZoomed });
  return stack(
    html("div", { class: "row centred" }, brushes),
    row(button("Clear", clear), button("Larger", zoom, { "aria-pressed": Boolean(desk.shown.isZoomed) })),
    faint(help),
  );
}

/** What keeps a painting from being a position. @param {Figure} goal @param {Look[]} looks */
export function lacking(goal, looks) {
  const left = looks.filter((look) => look === UNPAINTED).length;
  if (left)
    return `There ${left === 1 ? "is" : "are"} still ${counted(left, goal.order ? "sticker" : "slot")} to paint.`;
  const wrong = tally(goal, looks).filter(({ painted, needed }) => painted !== needed);
  const counts = wrong.map(({ look, painted }) => `${painted} ${wordOf(look)}`);
  return `The colours do not add up yet: ${counts.join(", ")}. Each needs ${wrong[0].needed}.`;
}
