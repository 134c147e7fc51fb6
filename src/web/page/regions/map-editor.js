// A grid on which land is drawn, by pointer or by keys.

import { counted, faint, html, row, stack } from "../parts/elements.js";

/** @typedef {import("../core/desk.js").Desk} Desk */

export const MOST_SQUARES_A_SIDE = 40;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The drag that goes on: what it lays down, where it was last, and a name that makes it one step to undo. @type {{ square: string, last: number[], name: string } | undefined} */
let stroke;

/**
 * The rows that are in view. The input `map` keeps what lies beyond them, so narrowing a map loses nothing.
 * @param {Desk} desk @returns {string[]}
 */
export function drawnRows({ inputs }) {
  /** @type {string[]} */
  const rows = inputs.map.split("\n");
  const side = (/** @type {string} */ text, /** @type {number} */ own) =>
    Math.min(Math.max(Math.trunc(Number(text)) || own, 1), MOST_SQUARES_A_SIDE);
  const width = side(inputs.width, rows[0].length);
  return Array.from({ length: side(inputs.height, rows.length) }, (_, y) =>
    (rows[y] ?? "").padEnd(width, ".").slice(0, width),
  );
}

/** @param {Desk} desk @param {number[][]} places @param {string} square @param {string} strokeName */
function lay(desk, places, square, strokeName = "") {
  const shown = drawnRows(desk);
  /** @type {string[]} */
  const rows = desk.inputs.map.split("\n");
  for (const [x, y] of places.filter(([x, y]) => shown[y]?.[x])) {
    while (rows.length <= y) rows.push("");
    rows[y] = rows[y].padEnd(x, ".").slice(0, x) + square + rows[y].slice(x + 1);
  }
  desk.change({ map: rows.join("\n"), width: `${shown[0].length}`, height: `${shown.length}` }, strokeName);
}

/** The squares of a straight line, since a quick pointer tells only of some. @param {number[]} from @param {number[]} to */
function line(from, to) {
  const steps = Math.max(...to.map((end, axis) => Math.abs(end - from[axis])), 1);
  return Array.from({ length: steps + 1 }, (_, step) =>
    from.map((start, axis) => Math.round(start + ((to[axis] - start) * step) / steps)),
  );
}

/** @param {import("../parts/form.js").Form} form */
export function mapEditor(form) {
  const { desk } = form;
  const rows = drawnRows(desk);
  const [width, height] = [rows[0].length, rows.length];
  const opposite = (/** @type {number[]} */ [x, y]) => (rows[y]?.[x] === "#" ? "." : "#");
  /** @param {PointerEvent} event */
  const placeOf = ({ currentTarget, clientX, clientY }) => {
    const frame = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    return [((clientX - frame.x) / frame.width) * width, ((clientY - frame.y) / frame.height) * height].map(
      Math.floor,
    );
  };
  /** @param {PointerEvent} event */
  const onPointerDown = (event) => {
    if (event.button !== 0) return;
    const last = placeOf(event);
    stroke = { square: opposite(last), last, name: `stroke ${event.timeStamp}` };
    /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
    lay(desk, [last], stroke.square, stroke.name);
  };
  /** @param {PointerEvent} event */
  const onPointerMove = (event) => {
    if (!stroke) return;
    lay(desk, line(stroke.last, placeOf(event)), stroke.square, stroke.name);
    stroke.last = placeOf(event);
  };
  const [cursorX, cursorY] = desk.shown.cursor ?? [0, 0];
  /** @param {string} square @param {number} x @param {number} y */
  const squareOf = (square, x, y) =>
    html("button", {
      type: "button",
      tabindex: x === Math.min(cursorX, width - 1) && y === Math.min(cursorY, height - 1) ? 0 : -1,
      "aria-label": `Land at ${x},${y}`,
      "aria-pressed": square === "#",
      // A click without a pointer comes from the keyboard.
      onClick: (/** @type {MouseEvent} */ { detail }) => !detail && lay(desk, [[x, y]], opposite([x, y])),
      onKeyDown: (/** @type {any} */ event) => {
        const [across, down] = ARROWS[event.key] ?? [NaN, NaN];
        if (!rows[y + down]?.[x + across]) return;
        event.preventDefault();
        event.target.parentElement.children[(y + down) * width + x + across].focus();
        desk.show({ cursor: [x + across, y + down] });
      },
    });
  for (const key of ["width", "height"]) {
    if (form.areWhole(1, key) && Number(desk.inputs[key]) > MOST_SQUARES_A_SIDE) {
      form.refuse(
        key,
        `a drawn map has at most ${MOST_SQUARES_A_SIDE} squares a side, so upload a larger one`,
      );
    }
  }
  const grid = {
    class: "map",
    role: "group",
    "aria-label": "The map",
    style: { gridTemplateColumns: `repeat(${width}, minmax(0, 1fr))`, maxWidth: `${2.5 * width}rem` },
    onPointerDown,
    onPointerMove,
    onLostPointerCapture: () => (stroke = undefined),
  };
  return stack(
    html(
      "div",
      grid,
      rows.flatMap((squares, y) => [...squares].map((square, x) => squareOf(square, x, y))),
    ),
    faint(
      `${counted(rows.join("").split("#").length - 1, "cell")} of land. Click or drag to draw, or use the arrows and Space.`,
    ),
    row(form.number("width", `${width}`), form.number("height", `${height}`)),
  );
}
