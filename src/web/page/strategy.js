// Works out a whole strategy, and shows it as a tree that opens branch by branch.

import {
  button,
  card,
  chart,
  counted,
  download,
  faint,
  field,
  grouped,
  html,
  row,
  select,
  verdict,
} from "./dom.js";
import { Task } from "./task.js";

const RULES = {
  "": "Fewest guesses in all",
  worst: "Best worst case",
  entropy: "Entropy (quick)",
  knuth: "Knuth's rule (quick)",
};

/** A tree's lines hold no replies, so they are worked out here. @param {string} guess @param {string} secret @param {boolean} byLetter */
function reply(guess, secret, byLetter) {
  const spare = [...secret].filter((symbol, place) => symbol !== guess[place]);
  const marks = [...guess].map((symbol, place) => {
    if (symbol === secret[place]) return "g";
    return spare.includes(symbol) && spare.splice(spare.indexOf(symbol), 1) ? "y" : "b";
  });
  return byLetter
    ? marks.join("")
    : ["g", "y"].map((kind) => marks.filter((mark) => mark === kind).length).join(",");
}

/**
 * @param {string[][]} games The guesses for each secret. They agree up to `depth`, inclusive.
 * @param {number} depth @param {string} heading @param {boolean} byLetter
 * @returns {HTMLElement}
 */
function branch(games, depth, heading, byLetter) {
  const guess = games[0][depth];
  const text = [heading, html("strong", { class: "mono" }, guess)];
  if (games.length === 1 && games[0].length === depth + 1) return html("p", {}, ...text);
  const details = html(
    "details",
    { open: depth === 0 },
    html("summary", {}, ...text, ` (${counted(games.length, "secret")})`),
  );
  const unfold = () => {
    const classes = Map.groupBy(
      games.filter((game) => game.length > depth + 1),
      (game) => reply(guess, game[game.length - 1], byLetter),
    );
    const sorted = [...classes].sort((a, b) => b[1].length - a[1].length);
    details.append(
      ...sorted.map(([answer, members]) => branch(members, depth + 1, `${answer} → `, byLetter)),
    );
  };
  details.addEventListener("toggle", unfold, { once: true });
  return details;
}

/** @param {import("./address.js").Address} address @param {() => string[]} game The arguments that name the game. */
export function strategy(address, game) {
  const task = new Task();
  const build = () =>
    task.run(
      "codes/strategy",
      [...address.flags("by", "first"), "--output=tree.txt", "--chart=guesses.svg", ...game()],
      {},
      (answer, files) => {
        if (!files["tree.txt"]) return [verdict(answer.status, answer.reason)];
        const games = files["tree.txt"]
          .trim()
          .split("\n")
          .map((line) => line.split(","));
        const average = (answer.total / games.length).toFixed(4);
        return [
          verdict(
            answer.status,
            `${grouped(answer.total)} guesses for ${counted(games.length, "secret")}: ${average} on average, and at most ${answer.worst}`,
          ),
          answer.reason && faint(`It is not proved best: ${answer.reason}.`),
          chart(["Guesses", "Secrets"], 1, answer.distribution),
          html("div", { class: "scroll" }, branch(games, 0, "Open with ", address.get("game") === "words")),
          row(download("tree.txt", files["tree.txt"]), download("guesses.svg", files["guesses.svg"])),
        ];
      },
    );
  const rule = field(
    "Aim",
    select(RULES, address.get("by"), (by) => address.set({ by })),
  );
  const controls = row(
    rule,
    address.box("first", "Opener", { class: "short", placeholder: "any" }).label,
    button("Build the tree", build),
  );
  const advice = faint("For Wordle, give an opener or a quick aim: a proof over all openers takes hours.");
  return { element: card("A whole strategy", controls, advice, task.element), reset: () => task.clear() };
}
