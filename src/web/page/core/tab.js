// The desks of one browser tab, and its address and history.

import { Desk } from "./desk.js";
import { openLink } from "./links.js";
import { redraw } from "./redraw.js";
import { keep, newKey, newestKeys, recall } from "./storage.js";

const MOST_TABS = 12;

/** The keys of this visit and of the tab's last. They differ unless this is a reload, since a tab can be duplicated. */
function takeKeys() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  try {
    const last = sessionStorage.getItem("deosil");
    const own = (visit?.type === "reload" && last) || newKey();
    sessionStorage.setItem("deosil", own);
    return { own, last };
  } catch {
    return { own: newKey(), last: null };
  }
}

export class Tab {
  /** @type {Desk[]} */
  #desks;
  #key;
  #isNavigating = false;
  /** The number of the history's entry that is shown. @type {number} */
  #entry = history.state?.entry ?? 0;

  /** A new tab begins with the desks of the one that was used last. @param {import("./desk.js").View[]} views */
  static async open(views) {
    const { own, last } = takeKeys();
    const [newest] = await newestKeys("desks", MOST_TABS);
    const kept = (last && (await recall("desks", last))) || (newest && (await recall("desks", newest)));
    return new Tab(views, own, kept || {});
  }

  /** @param {import("./desk.js").View[]} views @param {string} key @param {Record<string, import("./desk.js").State>} kept */
  constructor(views, key, kept) {
    this.#key = key;
    this.#desks = views.map((view) => new Desk(view, kept[view.name], (...news) => this.#hear(...news)));
    /** The one that is shown. */
    this.desk = this.#desks[0];
    for (const desk of this.#desks) desk.resume();
    this.#follow(this.#entry);
    addEventListener("popstate", ({ state }) => this.#follow(state?.entry));
  }

  /** Shows what the address names. Back and Forward also undo and redo. @param {number | undefined} entry */
  #follow(entry) {
    const [name, query] = location.hash.slice(1).split(/\?(.*)/s);
    const before = this.desk;
    this.desk = this.#desks.find((desk) => desk.view.name === name) ?? this.#desks[0];
    this.#isNavigating = true;
    if (query !== undefined) openLink(this.desk, query);
    else if (entry !== undefined && this.desk === before)
      this.desk.goTo(this.desk.state.revision + entry - this.#entry);
    this.#isNavigating = false;
    // A link to the address that is shown makes no new entry.
    this.#entry = entry ?? this.#entry + Number(query !== undefined || this.desk !== before);
    this.#hear(this.desk, false, true);
  }

  /** @param {Desk} desk @param {boolean} isNewStep @param {boolean} isNewAddress */
  #hear(desk, isNewStep, isNewAddress = false) {
    if (this.#isNavigating) return;
    keep("desks", this.#key, Object.fromEntries(this.#desks.map(({ view, state }) => [view.name, state])));
    redraw();
    if (desk !== this.desk || !(isNewStep || isNewAddress)) return;
    const entry = this.#entry + Number(isNewStep);
    try {
      history[isNewStep ? "pushState" : "replaceState"]({ entry }, "", `#${desk.view.name}`);
      this.#entry = entry;
    } catch {
      // Safari limits how often the history may change. The Undo button still has every step.
    }
  }
}
