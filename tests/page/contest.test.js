import assert from "node:assert/strict";
import { journeys } from "./harness.js";

const journey = journeys();

journey(
  "each problem is solved, and keeps its own input",
  "#contest",
  async ({ page, press, see, miss, box, choose, holds, faultAt }) => {
    await see("aabbc");
    await box("Input").fill("1 1 1 2 x\n");
    await miss("aabbc");
    await press("Solve");
    assert.match(await faultAt("Input"), /Line 1/);
    for (const [problem, output] of [
      ["Sinking Ship", "Whiskers"],
      ["Colour Is The Key", "Simulation 1"],
      ["Bulls and Cows", /^0132/],
      ["Settlers' Training", /^\d\s*$/],
    ]) {
      await choose("Which problem", problem);
      await page.locator("pre", { hasText: output }).waitFor();
    }
    await choose("Which problem", "Dividing Island");
    await holds("Input", "1 1 1 2 x\n");
  },
);

journey(
  "a verdict points at the fault, and goes with its output",
  "#contest?problem=ship",
  async ({ page, press, see, miss, box }) => {
    await box("Your output").fill("Whiskers\nPip Otto\nIda\nMara");
    await press("Judge");
    await see("Wrong answer");
    assert.equal(await page.locator("mark").textContent(), "Otto");
    await box("Your output").fill("Whiskers\nPip\nIda\nOtto\nMara");
    await press("Judge");
    await see("Accepted");
    await box("Your output").fill("garbage");
    await miss("Accepted");
  },
);

journey("a statement is read and printed", "#contest?problem=bulls", async ({ page, press, see, miss }) => {
  await press("The statement");
  await see("Codeforces, problem 63C");
  assert.equal(await page.locator(".sample").count(), 3);
  await page.emulateMedia({ media: "print" });
  await see("It may begin with 0");
  await miss("Judge yours");
  await page.emulateMedia({ media: "screen" });
});
