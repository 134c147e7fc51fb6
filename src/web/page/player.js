// Steps through a solution: by its moves, by buttons, or by itself.

import { button, faint, html, row, stack } from "./dom.js";

const BEAT_MS = 750;

export class Player {
  #at;
  #moves;
  #show;
  #timer = 0;
  #play = button("Play", () => this.#toggle(), { class: "primary" });
  #count = faint();

  /**
   * @param {string[]} moves @param {{ length: number, purpose: string }[]} phases @param {number} at
   * @param {(at: number, from: number) => void} show Shows the state after `at` moves.
   */
  constructor(moves, phases, at, show) {
    this.#at = at;
    this.#show = show;
    this.#moves = moves.map((move, index) =>
      button(move, () => this.jump(index + 1), { class: "mono", tabindex: -1 }),
    );
    const waiting = [...this.#moves];
    const rows = (phases.length ? phases : [{ length: moves.length, purpose: "" }]).flatMap(
      ({ length, purpose }, index) => [
        purpose && faint(`Phase ${index + 1}: ${purpose}`),
        html("div", { class: "row moves" }, ...waiting.splice(0, length)),
      ],
    );
    const controls = row(
      this.#play,
      button("Start", () => this.jump(0)),
      button("‹ Back", () => this.step(-1)),
      button("Next ›", () => this.step(1)),
      button("End", () => this.jump(moves.length)),
    );
    this.element = stack(controls, html("div", { class: "stack scroll" }, ...rows), this.#count);
    this.#go(at);
  }

  /** @param {number} by */
  step(by) {
    this.jump(this.#at + by);
  }

  /** @param {number} at */
  jump(at) {
    this.pause();
    this.#go(at);
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#play.textContent = "Play";
  }

  #toggle() {
    if (this.#timer) return this.pause();
    const beat = () => {
      this.#go(this.#at + 1);
      if (this.#at === this.#moves.length) this.pause();
    };
    this.#timer = setInterval(beat, BEAT_MS);
    this.#play.textContent = "Pause";
    if (this.#at === this.#moves.length) this.#go(0);
    else beat();
  }

  /** @param {number} wanted */
  #go(wanted) {
    const from = this.#at;
    this.#at = Math.max(0, Math.min(wanted, this.#moves.length));
    this.#moves.forEach((move, index) => (move.ariaCurrent = index + 1 === this.#at ? "step" : null));
    this.#count.textContent = `Move ${this.#at} of ${this.#moves.length}. The arrow keys step too.`;
    this.#show(this.#at, from);
  }
}
