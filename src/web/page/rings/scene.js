// What is known now about the inputs: the goal, the position, its solution, and the move that is shown.

import { find, keyOf, want } from "../core/answers.js";
import { painting } from "./paint.js";
import { about, animation, drawing, extended, solving } from "./position.js";

/** @typedef {import("./board.js").Figure} Figure */

export class Scene {
  /** @param {import("../core/desk.js").Desk} desk */
  constructor(desk) {
    this.desk = desk;
    const goalQuestion = about(desk, "draw");
    this.goalWork = goalQuestion && want(goalQuestion);
    /** @type {{ figure: Figure, generators: string[] } | undefined} */
    this.goal = this.goalWork?.result?.answer;
    /** The state as colours, if it is one that painting makes. */
    this.painting = this.goal && painting(this.goal.figure, desk.inputs.state);
    const question = drawing(desk);
    this.work = this.goal && question && !this.painting?.isUnfinished ? want(question) : undefined;
    /** @type {{ figure: Figure, solved: boolean } | undefined} */
    this.position = this.work?.result?.answer;

    const labels = this.position?.figure.frames.at(-1)?.state;
    this.question = labels === undefined ? undefined : solving(desk, labels);
    this.answer = this.question && find(this.question)?.result?.answer;
    /** A link may bring a solution. @type {string[]} */
    const linked = this.position ? desk.inputs.solution.split(/\s+/).filter(Boolean) : [];
    const isLinked = linked.length > 0 && !this.answer?.moves;
    const played = this.answer?.moves ?? linked;
    const playQuestion = played.length ? animation(desk, played) : undefined;
    this.playWork = playQuestion && want(playQuestion);
    /** @type {{ figure: Figure, solved: boolean } | undefined} */
    this.play = this.playWork?.result?.answer;
    this.moves = this.play?.figure.frames.slice(1).map((frame) => frame.move) ?? [];
    this.playKey = playQuestion ? keyOf(playQuestion) : "";
    const { playing, linkedStep = 0 } = desk.shown;
    /** The moves of the solution that have been made. @type {number} */
    this.step = this.#within(playing?.key === this.playKey ? playing.step : isLinked ? linkedStep : 0);
  }

  /** The figure to draw, and its frame. */
  get frame() {
    if (this.play) return { figure: this.play.figure, at: this.step };
    return this.position && { figure: this.position.figure, at: this.position.figure.frames.length - 1 };
  }

  get isSolved() {
    return this.play && this.step > 0
      ? this.step === this.moves.length && this.play.solved
      : this.position?.solved;
  }

  /** @param {number} step */
  goTo(step) {
    this.desk.show({ playing: { key: this.playKey, step: this.#within(step) } });
  }

  /** Makes a move from what is shown. One that the solution makes too only steps on. @param {string} move @param {boolean} glides */
  turn(move, glides = true) {
    if (move === this.moves[this.step]) return this.goTo(this.step + 1);
    if (this.painting?.isUnfinished) return;
    const before = extended(this.desk.inputs.alg, this.moves.slice(0, this.step));
    const alg = extended(before, [move]);
    this.desk.show({ lastMove: glides ? { before, move, alg } : undefined });
    this.desk.change({ alg, solution: "" });
  }

  /** @param {number} step */
  #within(step) {
    return Math.max(0, Math.min(Math.trunc(step), this.moves.length));
  }
}
