// A grid on which land is drawn, by pointer or by keys.

import { fill, html } from "./dom.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {(text: string) => void} changed Hears the map, as rows of # and . */
export function mapEditor(changed) {
  const element = html("div", { class: "map", role: "group", "aria-label": "The map" });
  /** @type {HTMLButtonElement[]} */
  let squares = [];
  let width = 0;
  /** What a drag lays down. */
  let laysLand = false;

  /** @param {Element} square @param {boolean} isLand */
  function mark(square, isLand) {
    square.ariaPressed = `${isLand}`;
    square.textContent = isLand ? "" : "~";
  }

  /** @param {Element | null} square @param {boolean} isLand */
  function lay(square, isLand) {
    if (square?.parentElement !== element || square.ariaPressed === `${isLand}`) return;
    mark(square, isLand);
    changed(
      squares
        .map((each, at) => (at && at % width === 0 ? "\n" : "") + (each.ariaPressed === "true" ? "#" : "."))
        .join(""),
    );
  }

  element.addEventListener(
    "pointerdown",
    ({ target }) => target instanceof Element && lay(target, (laysLand = target.ariaPressed !== "true")),
  );
  element.addEventListener(
    "pointermove",
    (event) => event.buttons && lay(document.elementFromPoint(event.clientX, event.clientY), laysLand),
  );
  // A click without a pointer comes from the keyboard.
  element.addEventListener(
    "click",
    ({ target, detail }) =>
      !detail && target instanceof Element && lay(target, target.ariaPressed !== "true"),
  );
  element.addEventListener("keydown", (event) => {
    const [at, arrow] = [squares.findIndex((square) => square === event.target), ARROWS[event.key]];
    const next = arrow && squares[at + arrow[0] + arrow[1] * width];
    if (!next) return;
    event.preventDefault();
    [squares[at].tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  });

  /** @param {string[]} rows */
  function show(rows) {
    width = rows[0].length;
    element.style.gridTemplateColumns = `repeat(${width}, minmax(0, 1fr))`;
    squares = [...rows.join("")].map((kind, at) => {
      const square = html("button", {
        tabindex: at ? -1 : 0,
        "aria-label": `Land at ${at % width},${Math.floor(at / width)}`,
      });
      mark(square, kind === "#");
      return square;
    });
    fill(element, ...squares);
  }

  return { element, show };
}
