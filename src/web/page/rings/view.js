// The view for twisty puzzles.

import { button, card, details, embedded, exampleMark, faint, html, row, stack } from "../parts/elements.js";
import { Form } from "../parts/form.js";
import { noAnswer, verdict } from "../parts/wording.js";
import { Board, facesOf } from "./board.js";
import { census } from "./census.js";
import { lacking, lettered, looksOf, paint, palette } from "./paint.js";
import { jump, pause, player } from "./player.js";
import { about, power } from "./position.js";
import { Scene } from "./scene.js";
import { solution, steps } from "./solution.js";

/** @typedef {import("../core/desk.js").Desk} Desk */
/** @typedef {import("./board.js").Figure} Figure */

const PUZZLES = [
  ["rings", "The lock"],
  ["rings-numbered", "The lock, numbered"],
  ["hungarian-rings", "Hungarian Rings"],
  ["pair", "Any two rings"],
  ["2x2x2", "2x2x2 cube"],
  ["3x3x3", "3x3x3 cube"],
  ["4x4x4", "4x4x4 cube"],
  ["5x5x5", "5x5x5 cube"],
  ["pyraminx", "Pyraminx"],
  ["skewb", "Skewb"],
  ["megaminx", "Megaminx"],
  ["topspin", "Top Spin"],
  ["file", "Your own file"],
];
const FIELDS = {
  puzzle: ["Which puzzle"],
  pair: ["The rings' sizes, then their gaps between the crossings"],
  file: ["A TOML, .tws, .def or KPuzzle file"],
  alg: ["Scramble, or moves", "--alg"],
  state: ["Starting from this state", "--state"],
  goal: ["Solve for", "--goal"],
  side: ["On side"],
  metric: ["Count moves", "--metric"],
  time: ["Seconds", "--time"],
  "max-depth": ["Greatest distance", "--max-depth"],
};
const SOLVED = { state: "", alg: "", solution: "" };
/** The inputs that belong to one puzzle. */
const OWN = { ...SOLVED, goal: "", side: "" };

const board = new Board();
/** It stays on the board while the next position is being drawn. @type {{ goal: Figure, figure: Figure, at: number } | undefined} */
let lastFrame;

/** The figure to show, and the look of each mark. @param {Scene} scene @param {Figure} goal */
function picture(scene, goal) {
  if (scene.frame) lastFrame = { goal, ...scene.frame };
  else if (scene.painting && (!scene.desk.inputs.alg.trim() || lastFrame?.goal !== goal)) {
    return { figure: goal, at: 0, looks: scene.painting.looks };
  }
  const { figure, at } = lastFrame?.goal === goal ? lastFrame : { figure: goal, at: 0 };
  return { figure, at, looks: looksOf(figure, at) };
}

/** The board, and what acts on it. @param {Scene} scene @param {Form} form @param {{ figure: Figure, generators: string[] }} drawn */
function puzzle(scene, form, { figure: goal, generators }) {
  const { desk } = scene;
  const { isPainting, isHinting, isZoomed } = desk.shown;
  const { figure, at, looks } = picture(scene, goal);
  board.onTurn = (ring, steps) => scene.turn(power(generators[ring], steps), false);
  board.onPaint = isPainting ? (mark) => paint(scene, goal, looks, mark) : null;
  const faces = facesOf(goal, generators);
  board.show(figure, at, looks.map(lettered), generators, faces);
  const isPlayed = !isPainting && !isHinting && scene.moves.length > 0;
  if (!isPlayed) pause();
  const isOutdated = Boolean(scene.work?.fault) && !scene.painting;
  const turns = generators.flatMap((name) =>
    [1, -1].map((way) => button(power(name, way), () => scene.turn(power(name, way)), { class: "mono" })),
  );
  return [
    embedded(board.element, {
      class: `holder ${isPainting && isZoomed ? "zoomed" : ""} ${isOutdated ? "outdated" : ""}`,
    }),
    isPainting && palette(scene, goal, looks),
    isPlayed && player(scene),
    scene.painting?.isUnfinished && html("p", { role: "status" }, lacking(goal, scene.painting.looks)),
    // The field of a painted state is the board itself.
    stack(
      scene.work &&
        form.outcome(scene.work, () => [], undefined, Boolean(scene.painting) && !desk.inputs.alg.trim()),
    ),
    scene.isSolved && verdict("exact", "Solved"),
    desk.isExample("alg") &&
      exampleMark("The lock is two rings of gems. Solve it, or scramble or paint your own."),
    solution(scene, form, board.element),
    faint(`Turn it yourself${goal.shape === "rings" ? ", by dragging a ring or" : ""} with these:`),
    html("div", { class: "row centred turns" }, turns),
    faces.length > 0 &&
      faint(
        "A letter turns the face of that name clockwise, as you look at that face. With ' it turns back, and with 2 twice.",
      ),
    html(
      "p",
      { class: "faint for-keyboards" },
      "A move's letter on the keyboard makes it too. Shift turns it back, and the arrow keys step through a solution.",
    ),
  ];
}

/** @param {Desk} desk */
async function scramble(desk) {
  const { inputs } = desk;
  const question = about(desk, "scramble", `--seed=${crypto.getRandomValues(new Uint32Array(1))[0]}`);
  const state = question && (await desk.ask(question)).result?.answer.state;
  desk.show({ scrambling: state ? undefined : question });
  if (!state || desk.inputs.puzzle !== inputs.puzzle) return;
  desk.show({ randomState: state });
  desk.change({ ...SOLVED, state });
}

/** Takes a position that is typed. It ends the solution that a link brought. @param {Desk} desk @param {string} key @param {string} text */
function type(desk, key, text) {
  const { state, alg } = desk.inputs;
  // A person's own scramble starts from solved, and not from where the Scramble button left off.
  const replacesRandom = key === "alg" && !alg.trim() && state === desk.shown.randomState;
  desk.change({ ...(replacesRandom ? SOLVED : { solution: "" }), [key]: text }, key);
}

/** @param {Desk} desk */
function draw(desk) {
  const form = new Form(desk, FIELDS);
  const scene = new Scene(desk);
  const { inputs, shown } = desk;
  const chooser = ["pair", "file"].includes(inputs.puzzle) ? inputs.puzzle : "puzzle";
  /** @param {string} key */
  const typing = (key) => ({
    rows: 2,
    onInput: (/** @type {any} */ event) => type(desk, key, event.target.value),
  });
  const scrambled =
    shown.scrambling?.words.at(-1) === about(desk, "draw")?.words.at(-1) ? shown.scrambling : undefined;
  const frame = scene.frame;
  return [
    card(
      "Puzzle",
      row(
        form.choice("puzzle", PUZZLES, (puzzle) => desk.switchTo("puzzle", puzzle, OWN)),
        button("Scramble", () => scramble(desk)),
        button("Paint", () => desk.show({ isPainting: !shown.isPainting }), {
          "aria-pressed": Boolean(shown.isPainting),
        }),
        button("Reset", () => desk.change(SOLVED)),
      ),
      inputs.puzzle === "pair" &&
        form.box("pair", {
          onInput: (/** @type {any} */ event) => desk.change({ ...OWN, pair: event.target.value }, "pair"),
        }),
      inputs.puzzle === "file" && form.upload("file", { take: (file) => desk.change({ ...OWN, file }) }),
      stack(scene.goalWork && form.outcome(scene.goalWork, () => [], chooser)),
      form.following(scrambled, (answer) => [noAnswer(answer, form.labels)]),
      scene.goal && puzzle(scene, form, scene.goal),
    ),
    stack(
      card(
        "Position",
        form.box("alg", { ...typing("alg"), placeholder: "Paste one here" }),
        form.box("state", {
          ...typing("state"),
          placeholder: "Solved, unless you paint, or type labels or colours",
        }),
        inputs.state.trim() &&
          inputs.alg.trim() &&
          row(
            faint("The moves are made from this state."),
            button("Make them from solved", () => desk.change({ state: "", solution: "" })),
          ),
        frame && details("The state that is shown", html("pre", {}, frame.figure.frames[frame.at].state)),
      ),
      card(
        "Search",
        row(
          steps(scene, form),
          form.choice("metric", { turn: "Any turn is 1", step: "Each step is 1" }),
          form.number("time"),
        ),
      ),
      census(form),
    ),
  ];
}

/** @param {Desk} desk @param {KeyboardEvent} event */
function press(desk, event) {
  const scene = new Scene(desk);
  const name = scene.goal?.generators.find((name) => name.toLowerCase() === event.key.toLowerCase());
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (name) scene.turn(power(name, event.shiftKey ? -1 : 1));
  else if (by && scene.moves.length) jump(scene, scene.step + by);
  else return false;
  return true;
}

/** @type {import("../core/desk.js").View} */
export const rings = {
  name: "rings",
  title: "Rings and cubes",
  lead: "Turn the puzzle, paint it as yours is, or paste a scramble, and have it solved.",
  blank: { puzzle: "rings", pair: "6-7-2-3", file: [], ...OWN, metric: "turn", time: "5", "max-depth": "" },
  example: { alg: "L' R L R' L" },
  leading: ["alg", "state"],
  // The example's moves are the lock's.
  fromLink: ({ puzzle = "rings", state, alg }) =>
    alg === undefined && (puzzle !== "rings" || state) ? { alg: "" } : {},
  toLink: (desk) => ({ solution: new Scene(desk).moves.join(" ") }),
  press,
  draw,
};
