// A view's state, kept in the address after the #. That part is never sent to a server.

import { field, html } from "./dom.js";

/** Browsers drop addresses much longer than this. */
const MAX_LENGTH = 1_500_000;

export const viewName = () => location.hash.slice(1).split("?")[0];

export class Address {
  #view;
  #values;
  #defaults;

  /** @param {string} view @param {Record<string, string>} defaults */
  constructor(view, defaults) {
    this.#view = view;
    this.#defaults = defaults;
    this.#values = new URLSearchParams(viewName() === view ? location.hash.slice(view.length + 1) : "");
  }

  /** @param {string} key */
  get(key) {
    return this.#values.get(key) ?? this.#defaults[key] ?? "";
  }

  /** @param {Record<string, string | number>} changes */
  set(changes) {
    for (const [key, value] of Object.entries(changes)) {
      if (`${value}` === (this.#defaults[key] ?? "")) this.#values.delete(key);
      else this.#values.set(key, `${value}`);
    }
    const query = `${this.#values}`;
    const hash = `#${this.#view}${query && query.length < MAX_LENGTH ? `?${query}` : ""}`;
    // The tab leads back to where its view was left.
    document.querySelector(`nav a[href^="#${this.#view}"]`)?.setAttribute("href", hash);
    if (document.body.dataset.view === this.#view) history.replaceState(null, "", hash);
  }

  /**
   * A labelled box whose text is kept under `key`. With `rows` it has several lines.
   * @param {string} key @param {string} name @param {import("./dom.js").Attributes} attributes
   */
  box(key, name, attributes = {}) {
    const control = html(attributes.rows ? "textarea" : "input", {
      spellcheck: "false",
      autocapitalize: "none",
      ...attributes,
    });
    control.value = this.get(key);
    control.addEventListener("input", () => this.set({ [key]: control.value }));
    return { control, label: field(name, control, attributes.type !== "number" && !attributes.class) };
  }

  /** `--key=value` for each of `keys` that has a value. @param {string[]} keys */
  flags(...keys) {
    return keys.filter((key) => this.get(key).trim()).map((key) => `--${key}=${this.get(key).trim()}`);
  }
}
