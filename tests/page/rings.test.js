import assert from "node:assert/strict";
import { ask, journeys } from "./harness.js";

const journey = journeys();
const SCRAMBLE = "Scramble, or moves";
const STATE = "Starting from this state";
const CUBE_COLOURS = { U: "white", R: "red", F: "green", D: "yellow", L: "orange", B: "blue" };

journey("the lock is solved, turned, dragged and painted", "", async ({ page, press, see, holds, box }) => {
  await see("Example");
  await press("Solve");
  await see("5 turns, and no solution is shorter");
  await press("End");
  await see("✓ Solved");

  await press("Reset");
  await page.keyboard.press("l");
  await page.keyboard.press("Shift+R");
  await press("L");
  await holds(SCRAMBLE, "L R' L");
  await press("Reset");
  await see("✓ Solved");
  const slot = (number) => page.locator(`[aria-label^="Slot ${number}:"]`);
  await slot(1).hover();
  await page.mouse.down();
  const { x, y, width } = await slot(2).boundingBox();
  await page.mouse.move(x + width / 2, y + width / 2, { steps: 5 });
  await page.mouse.up();
  await holds(SCRAMBLE, "L");
  await press("Hint");
  await press("Make L'");
  await see("✓ Solved");

  await press("Paint");
  await press("blue: 3 of 3");
  await slot(1).click();
  await press("red: 2 of 3");
  await press("Solve");
  await see("the goal has 3 pieces labelled red");
  await press("Paint");
  await slot(4).press("Enter");
  await press("Solve");
  await see("and no solution is shorter");

  await box("Greatest distance").fill("3");
  await press("Count positions");
  await see("lie within 3 turns");
  await page.reload();
  await see("lie within 3 turns");
  assert.equal(await page.locator(".bar").count(), 4);
});

journey(
  "a misspelt state stays, with its error beside it",
  "",
  async ({ press, see, miss, box, holds, faultAt }) => {
    await press("Solve");
    await see("Proved shortest");
    await box(STATE).fill("red rde");
    await press("Solve");
    assert.match(await faultAt(STATE), /14/);
    await holds(STATE, "red rde");
    await holds(SCRAMBLE, "");
    await miss("Proved shortest");
    await press("Go back to them");
    await see("Proved shortest");
  },
);

journey(
  "a solution survives a reload, a tab, a stray key and Back",
  "",
  async ({ page, press, see, miss, named, holds }) => {
    await press("Solve");
    await press("Next ›");
    await page.reload();
    await see("Proved shortest");
    await see("Move 1 of 5");
    await named("link", "Rings").click();
    await named("link", "Dice").click();
    await named("link", "Rings").click();
    await see("Move 1 of 5");
    await page.keyboard.press("l");
    await miss("Proved shortest");
    await press("Undo");
    await see("Move 1 of 5");
    await press("Redo");
    await miss("Proved shortest");
    await named("button", "R").dblclick();
    await holds(SCRAMBLE, "L' R L R' L L' L R");
    await page.goBack();
    await holds(SCRAMBLE, "L' R L R' L L' L");
  },
);

journey(
  "hints follow one solution, and go when the board moves",
  "#rings?puzzle=3x3x3&time=1",
  async ({ page, press, see, miss }) => {
    await press("Scramble");
    await miss("✓ Solved");
    await page.waitForFunction(() => document.querySelectorAll("textarea")[1].value);
    await press("Hint");
    const length = Number(
      (await page.getByText("It begins a solution of").textContent()).match(/of (\d+) turns/)[1],
    );
    for (const made of [1, 2, 3]) {
      await page.getByRole("button", { name: "Make" }).click();
      await see(`a solution of ${length - made} turns`);
    }
    await page.keyboard.press("ArrowRight");
    await miss("It begins a solution");
  },
);

journey(
  "long work goes on, stops with its best, and keeps that",
  "#rings?puzzle=4x4x4&time=100",
  async ({ page, press, see, miss, box }) => {
    await press("Scramble");
    await page.waitForFunction(() => document.querySelectorAll("textarea")[1].value);
    await press("Solve");
    await see("best so far");
    await page.keyboard.press("u");
    await see("The work on earlier inputs goes on");
    await press("Go back to them");
    await press("Stop");
    await see("not proved shortest");
    const length = async () =>
      Number((await page.getByText("not proved shortest").textContent()).match(/(\d+) turns/)[1]);
    const first = await length();
    await box("Seconds").fill("0.3");
    await press("Solve");
    await page.getByRole("progressbar").waitFor();
    await miss("Stop");
    assert.ok((await length()) <= first);

    await press("End");
    await see("✓ Solved");
    const isInList = await page.locator(".moves").evaluate((list) => {
      const [all, current] = [list, list.querySelector("[aria-current]")].map((element) =>
        element.getBoundingClientRect(),
      );
      return current.top >= all.top && current.bottom <= all.bottom;
    });
    assert.ok(isInList);
  },
);

journey(
  "closing the tab ends the work",
  "#rings?puzzle=4x4x4&time=100",
  async ({ page, press, see, url }) => {
    await press("Scramble");
    await page.waitForFunction(() => document.querySelectorAll("textarea")[1].value);
    await press("Solve");
    await see("best so far");
    await page.close();
    await new Promise((resolve) => setTimeout(resolve, 1000));
    for (let job = 0; job < 500; job += 1)
      assert.equal((await fetch(`${url}api/stop/${job}`, { method: "POST" })).status, 404);
  },
  ["server"],
);

journey(
  "a real cube is painted and followed on a phone",
  "#rings?puzzle=3x3x3",
  async ({ page, press, see, named }) => {
    const { stickers } = ask("twisty", "apply", "3x3x3", "x y R U F' D2");
    const sticker = (at) => page.locator(`[aria-label^="Sticker ${at + 1}:"]`);
    await press("Paint");
    await press("Clear");
    await see("still 54 stickers to paint");
    for (const [face, colour] of Object.entries(CUBE_COLOURS)) {
      await press(`${colour}: 0 of 9`);
      for (const [at, own] of [...stickers].entries()) if (own === face) await sticker(at).click();
    }
    await sticker(stickers.indexOf("U")).click();
    await see("do not add up yet: 8 white, 10 blue");
    await press("white: 8 of 9");
    await sticker(stickers.indexOf("B")).click();
    await page.getByRole("alert").waitFor();
    await press("Undo");
    await press("Undo");
    await page.reload();
    await press("Solve");
    await see("4 turns, and no solution is shorter");
    await see("Next is D2");
    const [board, next] = await Promise.all(
      [page.locator(".board"), named("button", "Next ›")].map((part) => part.boundingBox()),
    );
    assert.ok(next.y + next.height - board.y < page.viewportSize().height);
    await press("End");
    await see("✓ Solved");
  },
);

journey("the other nets are painted too", "#rings", async ({ page, press, see, choose }) => {
  for (const [label, name, moves] of [
    ["Pyraminx", "pyraminx", "R U"],
    ["Skewb", "skewb", "R U"],
    ["Megaminx", "megaminx", "R U"],
  ]) {
    const { looks, frames } = ask("twisty", "draw", name, "--solution", moves).figure;
    await choose("Which puzzle", label);
    await page.waitForFunction(
      (count) => document.querySelectorAll(".board polygon").length === count,
      frames[0].looks.length,
    );
    await press("Paint");
    for (const [mark, look] of frames[2].looks.entries()) {
      if (look === frames[0].looks[mark]) continue;
      await page.getByRole("button", { name: new RegExp(`^${looks[look].colour_name}: `) }).press("Enter");
      await page.locator(`[aria-label^="Sticker ${mark + 1}:"]`).press("Enter");
    }
    await press("Solve");
    await see("2 turns, and no solution is shorter");
  }
});

journey(
  "a scramble is pasted, a step chosen, and a link made",
  "#rings?puzzle=3x3x3&alg=R+U",
  async ({ page, press, see, box, holds, choose, world }) => {
    await holds(SCRAMBLE, "R U");
    const scramble = "R F2 D' L B U2";
    await box(SCRAMBLE).fill(scramble);
    await choose("Solve for", "Cross");
    await choose("On side", "The best");
    await press("Solve");
    const { length } = ask("twisty", "solve", "3x3x3", "--alg", scramble, "--goal", "cross:any");
    await see(`${length} turns for the step “Cross”`);
    assert.doesNotMatch(page.url(), /\?/);
    await press("Link");
    const other = await world.browser.newPage();
    await other.goto(await box(/link to your inputs/).inputValue());
    await other.getByText(`Move 0 of ${length}`).waitFor();
    await other.close();
  },
);

journey(
  "an old link opens, and names its puzzle",
  "#rings?puzzle=6x6x6&alg=R+U&solution=U'+R'&step=1",
  async ({ page, see }) => {
    await see("Move 1 of 2");
    assert.equal(await page.locator("select option:checked").first().textContent(), "6x6x6");
  },
);

journey(
  "a file's labels stay text, and its error is placed",
  "#rings",
  async ({ page, press, see, choose, send, faultAt }) => {
    const field = "A TOML, .tws, .def or KPuzzle file";
    await choose("Which puzzle", "Your own file");
    await send(field, { "mine.toml": 'goal = "<b>x</b> y z"\n[moves]\nA = "(1 2 3)"\n' });
    await see("Loaded: mine.toml");
    await see("<b>x</b>");
    await press("A");
    await press("Solve");
    await see("1 turn, and no");
    assert.equal(await page.locator("main b").count(), 0);
    await send(field, { "mine.toml": '[moves]\nA = "(1 2 2)"\n' });
    assert.match(await faultAt(field), /Line 2/);
    await choose("Which puzzle", "The lock");
    await see("Example");
  },
);

journey("Back undoes one change, also after Undo", "", async ({ page, press, holds }) => {
  await press("Reset");
  for (const move of ["L", "R", "L'"]) await press(move);
  await holds(SCRAMBLE, "L R L'");
  await press("Undo");
  await holds(SCRAMBLE, "L R");
  await page.goBack();
  await holds(SCRAMBLE, "L");
  await page.goForward();
  await holds(SCRAMBLE, "L R");
});

journey(
  "a pasted scramble replaces a random position, and one step leads to the next",
  "#rings?puzzle=3x3x3",
  async ({ page, press, see, miss, box, holds, choose }) => {
    await see("✓ Solved");
    assert.equal(await page.locator(".face-name").count(), 6);
    await press("Scramble");
    await miss("✓ Solved");
    await box(SCRAMBLE).fill("U F");
    await holds(STATE, "");
    await choose("Solve for", "Cross");
    await press("Solve");
    await press("Go on from there");
    await holds(SCRAMBLE, "U F F'");
    await press("Solve");
    await see("1 turn, and no solution is shorter");
    assert.ok((await page.locator(".board").boundingBox()).y > -1, "the board is off the screen");
  },
);
