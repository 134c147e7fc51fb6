// The view for Wordle, Mastermind, and Bulls and Cows.

import { Address } from "./address.js";
import {
  button,
  card,
  counted,
  faint,
  field,
  fill,
  grouped,
  html,
  row,
  select,
  stack,
  table,
  verdict,
} from "./dom.js";
import { strategy } from "./strategy.js";
import { Task } from "./task.js";

const GAMES = { words: "Wordle", mastermind: "Mastermind", bulls: "Bulls and Cows" };
/** @type {Record<string, Record<string, string>>} */
const EXAMPLES = {
  words: { clues: "crane=bybbg", pegs: "", colours: "" },
  mastermind: { clues: "1122=1,0", pegs: "4", colours: "6" },
  bulls: { clues: "0123=1,1", pegs: "4", colours: "10" },
};
/** A letter's reply: its sign, its meaning, and the reply after a click. @type {Record<string, string[]>} */
const MARKS = { b: ["✕", "absent", "y"], y: ["↔", "elsewhere", "g"], g: ["✓", "right", "b"] };

class View {
  address = new Address("codes", { game: "words", ...EXAMPLES.words });
  advice = new Task();
  settings = row();
  board = stack();
  help = faint();
  keys = html("div", { class: "row keys" });
  /** @type {HTMLInputElement} */
  guess = html("input", {
    class: "mono",
    spellcheck: "false",
    autocapitalize: "none",
    keydown: (event) => event.key === "Enter" && this.add(this.guess.value),
  });
  tree = strategy(this.address, () => this.game());

  get isWords() {
    return this.address.get("game") === "words";
  }

  /** Each guess and its reply. */
  get clues() {
    return this.address
      .get("clues")
      .split(" ")
      .filter(Boolean)
      .map((clue) => [...clue.split("="), ""].slice(0, 2));
  }

  /** The arguments that name the game. Further ones may follow. */
  game() {
    const hard = this.address.get("hard") ? ["--hard"] : [];
    return [...(this.isWords ? hard : this.address.flags("pegs", "colours")), "--", this.address.get("game")];
  }

  /** @param {string[][]} clues */
  setClues(clues) {
    this.address.set({ clues: clues.map((clue) => clue.join("=")).join(" ") });
    const focused = [...this.board.querySelectorAll("button")].findIndex(
      (control) => control === document.activeElement,
    );
    fill(this.board, ...clues.map(([guess, reply], at) => this.clueRow(guess, reply, at)));
    this.board.querySelectorAll("button")[focused]?.focus();
    const words = [...this.game(), ...clues.map((clue) => clue.join("="))];
    this.advice.run("codes/solve", words, {}, (answer) =>
      answer.status === "impossible" ? this.conflict(answer) : this.candidates(answer),
    );
  }

  /** @param {string} text */
  add(text) {
    const guess = text.replace(/[\s=]/g, "").toLowerCase();
    this.guess.value = "";
    if (guess) this.setClues([...this.clues, [guess, this.isWords ? "b".repeat([...guess].length) : "0,0"]]);
  }

  /** @param {number} at @param {string} reply */
  reply(at, reply) {
    this.setClues(this.clues.with(at, [this.clues[at][0], reply]));
  }

  /** @param {string} guess @param {string} reply @param {number} at */
  clueRow(guess, reply, at) {
    const tiles = [...guess].map((symbol, place) => {
      if (!this.isWords) return html("span", { class: "tile" }, symbol);
      const [sign, meaning, next] = MARKS[reply[place]] ?? MARKS.b;
      const click = () => this.reply(at, [...reply.padEnd(place + 1, "b")].with(place, next).join(""));
      return html(
        "button",
        { class: `tile ${reply[place]}`, click, "aria-label": `Clue ${at + 1}, ${symbol}: ${meaning}` },
        symbol,
        html("small", {}, sign),
      );
    });
    const counts = reply.split(",").map(Number);
    const counters = (this.isWords ? [] : ["● right place", "○ wrong place"]).map((name, kind) =>
      button(
        `${name[0]} ${counts[kind]}`,
        () => {
          const changed = counts.with(kind, (counts[kind] + 1) % (guess.length + 1));
          this.reply(
            at,
            changed.with(1 - kind, Math.min(counts[1 - kind], guess.length - changed[kind])).join(","),
          );
        },
        { "aria-label": `Clue ${at + 1}, ${name.slice(2)}: ${counts[kind]}` },
      ),
    );
    const remove = button("−", () => this.setClues(this.clues.toSpliced(at, 1)), {
      "aria-label": `Remove clue ${at + 1}`,
      title: "Remove",
    });
    return html("div", { class: "row clue" }, `${at + 1}.`, ...tiles, ...counters, remove);
  }

  /** @param {{ status: string, count: string, candidates: string[], next: string, expected?: number, worst?: number, unlisted?: string[], basis?: string, classes: { reply: string, size: number, unlisted_size?: number }[] }} answer */
  candidates({ status, count, candidates, unlisted = [], basis, next, expected, worst, classes }) {
    if (Number(count) + unlisted.length === 1) {
      return [verdict("exact", `only ${next} fits${basis ? ", of the words that deosil knows" : ""}`)];
    }
    const more = Number(count) - candidates.length;
    return [
      verdict(
        status,
        `guess ${next}${status === "exact" ? ": no guess is better" : ", which is good but not proved best"}`,
      ),
      basis && faint(`This assumes that ${basis}.`),
      row(button(`Use ${next}`, () => this.add(next), { class: "primary" })),
      expected !== undefined &&
        faint(
          `Counting this one, the guesses to go are ${expected.toFixed(3)} on average, and at most ${worst}.`,
        ),
      html(
        "p",
        {},
        html("strong", {}, `${counted(count, "candidate")} fit: `),
        candidates.join(" "),
        more > 0 && ` and ${grouped(more)} more`,
      ),
      unlisted.length > 0 &&
        faint(
          `${counted(unlisted.length, "rarer word")}, the likeliest first: ${unlisted.slice(0, 20).join(" ")}`,
        ),
      html(
        "details",
        {},
        html("summary", {}, "What each reply would leave"),
        table(
          ["Reply", "Left"],
          classes.map(({ reply, size, unlisted_size = 0 }) => [reply, size + unlisted_size]),
        ),
      ),
    ];
  }

  /** @param {{ reason: string, suspects: number[], repairs: { clue: number, reply: string, count: string }[] }} answer */
  conflict({ reason, suspects, repairs }) {
    const fixes = suspects.map((clue) => {
      this.board.children[clue - 1].classList.add("suspect");
      const own = repairs.filter((repair) => repair.clue === clue).slice(0, 4);
      const offers = own.map(({ reply, count }) =>
        button(`${reply} (${count} left)`, () => this.reply(clue - 1, reply), { class: "mono" }),
      );
      return stack(
        html("p", {}, `Clue ${clue}, ${this.clues[clue - 1].join("=")}, may be wrong. It could be:`),
        row(...offers),
      );
    });
    return [
      verdict("impossible", reason),
      ...(fixes.length ? fixes : [faint("No single change of a reply repairs that.")]),
    ];
  }

  /** @param {Record<string, string>} changes */
  choose(changes) {
    const { address } = this;
    address.set(changes);
    this.tree.reset();
    const size = (/** @type {string} */ key, /** @type {string} */ name) =>
      address.box(key, name, { type: "number", min: 1, change: () => this.restart() }).label;
    const mode = select(
      { "": "Normal", on: "Hard" },
      address.get("hard"),
      (hard) => (address.set({ hard }), this.tree.reset(), this.setClues(this.clues)),
    );
    fill(
      this.settings,
      ...(this.isWords ? [field("Mode", mode)] : [size("pegs", "Pegs"), size("colours", "Colours")]),
    );
    this.offerKeys();
    this.setClues(this.clues);
  }

  restart() {
    this.tree.reset();
    this.offerKeys();
    this.setClues([]);
  }

  offerKeys() {
    const letters = "abcdefghijklmnopqrstuvwxyz";
    const symbols = this.isWords
      ? letters
      : `0123456789${letters}`
          .slice(this.address.get("game") === "bulls" ? 0 : 1)
          .slice(0, Number(this.address.get("colours")));
    const keys = [...symbols].map((symbol) =>
      button(symbol, () => (this.guess.value += symbol), { tabindex: -1 }),
    );
    const help = this.isWords
      ? "Click a letter to change its reply: ✕ absent, ↔ elsewhere, ✓ right."
      : "Click ● for pegs in the right place, and ○ for those in the wrong one.";
    fill(
      this.keys,
      ...keys,
      button("⌫", () => (this.guess.value = this.guess.value.slice(0, -1)), {
        tabindex: -1,
        "aria-label": "Delete",
      }),
    );
    fill(this.help, help);
  }

  build() {
    this.choose({});
    const game = select(GAMES, this.address.get("game"), (game) => this.choose({ game, ...EXAMPLES[game] }));
    const entry = row(
      field("Next guess", this.guess, true),
      button("Add", () => this.add(this.guess.value)),
      button("New game", () => this.setClues([])),
    );
    return [
      card("Board", row(field("Game", game), this.settings), this.board, this.help, entry, this.keys),
      stack(card("What is left", this.advice.element), this.tree.element),
    ];
  }
}

export const codes = () => new View().build();
