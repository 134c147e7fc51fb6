// One journey through each view, in a real browser. DEOSIL names the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const BINARY = process.env.DEOSIL ?? "target/debug/deosil";
const GOAL = "red red red blue blue blue green green green yellow yellow yellow purple purple";
let server, url, browser;

before(async () => {
  server = spawn(BINARY, ["web", "--port", "0", "--no-open", "--json"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  url = JSON.parse((await once(server.stdout, "data"))[0]).url;
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  await browser?.close();
  server?.kill();
});

const ask = (...words) => JSON.parse(execFileSync(BINARY, [...words, "--json"]));

/** Runs a journey at phone width, and fails on any script error, foreign request or sideways scrolling. */
function journey(name, hash, steps) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 375, height: 900 } });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on(
      "request",
      (request) => request.url().replace("blob:", "").startsWith(url) || faults.push(request.url()),
    );
    await page.goto(url + hash);
    await steps({
      page,
      press: (name) => page.getByRole("button", { name, exact: true }).click(),
      see: (text) => page.getByText(text).first().waitFor(),
      box: (name) => page.getByRole("textbox", { name, exact: true }),
      choose: (name, label) => page.getByRole("combobox", { name }).selectOption({ label }),
      send: (name, text) =>
        page
          .locator("input[type=file]")
          .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) }),
      stateIs: (state) =>
        page.waitForFunction((state) => document.querySelector("input.mono").value === state, state),
    });
    if (!page.isClosed())
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    assert.deepEqual(faults, []);
    await page.close();
  });
}

journey("the lock is solved, turned, dragged and painted", "", async ({ page, press, see, stateIs }) => {
  const after = (moves) => ask("twisty", "apply", "rings", moves).state;
  await stateIs(after("L' R L R' L"));
  await press("Solve");
  await see("5 turns, and no solution is shorter");
  await press("Next ›");
  await page.reload();
  await see("Move 1 of 5");
  await press("End");
  await stateIs(GOAL);
  await see("✓ Solved");

  await page.keyboard.press("l");
  await page.keyboard.press("Shift+R");
  await press("L");
  await stateIs(after("L R' L"));
  await press("Reset");
  await stateIs(GOAL);
  const slot = (number) => page.locator(`[aria-label^="Slot ${number}:"]`);
  await slot(1).hover();
  await page.mouse.down();
  await slot(2)
    .boundingBox()
    .then(({ x, y, width }) => page.mouse.move(x + width / 2, y + width / 2, { steps: 5 }));
  await page.mouse.up();
  await stateIs(after("L"));
  await press("Hint");
  await press("Make L'");
  await stateIs(GOAL);

  await press("Paint");
  await press("blue");
  await slot(1).click();
  await press("Solve");
  await see("the goal has 3 pieces labelled `red`");
  await press("red");
  await slot(4).press("Enter");
  await press("Solve");
  await see("and no solution is shorter");

  await page.getByLabel("Greatest distance").fill("3");
  await press("Count positions");
  await see("lie within 3 turns");
  assert.equal(await page.locator(".bar").count(), 4);
});

journey(
  "a cube is a net, and a file's labels stay text",
  "#rings",
  async ({ page, press, see, choose, send }) => {
    await choose("Which puzzle", "2x2x2 cube");
    await page.locator(".board.net").waitFor();
    assert.equal(await page.locator(".board rect").count(), 24);
    await choose("Which puzzle", "Your own file");
    await send("mine.toml", 'goal = "<b>x</b> y z"\n[moves]\nA = "(1 2 3)"\n');
    await see("<b>x</b>");
    await press("A");
    await press("Solve");
    await see("1 turn, and no");
    assert.equal(await page.locator("main b").count(), 0);
    await send("bad.toml", '[moves]\nA = "(1 2 2)"\n');
    await see("bad.toml, line 2");
  },
);

journey(
  "long work shows progress, and stops with its best",
  "#rings?puzzle=4x4x4&time=100",
  async ({ page, press, see }) => {
    await press("Scramble");
    await page.waitForURL(/state=/);
    await press("Solve");
    await see("best so far");
    await press("Stop");
    await see("not proved shortest");
    await see("Phase 1");
    await press("Solve");
    await see("best so far");
    await page.close();
    // Every job so far has ended, the abandoned one too.
    const stop = (job) =>
      fetch(`${url}api/stop/${job}`, { method: "POST" }).then((response) => response.status);
    await new Promise((resolve) => setTimeout(resolve, 1000));
    assert.deepEqual(
      [...new Set(await Promise.all(Array.from({ length: 200 }, (_, job) => stop(job))))],
      [404],
    );
  },
);

journey(
  "a wrong clue is found and repaired, and a tree is browsed",
  "#codes",
  async ({ page, press, see, choose }) => {
    await see(`${ask("codes", "solve", "words", "crane=bybbg").count} candidates fit`);
    await press("Clue 1, c: absent");
    await page.waitForURL(/crane%3Dyybbg/);
    await choose("Game", "Mastermind");
    await see("256 candidates fit");
    for (const key of "1122") await press(key);
    await press("Add");
    await see("Clue 2, 1122=0,0, may be wrong");
    await press("Clue 2, right place: 0");
    await see("256 candidates fit");
    await press("Build the tree");
    await see("5,625 guesses for 1,296 secrets");
    await page.getByText("0,0 →").first().click();
    await page.locator("details details details").first().waitFor();
  },
);

journey("dice are explained, set and printed", "#dice", async ({ page, press, see, box }) => {
  await see("Step 1 of");
  await press("Next ›");
  assert.equal(await page.locator(".steps li").count(), 2);
  await box("Words").fill("ab bc ca");
  await press("Solve");
  await see("✕ Impossible");
  await press("Generate");
  await see("has exactly one solution");
  const words = await page.locator(".sheet .mono").textContent();
  await page.reload();
  await see(words);
  await page.emulateMedia({ media: "print" });
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  assert.equal(await page.locator(".answer .die:visible").count(), 4);
  assert.equal(await page.locator("nav:visible, button:visible").count(), 0);
  await page.emulateMedia({ media: "screen" });
  await press("Explain it");
  await see("Exactly 1 solution");
});

journey("a map is drawn, uploaded and divided", "#regions", async ({ page, press, see, send }) => {
  await see("3 connected parts");
  await press("Land at 1,0");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Space");
  await press("Divide");
  await see("the sizes add up to 68, but the map has 70 cells");
  await send("strait.txt", "###.###\n");
  await page.getByLabel("Sizes, or").fill("2,4");
  await press("Divide");
  await see("islands have sizes 3 and 3");
  await page.getByLabel("Sizes, or").fill("2");
  await press("Divide");
  await see("2 connected parts");
  await page.waitForFunction(() => document.querySelector(".picture").naturalWidth > 0);
});

journey("a contest problem is solved and judged", "#contest", async ({ page, press, see, box, choose }) => {
  await see("aabbc");
  await box("Your output").fill("YES\naabbc\naabcb\n...bc\n");
  await press("Judge");
  await see("✕ Wrong");
  for (const [problem, output] of [
    ["Sinking Ship", "Whiskers"],
    ["Colour Is The Key", "Simulation 1"],
    ["Bulls and Cows", /^0132/],
    ["Settlers' Training", /^\d\s*$/],
  ]) {
    await choose("Which problem", problem);
    await page.locator("pre", { hasText: output }).waitFor();
  }
  await page
    .locator("textarea")
    .last()
    .fill(await page.locator("pre").textContent());
  await press("Judge");
  await see("✓ Accepted");
});
