// The solver's picture of a map, as elements of the page, so that a part can be pointed at.

import { button, embedded, row } from "../parts/elements.js";

export class Picture {
  #source = "";
  /** @type {Element} */
  #element = document.createElement("div");
  /** The shapes of each part. @type {Map<number, Element[]>} */
  #parts = new Map();
  /** @type {number | undefined} */
  #chosen;

  /** The solver has escaped all text in it. @param {string} source */
  take(source) {
    if (source === this.#source) return;
    this.#source = source;
    this.#element = document.importNode(
      new DOMParser().parseFromString(source, "image/svg+xml").documentElement,
      true,
    );
    this.#parts = Map.groupBy(this.#element.querySelectorAll("[data-part]"), (shape) =>
      Number(shape.getAttribute("data-part")),
    );
    this.#chosen = undefined;
  }

  /** @param {number} part */
  colourOf(part) {
    return this.#parts.get(part)?.[0].getAttribute("fill");
  }

  /** @param {import("../core/desk.js").Desk} desk @param {number | undefined} chosen The part that stands out. @param {(part: number) => void} choose */
  draw(desk, chosen = undefined, choose = () => {}) {
    for (const part of [this.#chosen, chosen]) {
      for (const shape of this.#parts.get(part ?? -1) ?? [])
        shape.classList.toggle("chosen", part === chosen);
    }
    this.#chosen = chosen;
    /** @param {any} event */
    const onClick = (event) => {
      const part = event.target.closest("[data-part]")?.getAttribute("data-part");
      if (part) choose(Number(part));
    };
    const isZoomed = Boolean(desk.shown.isZoomed);
    const kind = `picture ${chosen === undefined ? "" : "choosing"} ${isZoomed ? "zoomed" : ""}`;
    return [
      embedded(this.#element, { class: kind, onClick }),
      row(button("Larger", () => desk.show({ isZoomed: !isZoomed }), { "aria-pressed": isZoomed })),
    ];
  }
}
