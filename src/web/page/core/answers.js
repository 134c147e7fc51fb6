// Every answer is filed under its question. A view can only look up the question that its inputs make now, so no
// answer can outlive its inputs, and going back to earlier inputs brings their answer back.

import { ADVICE, call } from "../transport.js";
import { redraw } from "./redraw.js";
import { keep, newestKeys, recall } from "./storage.js";
import { contentOf } from "./uploads.js";

/**
 * @typedef {object} Question
 * @property {string} route Such as `twisty/solve`.
 * @property {string[]} words The command's arguments.
 * @property {Record<string, string | import("./uploads.js").Upload>} [files]
 * @property {string[]} [effort] Flags that say only how hard to try. With others it is the same question.
 * @property {boolean} [isQuick] Whether asking again is as good as keeping the answer.
 */
/** @typedef {{ message: string, help?: string, file?: string, line?: number, excerpt?: string, span?: number[] }} Fault */
/** @typedef {{ answers?: any[], notes?: string[], files?: Record<string, string>, error?: Fault, exit?: number }} Ending */
/** @typedef {{ arguments: string[], files: Record<string, string | { base64: string }> }} Request */
/** @typedef {{ signal: AbortSignal, onProgress: (line: string) => void, onStoppable: (stop: () => unknown) => void }} Watching */
/** @typedef {(route: string, request: Request, watching: Watching) => Promise<Ending>} Transport */
/** @typedef {{ answer: any, notes: string[], files: Record<string, string> }} Result */

const MOST_KEPT = 200;
const MOST_IN_MEMORY = 100;
/** Quicker work shows no flicker. */
const PATIENCE_MS = 200;
/** The exit code for input that the command line would refuse too. */
const BAD_INPUT = 2;

/** @type {Map<string, Work>} */
const works = new Map();
const keptKeys = new Set(await newestKeys("answers", MOST_KEPT));

/** @param {Question} question */
export const keyOf = ({ route, words, files }) => JSON.stringify([route, words, files]);

/** Of two answers to one question, the better is the lower on the first of these that differs. @param {any} answer */
function flaws({
  status,
  rule,
  length,
  cut_weight,
  cut,
  worst,
  weighted_total,
  total,
  counts,
  lower_bound = 0,
}) {
  const doubt = { found: 1, unknown: 2 }[/** @type {string} */ (status)] ?? 0;
  const cost = length ?? cut_weight ?? cut ?? (rule === "worst" ? worst : (weighted_total ?? total));
  return [doubt, cost ?? -(counts?.length ?? 0), -lower_bound];
}

/** @param {any} answer @param {any} rival */
function isBetter(answer, rival) {
  const theirs = flaws(rival);
  const differences = flaws(answer).map((flaw, at) => flaw - theirs[at]);
  return (differences.find(Boolean) ?? 0) < 0;
}

/** All that is known about one question. */
export class Work {
  /** The best answer so far. @type {Result | undefined} */
  result;
  /** @type {Fault | undefined} */
  fault;
  /** Whether the same question might fare better another time. */
  canRetry = false;
  /** How the last try ended, if it changed nothing. */
  remark = "";
  isRunning = false;
  isSlow = false;
  progress = "";
  /** Whether it goes on when no view shows it. */
  isAskedFor = false;
  /** Whether the last drawing of the page showed it. */
  isShown = true;
  /** @type {Promise<void>} */
  ended = Promise.resolve();
  #aborter = new AbortController();
  /** @type {(() => unknown) | undefined} */
  #stop;

  /** @param {Question} question */
  constructor(question) {
    this.question = question;
    this.key = keyOf(question);
  }

  /** Takes the answer from storage, or asks again if it is gone. */
  load() {
    this.#during(async (signal) => {
      this.result = await recall("answers", this.key);
      if (!this.result) await this.#ask(signal);
    });
  }

  run() {
    this.#during((signal) => this.#ask(signal));
  }

  /** Ends the work with the best answer that it has. */
  async stop() {
    if (!this.#stop) return this.abandon();
    this.progress = "Stopping…";
    redraw();
    await Promise.resolve(this.#stop()).catch(() => this.abandon());
  }

  abandon() {
    this.#aborter.abort();
  }

  /** @param {(signal: AbortSignal) => Promise<void>} task */
  #during(task) {
    this.#aborter = new AbortController();
    this.#stop = undefined;
    Object.assign(this, { isRunning: true, fault: undefined, canRetry: false, remark: "", progress: "" });
    const timer = setTimeout(() => {
      this.isSlow = true;
      redraw();
    }, PATIENCE_MS);
    this.ended = task(this.#aborter.signal).finally(() => {
      clearTimeout(timer);
      this.isRunning = this.isSlow = false;
      redraw();
    });
  }

  /** @param {AbortSignal} signal */
  async #ask(signal) {
    const { route, words, effort = [], files = {} } = this.question;
    /** @type {Request} */
    const request = { arguments: [...effort, ...words], files: {} };
    for (const [name, file] of Object.entries(files)) {
      const base64 = typeof file === "string" ? "" : await contentOf(file);
      if (base64 === undefined) {
        this.fault = { message: "the browser no longer has this file, so choose it again", file: name };
        return;
      }
      request.files[name] = typeof file === "string" ? file : { base64 };
    }
    /** @param {string} line */
    const onProgress = (line) => {
      this.progress = line;
      redraw();
    };
    try {
      this.#take(
        await call(route, request, { signal, onProgress, onStoppable: (stop) => (this.#stop = stop) }),
      );
    } catch (error) {
      if (signal.aborted) this.#take({});
      else this.#take({ error: { message: `the solver did not answer (${error})`, help: ADVICE } });
    }
  }

  /** @param {Ending} ending */
  #take({ answers: [answer] = [], notes = [], files = {}, error, exit }) {
    if (error) {
      this.fault = error;
      this.canRetry = exit !== BAD_INPUT;
    } else if (!answer) {
      this.remark = "It was stopped before it had an answer.";
      this.canRetry = true;
    } else if (this.result && !isBetter(answer, this.result.answer)) {
      this.remark = "Another try found nothing better, so this answer stays.";
    } else {
      this.result = { answer, notes, files };
      if (this.question.isQuick) return;
      keep("answers", this.key, this.result);
      keptKeys.add(this.key);
    }
  }
}

/** @param {Question} question */
function add(question) {
  const work = new Work(question);
  works.set(work.key, work);
  return work;
}

/** The work on this question, if it was ever asked. @param {Question} question */
export function find(question) {
  const key = keyOf(question);
  let work = works.get(key);
  if (!work && keptKeys.has(key)) {
    work = add(question);
    work.load();
  }
  if (work) work.isShown = true;
  return work;
}

/** The work on this question, which begins now if need be, and ends when no view wants it. @param {Question} question */
export function want(question) {
  const known = find(question);
  if (known) return known;
  const work = add(question);
  work.run();
  return work;
}

/** Works on a question that a person asked, unless its answer is proved already. @param {Question} question */
export function ask(question) {
  const work = find(question) ?? add(question);
  work.isAskedFor = true;
  if (!work.isRunning && !["exact", "impossible"].includes(work.result?.answer.status)) {
    work.question = question;
    work.run();
  }
  redraw();
  return work;
}

/** Follows each drawing of the page: it ends the work that nobody waits for, and frees the oldest. */
export function sweep() {
  for (const work of works.values()) {
    const isUnwanted = work.isRunning ? !work.isAskedFor : works.size > MOST_IN_MEMORY;
    if (!work.isShown && isUnwanted) {
      work.abandon();
      works.delete(work.key);
    }
    work.isShown = false;
  }
}
