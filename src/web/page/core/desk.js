// The whole state of one view. The view is a function of this, and of the answers to the questions that it makes.

import { ask, find, keyOf } from "./answers.js";
import { redraw } from "./redraw.js";

/** @typedef {import("./answers.js").Question} Question */
/** @typedef {Record<string, any>} Inputs */
/**
 * @typedef {object} View
 * @property {string} name Its name in an address.
 * @property {string} title
 * @property {string} lead
 * @property {Inputs} blank Every input, as it is before anything is entered.
 * @property {Inputs} example The inputs that a first visit shows instead.
 * @property {string[]} leading When one of these inputs is entered, the rest of the example goes.
 * @property {(given: Inputs) => Inputs} [fromLink] Completes the inputs of a link.
 * @property {(desk: Desk) => Inputs} [toLink] Adds to them.
 * @property {(desk: Desk, event: KeyboardEvent) => boolean} [press] Says whether it had a use for a key.
 * @property {(desk: Desk) => import("../parts/elements.js").Child[]} draw
 */
/**
 * @typedef {object} State
 * @property {Inputs} inputs What a person entered. `examples` lists those that still are the example's.
 * @property {Inputs} shown What is open or chosen on the screen, which undo leaves alone.
 * @property {Inputs[]} past For each change, the inputs that it replaced.
 * @property {Inputs[]} future The same for each undo.
 * @property {number} revision The changes that were ever made and not undone.
 * @property {Record<string, { question: Question, inputs: Inputs, isPending: boolean }>} asked The last question of each route.
 */

const MOST_UNDONE = 200;

export class Desk {
  /** The box that the last change was typed in. More typing there is part of that change. */
  #typedIn = "";
  #hear;

  /** @param {View} view @param {State | undefined} kept @param {(desk: Desk, isNewStep: boolean) => void} hear */
  constructor(view, kept, hear) {
    this.view = view;
    this.#hear = hear;
    /** @type {State} */
    this.state = kept ?? {
      inputs: { ...view.example, examples: Object.keys(view.example) },
      shown: { isUntouched: true },
      past: [],
      future: [],
      revision: 0,
      asked: {},
    };
    this.state.inputs = { ...view.blank, ...this.state.inputs };
  }

  get inputs() {
    return this.state.inputs;
  }

  get shown() {
    return this.state.shown;
  }

  /** Whether this input is still the example's. @param {string} key @returns {boolean} */
  isExample(key) {
    return this.inputs.examples.includes(key);
  }

  /** `--key=value` for each of `keys` that has a value. @param {string[]} keys */
  flags(...keys) {
    return keys.filter((key) => this.inputs[key].trim()).map((key) => `--${key}=${this.inputs[key].trim()}`);
  }

  /** Takes what a person entered. @param {Inputs} changes @param {string} typedIn The box, if it was typed. */
  change(changes, typedIn = "") {
    const left = /** @type {string[]} */ (this.inputs.examples).filter((key) => !(key in changes));
    const givesWay = this.view.leading.some((key) => key in changes);
    const blanks = givesWay ? Object.fromEntries(left.map((key) => [key, this.view.blank[key]])) : {};
    this.replace({ ...blanks, examples: givesWay ? [] : left, ...changes }, typedIn);
  }

  /** Sets inputs, as one step that can be undone. @param {Inputs} changes @param {string} typedIn */
  replace(changes, typedIn = "") {
    const { state } = this;
    const replaced = this.#swap(changes);
    if (!Object.keys(replaced).length) return redraw();
    const isNewStep = !typedIn || typedIn !== this.#typedIn;
    const earlier = isNewStep ? {} : state.past.pop();
    state.past = [...state.past, { ...replaced, ...earlier }].slice(-MOST_UNDONE);
    state.future = [];
    if (isNewStep) state.revision += 1;
    state.shown.isUntouched = false;
    this.#typedIn = typedIn;
    this.#hear(this, isNewStep);
  }

  /**
   * Chooses another puzzle, game or problem. The inputs that belong to the old one are put aside until it is chosen again.
   * @param {string} key @param {string} value @param {Inputs} first Those inputs, for a first visit.
   * @param {string[]} examples Those of them that are examples.
   */
  switchTo(key, value, first, examples = []) {
    const own = Object.fromEntries(
      [...Object.keys(first), "examples"].map((name) => [name, this.inputs[name]]),
    );
    const { [value]: resumed, ...aside } = { ...this.inputs.aside, [this.inputs[key]]: own };
    this.replace({ ...first, examples, ...resumed, aside, [key]: value });
  }

  /** Undoes or redoes changes, as far as it can. @param {number} revision */
  goTo(revision) {
    const { state } = this;
    const by = Math.sign(revision - state.revision);
    const [from, to] = by < 0 ? [state.past, state.future] : [state.future, state.past];
    while (state.revision !== revision && from.length) {
      to.push(this.#swap(from.pop() ?? {}));
      state.revision += by;
    }
    this.#typedIn = "";
    this.#hear(this, false);
  }

  /** @param {Inputs} changes */
  show(changes) {
    Object.assign(this.state.shown, changes);
    this.#hear(this, false);
  }

  /** Asks a question. One that it replaces is stopped, and keeps its best answer. @param {Question} question */
  async ask(question) {
    const earlier = this.state.asked[question.route]?.question;
    if (earlier && keyOf(earlier) !== keyOf(question) && find(earlier)?.isRunning) find(earlier)?.stop();
    const asked = { question, inputs: this.inputs, isPending: true };
    this.state.asked[question.route] = asked;
    const work = ask(question);
    this.#hear(this, false);
    await work.ended;
    asked.isPending = false;
    this.#hear(this, false);
    return work;
  }

  /** Takes up again the work that a reload cut short. */
  resume() {
    for (const asked of Object.values(this.state.asked)) {
      if (!asked.isPending) continue;
      ask(asked.question).ended.then(() => {
        asked.isPending = false;
        this.#hear(this, false);
      });
    }
  }

  /** Sets inputs, and gives the old values of those that changed. @param {Inputs} changes */
  #swap(changes) {
    const old = this.inputs;
    const changed = Object.keys(changes).filter(
      (key) => JSON.stringify(changes[key]) !== JSON.stringify(old[key]),
    );
    this.state.inputs = { ...old, ...changes };
    return Object.fromEntries(changed.map((key) => [key, old[key]]));
  }
}
