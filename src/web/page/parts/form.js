// The fields of a view, and the places of its answers. One is made for each drawing. An error that an answer's place
// meets stands beside the field that caused it.

import { find, keyOf, want } from "../core/answers.js";
import { redraw } from "../core/redraw.js";
import { MOST_BYTES, readUpload } from "../core/uploads.js";
import { h } from "../vendor/preact.js";
import { button, faint, grouped, html, row, stack } from "./elements.js";
import { explained, flagsIn, sentence, usable, worded } from "./wording.js";

/** @typedef {import("./elements.js").Child} Child */
/** @typedef {import("./elements.js").Attributes} Attributes */
/** @typedef {import("../core/answers.js").Fault} Fault */
/** @typedef {import("../core/answers.js").Question} Question */
/** @typedef {import("../core/answers.js").Work} Work */
/** @typedef {import("../core/uploads.js").Upload} Upload */
/** @typedef {(answer: any, files: Record<string, string>) => Child[]} Showing */

/** Preact calls this after the view's function has ended, when every fault is known. @param {{ draw: () => Child }} props */
const Later = ({ draw }) => draw();

/** The name by which a request knows an upload. No built-in puzzle or size of a grid can be mistaken for it. @param {Upload} upload */
export const pathOf = ({ name }) => `./${name}`;

/** @param {Upload[]} uploads */
export const filesOf = (uploads) => Object.fromEntries(uploads.map((upload) => [pathOf(upload), upload]));

export class Form {
  /** @type {Map<string, Fault>} */
  #faults = new Map();
  /** The input that each flag and file comes from. @type {Map<string, string>} */
  #sources = new Map();
  #fields;

  /**
   * @param {import("../core/desk.js").Desk} desk
   * @param {Record<string, string[]>} fields For each input, its label, and then the flags and files that it becomes.
   */
  constructor(desk, fields) {
    this.desk = desk;
    this.#fields = fields;
    /** @type {import("./wording.js").Labels} */
    this.labels = new Map();
    for (const [key, [label, ...names]] of Object.entries(fields)) {
      const uploads = Array.isArray(desk.inputs[key]) ? desk.inputs[key].map(pathOf) : [];
      for (const name of [...names, ...uploads]) {
        this.#sources.set(name, key);
        this.labels.set(name, label);
      }
    }
  }

  /** @param {string} key @param {string} message */
  refuse(key, message) {
    this.#faults.set(key, { message });
  }

  /** Whether each of these inputs is empty, or a whole number of at least `least`. @param {number} least @param {string[]} keys */
  areWhole(least, ...keys) {
    const isWrong = (/** @type {string} */ text) =>
      text !== "" && !(/^\d{1,9}$/.test(text) && Number(text) >= least);
    const wrong = keys.filter((key) => isWrong(this.desk.inputs[key].trim()));
    for (const key of wrong) this.refuse(key, `give a whole number of ${least} or more`);
    return wrong.length === 0;
  }

  /** The flag for the input `time`, unless that is no time. */
  effort() {
    const text = this.desk.inputs.time.trim().replace(",", ".");
    if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return [`--time=${text}`];
    this.refuse("time", "give a number of seconds, such as 5");
    return undefined;
  }

  /** A box for text. With `rows` it has several lines. @param {string} key @param {Attributes} attributes */
  box(key, attributes = {}) {
    const { desk } = this;
    const isExample = desk.isExample(key);
    return this.#field(key, attributes.class === "short" ? "" : "wide", (marks) =>
      html(attributes.rows ? "textarea" : "input", {
        spellcheck: false,
        autocapitalize: "none",
        autocomplete: "off",
        value: desk.inputs[key],
        "data-example": isExample || undefined,
        // The first key then replaces the example.
        onFocus: (/** @type {any} */ event) => isExample && event.target.select(),
        onInput: (/** @type {any} */ event) => desk.change({ [key]: event.target.value }, key),
        ...marks,
        ...attributes,
      }),
    );
  }

  /** @param {string} key @param {string} placeholder */
  number(key, placeholder = "") {
    return this.box(key, { class: "short", inputmode: "decimal", placeholder });
  }

  /** @param {string} key @param {Record<string, string> | string[][]} choices @param {(value: string) => unknown} choose */
  choice(key, choices, choose = (value) => this.desk.change({ [key]: value })) {
    const value = this.desk.inputs[key];
    const options = Array.isArray(choices) ? [...choices] : Object.entries(choices);
    // A link may name what the list does not.
    if (!options.some(([known]) => known === value)) options.push([value, value]);
    const onChange = (/** @type {any} */ event) => choose(event.target.value);
    return this.#field(key, "", (marks) =>
      html(
        "select",
        { value, onChange, ...marks },
        ...options.map(([value, name]) => html("option", { value }, name)),
      ),
    );
  }

  /** An input that is `on` or empty. @param {string} key */
  tick(key) {
    const onChange = (/** @type {any} */ event) =>
      this.desk.change({ [key]: event.target.checked ? "on" : "" });
    return this.#field(key, "tick", () =>
      html("input", { type: "checkbox", checked: this.desk.inputs[key] === "on", onChange }),
    );
  }

  /**
   * Chooses files, and names those that are chosen.
   * @param {string} key @param {{ multiple?: boolean, take?: (uploads: Upload[]) => unknown }} options
   */
  upload(key, { multiple = false, take = (uploads) => this.desk.change({ [key]: uploads }) } = {}) {
    const { desk } = this;
    /** @param {any} event */
    const onChange = async ({ target }) => {
      /** @type {File[]} */
      const files = [...target.files];
      // Otherwise the same file could not be chosen again.
      target.value = "";
      const large = files.find((file) => file.size > MOST_BYTES);
      try {
        if (large) throw new Error(`${large.name} is beyond the limit of ${MOST_BYTES >> 20} MiB`);
        if (files.length) take(await Promise.all(files.map(readUpload)));
        desk.show({ refused: undefined });
      } catch (error) {
        desk.show({
          refused: { key, revision: desk.state.revision, message: /** @type {Error} */ (error).message },
        });
      }
    };
    const { refused } = desk.shown;
    if (refused?.key === key && refused.revision === desk.state.revision) this.refuse(key, refused.message);
    /** @type {Upload[]} */
    const uploads = desk.inputs[key];
    const names = uploads
      .map(({ name, bytes }) => `${name} (${grouped(Math.ceil(bytes / 1000))} kB)`)
      .join(", ");
    const remove = button("Remove", () => take([]), { "aria-label": `Remove ${names}` });
    return stack(
      this.#field(key, "wide", (marks) => html("input", { type: "file", multiple, onChange, ...marks })),
      names && html("div", { class: "row loaded" }, html("span", {}, `Loaded: ${names}`), remove),
    );
  }

  /** The place of an answer that follows the inputs by itself. @param {Question | undefined} question @param {Showing} show @param {string} [blamed] The field at fault, unless the error names one. */
  following(question, show, blamed) {
    return stack(question && this.outcome(want(question), show, blamed));
  }

  /**
   * The place of an answer that a person asks for.
   * @param {string} route @param {Question | undefined} question @param {Showing} show
   * @param {{ isAutomatic?: boolean, blamed?: string }} options
   */
  requested(route, question, show, { isAutomatic = false, blamed } = {}) {
    const work = question && (isAutomatic ? want(question) : find(question));
    return stack(work && this.outcome(work, show, blamed), this.#earlier(route, question, Boolean(work)));
  }

  /**
   * @param {Work} work @param {Showing} show @param {string} [blamed]
   * @param {boolean} isOwnField Whether this place is where the input was made, so that an error belongs here.
   * @returns {Child[]}
   */
  outcome(work, show, blamed, isOwnField = false) {
    const { result, fault } = work;
    const notes = (result?.notes ?? []).map((note) => usable(note, this.labels)).filter(Boolean);
    const retry = () => {
      work.run();
      redraw();
    };
    return [
      work.isSlow && busy(work),
      fault &&
        (isOwnField
          ? explained({ ...fault, excerpt: undefined }, this.labels)
          : this.#place(fault, work.canRetry ? undefined : blamed)),
      work.remark && faint(work.remark),
      work.canRetry && row(button("Try again", retry)),
      result && show(result.answer, result.files),
      notes.map((note) => faint("Note: ", worded(note, this.labels))),
    ];
  }

  /** Puts a fault beside its field, and gives what stands in the answer's place. @param {Fault} fault @param {string} [blamed] */
  #place(fault, blamed) {
    const source = [fault.file ?? "", ...flagsIn(fault.message)].find((name) => this.#sources.has(name));
    const key = source === undefined ? blamed : this.#sources.get(source);
    if (!key) return explained(fault, this.labels);
    this.#faults.set(key, fault);
    return faint(sentence(`see the error at “${this.#fields[key][0]}”`));
  }

  /** Leads back to the last question that was asked, if the inputs have changed since. @param {string} route @param {Question | undefined} question @param {boolean} isAnswered */
  #earlier(route, question, isAnswered) {
    const asked = this.desk.state.asked[route];
    const work = asked && (!question || keyOf(question) !== keyOf(asked.question)) && find(asked.question);
    if (!work || !(work.isRunning ? work.isAskedFor : work.result && !isAnswered)) return undefined;
    return html(
      "div",
      { class: "stack old" },
      faint(
        work.isRunning ? "The work on earlier inputs goes on." : "The last answer was for earlier inputs.",
      ),
      work.isSlow && busy(work),
      row(button("Go back to them", () => this.desk.replace(asked.inputs))),
    );
  }

  /** @param {string} key @param {string} kind @param {(marks: Attributes) => Child} control */
  #field(key, kind, control) {
    const draw = () => {
      const fault = this.#faults.get(key);
      const marks = { "aria-invalid": fault && "true", "aria-describedby": fault && `fault-${key}` };
      return html(
        "div",
        { class: `field ${fault ? "wrong" : ""} ${kind}` },
        html("label", {}, html("span", {}, this.#fields[key][0]), control(marks)),
        fault && html("div", { id: `fault-${key}` }, explained(fault, this.labels)),
      );
    };
    return h(Later, { key, draw });
  }
}

/** @param {Work} work */
const busy = (work) =>
  html(
    "div",
    { class: "row busy" },
    html("progress", { "aria-label": "Working" }),
    html("span", { role: "status" }, work.progress || "Working…"),
    button("Stop", () => work.stop()),
  );
