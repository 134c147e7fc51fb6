// Draws a puzzle's figure, as `twisty draw --json` gives it, and lets its rings be dragged. It keeps its own
// elements, since they move with every frame of an animation.

/** @typedef {{ centre: number[], radius: number, slots: number[], angles: number[] }} Ring */
/** @typedef {{ text: string, name: string, colour: string, colour_name?: string }} Look */
/** @typedef {{ move: string, sources: number[], state: string, looks: number[] }} Frame */
/** @typedef {{ shape: string, size: number[], marks: number[][], outlines?: number[][][], order?: number[], rings: Ring[], headings: [string, number][], looks: Look[], frames: Frame[] }} Figure */
/** @typedef {{ name: string, x: number, y: number, scale: number }} Face */

const TURN_MS = 260;

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag @param {Record<string, string | number | undefined>} attributes @param {(Node | string)[]} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, `${value}`);
  }
  element.append(...children);
  return element;
}

/** @param {number} value @param {number} size */
const wrapped = (value, size) => ((value % size) + size) % size;

/** The same turn, the shorter way round. @param {number} value @param {number} size */
const shortest = (value, size) => size / 2 - wrapped(size / 2 - value, size);

/** Where a piece lies that has gone `steps` from a ring's first slot. @param {Ring} ring @param {number} steps */
function pointOn(ring, steps) {
  const place = wrapped(steps, ring.slots.length);
  const whole = Math.floor(place);
  const angle = ring.angles[whole] + (ring.angles[whole + 1] - ring.angles[whole]) * (place - whole);
  return [ring.centre[0] + ring.radius * Math.cos(angle), ring.centre[1] + ring.radius * Math.sin(angle)];
}

/** @param {Face} face */
const faceName = ({ name, x, y, scale }) =>
  svg(
    "g",
    { class: "face-name", transform: `translate(${x} ${y}) scale(${scale})` },
    svg("circle", { r: 0.3 }),
    svg("text", { y: 0.13, "font-size": name.length > 1 ? 0.3 : 0.38 }, name),
  );

/** The name and the middle of each face of a net, if moves go by those names. @param {Figure} goal @param {string[]} moves @returns {Face[]} */
export function facesOf({ order, size, marks, looks, frames }, moves) {
  if (!order || !looks.every(({ name }) => moves.includes(name))) return [];
  return looks.map(({ name }, look) => {
    const own = marks.filter((_, mark) => frames[0].looks[mark] === look);
    const [x, y] = [0, 1].map((axis) => own.reduce((sum, point) => sum + point[axis], 0) / own.length);
    const hasCentre = own.some((point) => Math.hypot(point[0] - x, point[1] - y) < 0.1);
    // The centre's own letter stays in view.
    const shift = hasCentre ? 0.45 : 0;
    return { name, x: x - shift, y: y - shift, scale: Math.max(1, size[0] / 15) };
  });
}

export class Board {
  element = svg("svg", { class: "board", role: "group", "aria-label": "The puzzle" });
  /** Hears that a ring was dragged by some steps. @type {(ring: number, steps: number) => void} */
  onTurn = () => {};
  /** If set, slots can be clicked and rings not dragged. @type {((slot: number) => void) | null} */
  onPaint = null;
  /** @type {Figure | null} */
  #figure = null;
  /** @type {SVGGElement[]} */
  #pieces = [];
  #animation = 0;
  /** All that the drawing depends on. */
  #drawn = "";
  /** The state that it shows. */
  #state = "";

  constructor() {
    this.element.addEventListener("pointerdown", (event) => this.#drag(event));
  }

  /**
   * Shows a frame. If the last one was its neighbour, the pieces glide from there.
   * @param {Figure} figure @param {number} at @param {Look[]} looks @param {string[]} moves The names of the rings.
   * @param {Face[]} faces
   */
  show(figure, at, looks, moves, faces) {
    const drawn = JSON.stringify([figure.marks, figure.headings, looks, moves, Boolean(this.onPaint)]);
    const [before, frame, after] = [-1, 0, 1].map((by) => figure.frames[at + by]);
    const last = this.#state;
    this.#state = frame.state;
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.#draw(figure, looks, moves);
    this.element.append(...faces.map(faceName));
    if (last === before?.state) this.#glide(frame.sources);
    else if (last === after?.state) this.#glide(after.sources.map((_, slot) => after.sources.indexOf(slot)));
  }

  /** @param {Figure} figure @param {Look[]} looks @param {string[]} moves */
  #draw(figure, looks, moves) {
    cancelAnimationFrame(this.#animation);
    const focused = this.#pieces.findIndex((piece) => piece === document.activeElement);
    this.#figure = figure;
    this.#pieces = looks.map((look, mark) => this.#piece(figure, look, mark));
    figure.marks.forEach((point, mark) => this.#place(mark, point));
    const tracks = figure.rings.flatMap(({ centre: [cx, cy], radius, angles }, at) => [
      svg("circle", { class: "track", cx, cy, r: radius }),
      svg(
        "text",
        { class: "ring-name", x: cx + (at - 0.5) * radius * 0.3, y: cy + 0.2, "font-size": 0.2 + radius / 9 },
        `${moves[at]} ${angles[1] > angles[0] ? "↻" : "↺"}`,
      ),
    ]);
    const headings = figure.headings.map(([name, y]) =>
      svg("text", { class: "heading", x: 0.2, y, "font-size": 0.36 }, name),
    );
    this.element.setAttribute("viewBox", `0 0 ${Math.max(figure.size[0], 4)} ${figure.size[1]}`);
    this.element.setAttribute("class", `board ${figure.shape}`);
    // The keyboard meets the stickers in the order in which a person copies them.
    const pieces = figure.order?.map((mark) => this.#pieces[mark]) ?? this.#pieces;
    this.element.replaceChildren(...tracks, ...headings, ...pieces);
    this.#pieces[focused]?.focus({ preventScroll: true });
  }

  /** Lets the pieces that are shown glide in from the slots that they came from. @param {number[]} sources */
  #glide(sources) {
    const figure = this.#figure;
    if (!figure || figure.shape === "net" || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const ring = figure.rings.find(({ slots }) => slots.every((slot) => sources[slot] !== slot));
    const steps = ring ? shortest(-ring.slots.indexOf(sources[ring.slots[0]]), ring.slots.length) : 0;
    const [began, time] = [performance.now(), TURN_MS * Math.sqrt(Math.abs(steps) || 1)];
    const move = () => {
      const left = Math.max(0, 1 - (performance.now() - began) / time) ** 2;
      if (ring) this.#rotate(ring, -steps * left);
      else
        sources.forEach((source, slot) =>
          this.#place(
            slot,
            figure.marks[slot].map((end, axis) => end + (figure.marks[source][axis] - end) * left),
          ),
        );
      if (left > 0) this.#animation = requestAnimationFrame(move);
    };
    move();
  }

  /** @param {Figure} figure @param {Look} look @param {number} mark */
  #piece(figure, { text, name, colour, colour_name }, mark) {
    const size = Math.min(0.46, 1.1 / text.length);
    const isPainted = Boolean(this.onPaint);
    const place = figure.order ? `Sticker ${figure.order.indexOf(mark) + 1}` : `Slot ${mark + 1}`;
    const outline = figure.outlines?.[mark];
    const piece = svg(
      "g",
      {
        role: isPainted ? "button" : "img",
        "aria-label": `${place}: ${colour_name ?? name}`,
        tabindex: isPainted ? 0 : undefined,
      },
      outline
        ? svg("polygon", { points: outline.join(" "), fill: colour })
        : svg("rect", {
            x: -0.47,
            y: -0.47,
            width: 0.94,
            height: 0.94,
            rx: figure.shape === "rings" ? 0.5 : 0.12,
            fill: colour,
          }),
      svg("text", { y: 0.35 * size, "font-size": size }, text),
    );
    piece.addEventListener("click", () => this.onPaint?.(mark));
    piece.addEventListener("keydown", (event) => {
      if (![" ", "Enter"].includes(event.key)) return;
      event.preventDefault();
      this.onPaint?.(mark);
    });
    return piece;
  }

  /** @param {number} mark @param {number[]} point */
  #place(mark, [x, y]) {
    this.#pieces[mark].setAttribute("transform", `translate(${x} ${y})`);
  }

  /** @param {Ring} ring @param {number} steps */
  #rotate(ring, steps) {
    ring.slots.forEach((slot, at) => this.#place(slot, pointOn(ring, at + steps)));
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    const rings = this.#figure?.rings ?? [];
    if (this.onPaint || !rings.length || down.button !== 0) return;
    /** The pointer's angle and distance from a ring's centre. @param {Ring} ring @param {PointerEvent} event */
    const seenFrom = (ring, event) => {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
        this.element.getScreenCTM()?.inverse(),
      );
      return {
        angle: Math.atan2(y - ring.centre[1], x - ring.centre[0]),
        distance: Math.hypot(x - ring.centre[0], y - ring.centre[1]),
      };
    };
    const misses = rings.map((ring) => Math.abs(seenFrom(ring, down).distance - ring.radius));
    const number = misses[0] <= misses[1] ? 0 : 1;
    const ring = rings[number];
    const stepAngle = (ring.angles[ring.slots.length] - ring.angles[0]) / ring.slots.length;
    let [last, steps] = [seenFrom(ring, down).angle, 0];
    const held = new AbortController();
    /** @param {PointerEvent} event */
    const follow = (event) => {
      const { angle } = seenFrom(ring, event);
      steps += shortest(angle - last, 2 * Math.PI) / stepAngle;
      last = angle;
      this.#rotate(ring, steps);
    };
    /** @param {number} whole */
    const release = (whole) => {
      held.abort();
      this.#rotate(ring, whole);
      if (whole % ring.slots.length) this.onTurn(number, shortest(whole, ring.slots.length));
    };
    cancelAnimationFrame(this.#animation);
    this.#figure?.marks.forEach((point, mark) => this.#place(mark, point));
    this.element.setPointerCapture(down.pointerId);
    this.element.addEventListener("pointermove", follow, { signal: held.signal });
    this.element.addEventListener("pointerup", () => release(Math.round(steps)), { signal: held.signal });
    this.element.addEventListener("pointercancel", () => release(0), { signal: held.signal });
  }
}
