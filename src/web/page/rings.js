// The view for twisty puzzles.

import { Address } from "./address.js";
import { call } from "./api.js";
import { Board } from "./board.js";
import {
  button,
  card,
  chart,
  counted,
  download,
  faint,
  field,
  fill,
  html,
  row,
  select,
  stack,
  upload,
  verdict,
} from "./dom.js";
import { Player } from "./player.js";
import { Task, explain } from "./task.js";

const PUZZLES = {
  rings: "The lock",
  "rings-numbered": "The lock, numbered",
  "hungarian-rings": "Hungarian Rings",
  pair: "Any two rings",
  "2x2x2": "2x2x2 cube",
  "3x3x3": "3x3x3 cube",
  "4x4x4": "4x4x4 cube",
  "5x5x5": "5x5x5 cube",
  pyraminx: "Pyraminx",
  skewb: "Skewb",
  megaminx: "Megaminx",
  topspin: "Top Spin",
  file: "Your own file",
};
const DEFAULTS = {
  puzzle: "rings",
  alg: "L' R L R' L",
  metric: "turn",
  time: "5",
  pair: "6-7-2-3",
  step: "0",
};

/** @typedef {import("./board.js").Figure} Figure */

class View {
  address = new Address("rings", DEFAULTS);
  board = new Board();
  solving = new Task();
  counting = new Task();
  /** @type {Player | null} */
  player = null;
  /** @type {string[]} */
  generators = [];
  /** The state that is shown. */
  state = "";
  /** Changes follow one another, so that quick keys lose no move. */
  queue = Promise.resolve();
  extras = row();
  buttons = html("div", { class: "row centred" });
  brushes = html("div", { class: "row centred" });
  news = stack();
  help = faint();
  /** @type {HTMLInputElement} */
  stateBox = html("input", {
    class: "mono",
    spellcheck: "false",
    change: () => this.change({ state: this.stateBox.value }),
  });
  paintButton = button("Paint", () => this.togglePaint(), { "aria-pressed": "false" });
  brush = "";

  /** @param {AbortSignal} life */
  constructor(life) {
    this.life = life;
    life.addEventListener("abort", () => this.player?.pause());
    addEventListener("keydown", (event) => this.press(event), { signal: life });
    this.board.onTurn = (ring, steps) => this.turn(this.generators[ring], steps, false);
  }

  /** A command's arguments and files, for the puzzle that is chosen. @param {string[]} flags @returns {[string[], import("./api.js").Files]} */
  command(...flags) {
    const puzzle = this.address.get("puzzle");
    const name =
      { pair: `rings-${this.address.get("pair")}`, file: `./${this.address.get("name")}` }[puzzle] ?? puzzle;
    return [
      [...flags, "--", name],
      puzzle === "file" ? { [name]: { base64: this.address.get("file") } } : {},
    ];
  }

  /** @param {() => Promise<void>} work */
  enqueue(work) {
    this.queue = this.queue
      .then(() => (this.life.aborted ? undefined : work()))
      .catch((error) => fill(this.news, explain(error)));
  }

  /** Draws the state that `flags` describe, and takes it as the position. @param {string[]} flags @param {boolean} glides */
  async draw(flags, glides = false) {
    const [answer] = (await call("twisty/draw", ...this.command(...flags), { signal: this.life })).answers;
    /** @type {Figure} */
    const figure = answer.figure;
    if (`${answer.generators}` !== `${this.generators}`)
      this.offerMoves((this.generators = answer.generators));
    const drag = figure.shape === "rings" ? "Drag a ring, click a move," : "Click a move,";
    fill(this.help, `${drag} or press its letter. Shift turns it back.`);
    this.paintButton.hidden = figure.shape === "net";
    this.showFrame(figure, figure.frames.length - 1);
    if (glides) this.board.glide(figure.frames[1].sources);
    fill(this.news, answer.solved && verdict("exact", "", "✓ Solved"));
    return figure;
  }

  /** @param {Figure} figure @param {number} at */
  showFrame(figure, at) {
    this.stateBox.value = this.state = figure.frames[at].state;
    this.board.show(figure, figure.frames[at], this.generators);
  }

  /** Shows a new position, which ends the old one's solution. @param {{ state?: string, move?: string, glides?: boolean }} change */
  change({ state, move = "", glides = false }) {
    this.enqueue(async () => {
      this.player?.pause();
      this.player = null;
      this.solving.clear();
      const start = state ?? this.state;
      await this.draw([...(start.trim() ? [`--state=${start}`] : []), `--solution=${move}`], glides);
      this.address.set({ state: this.state, alg: "", solution: "", step: 0 });
    });
  }

  /** @param {string} name @param {number} steps @param {boolean} glides */
  turn(name, steps, glides = true) {
    this.change({ move: `(${name})${Math.abs(steps)}${steps < 0 ? "'" : ""}`, glides });
  }

  /** @param {string[]} names */
  offerMoves(names) {
    fill(
      this.buttons,
      ...names.flatMap((name) =>
        [1, -1].map((way) =>
          button(name + (way < 0 ? "'" : ""), () => this.turn(name, way), { class: "mono" }),
        ),
      ),
    );
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      (event.target instanceof Element && event.target.matches("input, select, textarea"))
    )
      return;
    const name = this.generators.find((name) => name.toLowerCase() === event.key.toLowerCase());
    if (name) this.turn(name, event.shiftKey ? -1 : 1);
    else if (this.player && ["ArrowLeft", "ArrowRight"].includes(event.key))
      this.player.step(event.key === "ArrowLeft" ? -1 : 1);
    else return;
    event.preventDefault();
  }

  togglePaint() {
    const isOn = !this.board.onPaint;
    this.paintButton.ariaPressed = `${isOn}`;
    this.board.onPaint = isOn ? (slot) => this.paint(slot) : null;
    this.enqueue(async () => {
      const { looks } = (await call("twisty/draw", ...this.command())).answers[0].figure;
      const brushes = /** @type {Figure["looks"]} */ (isOn ? looks : []).map(({ name, colour }) => {
        const brush = button(name, () => choose(name), { class: "swatch" });
        brush.style.background = colour;
        return brush;
      });
      /** @param {string} name */
      const choose = (name) =>
        brushes.forEach((brush) => (brush.ariaPressed = `${brush.textContent === (this.brush = name)}`));
      choose(looks[0].name);
      fill(this.brushes, ...brushes, isOn && faint("Choose a piece, then click the slots that hold it."));
    });
    this.change({});
  }

  /** @param {number} slot */
  paint(slot) {
    const brush = this.brush;
    this.enqueue(async () => {
      await this.draw([`--state=${this.state.split(" ").with(slot, brush).join(" ")}`]);
      this.address.set({ state: this.state, alg: "", solution: "", step: 0 });
      this.solving.clear();
      this.player?.pause();
      this.player = null;
    });
  }

  scramble() {
    this.solving.run("twisty/scramble", ...this.command(), ({ state, status, reason }) =>
      state ? (this.change({ state }), []) : [verdict(status, reason)],
    );
  }

  /** @param {boolean} isHint */
  async solve(isHint) {
    await this.queue;
    this.player?.pause();
    const start = this.state;
    this.solving.run(
      "twisty/solve",
      ...this.command(`--state=${start}`, ...this.address.flags("metric", "time")),
      async (answer) => {
        const { status, moves, metric, reason, lower_bound: bound, phases = [] } = answer;
        if (!moves)
          return [
            verdict(
              status,
              status === "unknown"
                ? `${reason}. Any solution has at least ${counted(bound, metric)}`
                : reason,
            ),
          ];
        if (!moves.length) return [verdict(status, "it is already solved")];
        const length = counted(moves.length, metric);
        if (isHint) {
          const hint = verdict(
            status,
            `turn ${moves[0]}. It begins a ${status === "exact" ? "shortest " : ""}solution of ${length}`,
          );
          return [hint, row(button(`Make ${moves[0]}`, () => this.change({ move: moves[0], glides: true })))];
        }
        this.address.set({ state: start, alg: "", solution: moves.join(" "), step: 0 });
        const claim =
          status === "exact"
            ? `${length}, and no solution is shorter`
            : `${length}, not proved shortest. Any solution has at least ${bound}`;
        return [verdict(status, claim), ...(await this.play(phases))];
      },
    );
  }

  /** A player for the solution in the address. @param {{ length: number, purpose: string }[]} phases */
  async play(phases) {
    const flags = this.address.flags("state", "solution");
    const { figure, solved } = (await call("twisty/draw", ...this.command(...flags), { signal: this.life }))
      .answers[0];
    /** @type {Figure["frames"]} */
    const frames = figure.frames;
    const moves = frames.slice(1).map((frame) => frame.move);
    this.player = new Player(moves, phases, Number(this.address.get("step")) || 0, (at, from) => {
      this.showFrame(figure, at);
      if (at === from + 1) this.board.glide(frames[at].sources);
      if (at === from - 1)
        this.board.glide(frames[from].sources.map((_, slot, sources) => sources.indexOf(slot)));
      fill(this.news, solved && at === moves.length && verdict("exact", "", "✓ Solved"));
      this.address.set({ step: at });
    });
    const saving = new Task();
    const animate = () =>
      saving.run("twisty/draw", ...this.command(...flags, "--output=solution.svg"), (_, files) => [
        download("solution.svg", files["solution.svg"]),
      ]);
    return [this.player.element, row(button("Make an animation", animate), saving.element)];
  }

  census() {
    this.counting.run(
      "twisty/census",
      ...this.command(...this.address.flags("metric", "max-depth"), "--chart=census.svg"),
      (answer, files) => {
        const [all, depth] = [
          counted(answer.states, "position"),
          counted(Math.max(answer.counts.length - 1, 0), answer.metric),
        ];
        const text = answer.reason
          ? `${answer.reason}. A greatest distance counts just the first layers`
          : answer.complete
            ? `${all}. God's number is ${depth}`
            : `${all} lie within ${depth}`;
        return [
          verdict(answer.status, text),
          answer.counts.length > 1 && chart(["Distance", "Positions"], 0, answer.counts),
          download("census.svg", files["census.svg"]),
        ];
      },
    );
  }

  /** Starts on another puzzle. @param {Record<string, string>} changes */
  choose(changes) {
    this.address.set({ ...changes, state: "", alg: "", solution: "" });
    this.counting.clear();
    this.board.onPaint = null;
    this.paintButton.ariaPressed = "false";
    fill(this.brushes);
    this.offerExtras();
    if (this.address.get("puzzle") !== "file" || this.address.get("name")) this.change({ state: "" });
  }

  offerExtras() {
    const { address } = this;
    const pair = address.box("pair", "The rings' sizes, then their gaps between the crossings", {
      change: () => this.choose({}),
    }).label;
    const file = field(
      "A TOML, .tws, .def or KPuzzle file",
      upload((name, file) => this.choose({ name, file })),
    );
    fill(this.extras, { pair, file }[address.get("puzzle")]);
  }

  build() {
    const { address } = this;
    this.offerExtras();
    this.enqueue(async () => {
      // The example's moves are the lock's.
      await this.draw(
        address.flags(
          "state",
          ...(address.get("puzzle") === "rings" && !address.get("state") ? ["alg"] : []),
        ),
      );
      if (address.get("solution")) this.solving.clear(...(await this.play([])));
    });
    const metric = select(
      { turn: "Any turn is 1", step: "Each step is 1" },
      address.get("metric"),
      (metric) => address.set({ metric }),
    );
    const puzzle = card(
      "Puzzle",
      row(
        field(
          "Which puzzle",
          select(PUZZLES, address.get("puzzle"), (puzzle) => this.choose({ puzzle })),
          true,
        ),
        button("Scramble", () => this.scramble()),
        this.paintButton,
        button("Reset", () => this.change({ state: "" })),
      ),
      this.extras,
      this.board.element,
      this.brushes,
      this.buttons,
      this.help,
      this.news,
      field("State", this.stateBox),
    );
    const solve = row(
      button("Solve", () => this.solve(false), { class: "primary" }),
      button("Hint", () => this.solve(true)),
      field("Count moves", metric),
      address.box("time", "Seconds", { type: "number", min: 1 }).label,
    );
    const count = row(
      button("Count positions", () => this.census()),
      address.box("max-depth", "Greatest distance", { type: "number", min: 0, placeholder: "all" }).label,
    );
    return [
      puzzle,
      stack(
        card("Solution", solve, this.solving.element),
        card(
          "Census",
          faint("How many positions lie at each distance from the goal."),
          count,
          this.counting.element,
        ),
      ),
    ];
  }
}

/** @param {AbortSignal} life */
export const rings = (life) => new View(life).build();
