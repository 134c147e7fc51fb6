// What only the static folder promises.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { SITE, call, journeys } from "./harness.js";

const journey = journeys();
const compressedSize = (name) => gzipSync(readFileSync(`${SITE}/${name || "index.html"}`)).length;
const example = (name) => ({ [name]: readFileSync(`examples/${name}`, "utf8") });

/** Each has one right answer, or takes the same path from the same seed. WebAssembly counts in 32 bits, and must agree. */
const REQUESTS = [
  ["twisty/census rings"],
  ["twisty/census 2x2x2 --metric=step"],
  ["twisty/census 3x3x3 --max-depth=5"],
  ["twisty/census megaminx --max-depth=3"],
  ["twisty/info 5x5x5"],
  ["twisty/info megaminx"],
  [
    "twisty/solve 3x3x3 --alg=(R)(U)(R')(U)(R)(U2)(R') --moves=R,U --slack=6",
    {},
    ["status", "count", "length"],
  ],
  ["twisty/solve 3x3x3 --alg=(R)(F2)(D')(L)(B)(U2)(R')(D)(F)(L2)(U)(B') --optimal", {}, ["status", "length"]],
  [
    "twisty/solve rings-numbered --alg=(L2)(R)(L)(R3)(L')(R2)(L3)(R)(L2)(R')(L)(R2) --optimal",
    {},
    ["status", "length"],
  ],
  ["twisty/check rings --alg=L --solution=R"],
  ["twisty/convert skewb --to=tws"],
  ["twisty/draw pyraminx --solution=R"],
  ["twisty/solve rings --alg=Zed"],
  ["codes/solve words crane=bbgbg slate=bbggg --all"],
  ["codes/solve mastermind 1122=1,0 1344=0,1 3526=1,2 1462=0,0"],
  ["codes/strategy mastermind --colours=7", {}, ["status", "total"]],
  ["codes/strategy words --first=slate", {}, ["status", "total"]],
  ["codes/strategy bulls --by=entropy"],
  ["dice/solve dice.txt --faces=3 --explain", example("dice.txt")],
  ["dice/solve words", { words: "abcd efgh ijkl mnop qrst uvwx" }, ["status", "count"]],
  ["regions/count 6x6 --parts=6"],
  ["regions/count 8x8 --parts=2"],
  ["regions/solve lake.txt --parts=34", example("lake.txt")],
  ["regions/solve 12x12 --parts=3 --compact --time=100", {}, ["status", "cut"]],
  ["regions/info coast.geojson --output=map.svg", example("coast.geojson")],
  ["contest/solve ship ship.txt", example("ship.txt")],
  ["contest/generate ship --output=cases"],
];

journey(
  "the answers are the server's",
  "#contest",
  async ({ page, world }) => {
    const served = await world.browser.newPage();
    await served.goto(`${world.urls.server}#contest`);
    for (const [line, files = {}, fields] of REQUESTS) {
      const [route, ...words] = [...line.split(" "), "--seed=1", "--threads=1"];
      const [own, theirs] = await Promise.all([page, served].map((each) => call(each, route, words, files)));
      const chosen = ({ answers: [answer] }) =>
        fields.map((field) => answer[field] ?? assert.fail(`${line}: no ${field}`));
      if (fields) assert.deepEqual(chosen(own), chosen(theirs), line);
      else if (theirs.error) assert.deepEqual(own.error, theirs.error, line);
      else assert.deepEqual(own, theirs, line);
    }
    await served.close();
  },
  ["static"],
);

journey(
  "the first lock takes under 2 MB",
  "#contest",
  async ({ world, url }) => {
    // The copy for offline use is fetched later, and nobody waits for it.
    const page = await world.browser.newPage({ serviceWorkers: "block" });
    const sizes = [];
    page.on("response", (response) =>
      sizes.push(response.url().startsWith(url) ? compressedSize(response.url().slice(url.length)) : 0),
    );
    await page.goto(url);
    await page.getByRole("button", { name: "Solve" }).click();
    await page.getByText("Proved shortest").waitFor();
    await page.close();
    const bytes = sizes.reduce((sum, size) => sum + size);
    assert.ok(compressedSize("engines/twisty.bin") < bytes && bytes < 2_000_000, `${bytes} bytes`);
  },
  ["static"],
);

journey(
  "once it is loaded, every view works offline",
  "",
  async ({ page, press, see, named, world, url }) => {
    await page.evaluate(() => navigator.serviceWorker.ready);
    world.folder.isUp = false;
    try {
      await page.goto(`${url}index.html#codes`);
      await see("common words fit");
      await named("link", "Rings").click();
      await press("Solve");
      await see("Proved shortest");
    } finally {
      world.folder.isUp = true;
    }
  },
  ["static"],
);
