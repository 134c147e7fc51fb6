// A place on the page that shows one piece of work: its progress, and then its answer or what was wrong.

import { Refusal, call, stop } from "./api.js";
import { button, faint, fill, html, stack } from "./dom.js";

/** Quick work shows no flicker. */
const PATIENCE_MS = 200;

/** @type {Set<Task>} */
const running = new Set();

export const cancelAll = () => running.forEach((task) => task.clear());

/** @param {unknown} error */
export function explain(error) {
  /** @type {import("./api.js").Fault} */
  const { message, help, file, line, excerpt } =
    error instanceof Refusal
      ? error.fault
      : { message: `the server did not answer (${error})`, help: "is `deosil web` still running?" };
  const place = excerpt !== undefined && html("pre", {}, `${file}, line ${line}: ${excerpt}`);
  return html(
    "div",
    { class: "stack error", role: "alert" },
    html("p", {}, html("strong", {}, "Error: "), message),
    place,
    help && faint(help),
  );
}

export class Task {
  element = stack();
  #aborter = new AbortController();

  /** Ends the work, and shows `children` instead. @param {import("./dom.js").Child[]} children */
  clear(...children) {
    this.#aborter.abort();
    running.delete(this);
    fill(this.element, ...children);
  }

  /**
   * Replaces any earlier work. `show` turns the first answer into what is shown.
   * @param {string} route @param {string[]} words @param {import("./api.js").Files} files
   * @param {(answer: any, files: Record<string, string>, signal: AbortSignal) => import("./dom.js").Child[] | Promise<import("./dom.js").Child[]>} show
   */
  async run(route, words, files, show) {
    this.#aborter.abort();
    const { signal } = (this.#aborter = new AbortController());
    running.add(this);
    let job = 0;
    const progress = html("span", { role: "status" }, "Working…");
    const halt = button("Stop", () => (job ? stop(job).catch(() => this.clear()) : this.clear()));
    const busy = html(
      "div",
      { class: "row busy" },
      html("progress", { "aria-label": "Working" }),
      progress,
      halt,
    );
    const timer = setTimeout(() => signal.aborted || fill(this.element, busy), PATIENCE_MS);
    try {
      const result = await call(route, words, files, {
        signal,
        hear: (event) => (event.job ? (job = event.job) : fill(progress, event.progress)),
      });
      const shown = result.answers.length
        ? await show(result.answers[0], result.files, signal)
        : [faint("Stopped.")];
      if (!signal.aborted) this.clear(...shown, ...result.notes.map((note) => faint(`Note: ${note}`)));
    } catch (error) {
      if (!signal.aborted) this.clear(explain(error));
    } finally {
      clearTimeout(timer);
    }
  }
}
