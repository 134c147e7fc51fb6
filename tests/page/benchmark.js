// Times the static page's engine beside one native thread. Give DEOSIL a release build.

import { ask, call, start } from "./harness.js";

const RUNS = 7;
const scrambled = (puzzle, seed) => `--state=${ask("twisty", "scramble", puzzle, `--seed=${seed}`).state}`;
const CLUES = [
  "crane=bybbg",
  "slate=bbybb",
  "roate=ybbbb",
  "audio=ybbbb",
  "house=bbbyy",
  "crane=bbybb",
  "stare=bbbby",
];
const WORK = {
  "A lock": (run) => ["twisty/solve", "rings", scrambled("rings", run)],
  "A cube within 22 turns": (run) => ["twisty/solve", "3x3x3", scrambled("3x3x3", run), "--enough=22"],
  "A Wordle hint": (run) => ["codes/solve", "words", CLUES[run], "--max-guesses=6"],
  "A Wordle hint, proved": (run) => ["codes/solve", "words", CLUES[run], "--max-guesses=6", "--time=20s"],
};

async function milliseconds(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

const world = await start();
const rows = {};
for (const [name, request] of Object.entries(WORK)) {
  // A new browser context has compiled nothing yet, as at a first visit.
  const page = await world.browser.newPage();
  await page.goto(`${world.urls.static}#contest`);
  await page.getByText("aabbc").waitFor();
  await page.evaluate(() => navigator.serviceWorker.ready);
  const times = { native: [], browser: [] };
  for (let run = 0; run < RUNS; run += 1) {
    const [route, ...words] = request(run);
    times.native.push(
      await milliseconds(() => ask(...route.split("/"), ...words, "--threads=1", "--cache-size=0")),
    );
    times.browser.push(await milliseconds(() => call(page, route, words)));
  }
  const [native, browser] = [times.native, times.browser].map(median);
  rows[name] = {
    "native, ms": Math.round(native),
    "browser, ms": Math.round(browser),
    ratio: Number((browser / native).toFixed(2)),
    "first native": Math.round(times.native[0]),
    "first in the browser": Math.round(times.browser[0]),
  };
  await page.close();
}
console.table(rows);
await world.stop();
