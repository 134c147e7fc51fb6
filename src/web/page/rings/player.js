// Steps through a solution: by its moves, by buttons, or by itself.

import { button, faint, html, repeatingButton, stack } from "../parts/elements.js";

/** @typedef {import("./scene.js").Scene} Scene */

const BEAT_MS = 900;

/** The solution that plays by itself, if one does. */
let playingKey = "";
let timer = 0;
/** The move that the list was last scrolled to. */
let scrolledTo = "";

export function pause() {
  playingKey = "";
}

/** Goes to a move, and stays there. @param {Scene} scene @param {number} step */
export function jump(scene, step) {
  pause();
  scene.goTo(step);
}

/** Has the next move made in a moment, if the solution is playing. @param {Scene} scene */
function keepPlaying(scene) {
  if (scene.step === scene.moves.length || playingKey !== scene.playKey) playingKey = "";
  if (!playingKey || timer) return;
  timer = setTimeout(() => {
    timer = 0;
    if (playingKey === scene.playKey) scene.goTo(scene.step + 1);
  }, BEAT_MS);
}

/** @param {Scene} scene */
function toggle(scene) {
  if (playingKey) return jump(scene, scene.step);
  playingKey = scene.playKey;
  scene.goTo(scene.step === scene.moves.length ? 0 : scene.step + 1);
}

/** Scrolls the list alone, and never the page. @param {HTMLElement | null} list @param {Scene} scene */
function scrollToStep(list, { playKey, step }) {
  if (!list || scrolledTo === playKey + step) return;
  scrolledTo = playKey + step;
  const move = list.querySelectorAll("button")[Math.max(step - 1, 0)];
  list.scrollTop = move.offsetTop - (list.clientHeight - move.offsetHeight) / 2;
}

/** @param {Scene} scene */
export function player(scene) {
  keepPlaying(scene);
  const { moves, step } = scene;
  const waiting = moves.map((move, at) =>
    button(move, () => jump(scene, at + 1), {
      class: "mono",
      tabindex: -1,
      "aria-current": at + 1 === step ? "step" : undefined,
    }),
  );
  /** @type {{ length: number, purpose: string }[]} */
  const phases = scene.answer?.phases ?? [{ length: moves.length, purpose: "" }];
  const rows = phases.map(({ length, purpose }, index) => [
    purpose && faint(`Phase ${index + 1}: ${purpose}`),
    html("div", { class: "row" }, waiting.splice(0, length)),
  ]);
  const next = step < moves.length && [" Next is ", html("strong", { class: "mono next" }, moves[step])];
  return stack(
    html("p", { class: "centred", "aria-live": "polite" }, `Move ${step} of ${moves.length}.`, next),
    html(
      "div",
      { class: "row centred" },
      button("Start", () => jump(scene, 0)),
      repeatingButton("‹ Back", () => jump(scene, step - 1)),
      repeatingButton("Next ›", () => jump(scene, step + 1), { class: "primary" }),
      button("End", () => jump(scene, moves.length)),
      button(playingKey ? "Pause" : "Play", () => toggle(scene)),
    ),
    html(
      "div",
      { class: "stack moves", ref: (/** @type {HTMLElement | null} */ list) => scrollToStep(list, scene) },
      rows,
    ),
  );
}
