import assert from "node:assert/strict";
import { ask, journeys } from "./harness.js";

const journey = journeys();
const REAL = "BOXY BUCK CHAW DIGS EXAM FLIT GIRL JUMP OGRE OKAY PAWN ZEST";

journey(
  "the example gives way, and the dice match the steps",
  "#dice",
  async ({ page, press, see, miss, box, holds, named, faultAt }) => {
    await see("Step 1 of");
    await press("All steps");
    await see("That gives CDT on die 1, AEO on die 2");
    await named("img", "Die 1: C D T").waitFor();
    await box("Words").click();
    await page.keyboard.type(REAL);
    await holds("Words", REAL);
    await holds("Faces", "6");
    await miss("Counted exactly");
    await press("Solve");
    await see("1 solution");
    await box("Faces").fill("six");
    assert.match(await faultAt("Faces"), /whole number/);
  },
);

journey("a long list is solved without its explanation", "#dice", async ({ press, see, box }) => {
  const { words } = ask("dice", "spell", "ABFJRS", "CIMNOZ", "DELUWY", "GHKPTX");
  assert.ok(words.length > 200);
  await box("Words").fill(words.join(" "));
  await press("Solve");
  await see("Counted exactly");
  await see("There is no explanation");
  await box("Words").fill("abcd efgh ijkl mnop");
  await press("Solve");
  await see("This explanation is cut off");
});

journey("a puzzle is set, and printed with or without its key", "#dice", async ({ page, press, see }) => {
  await press("Generate");
  await see("has exactly one solution");
  const words = await page.locator(".sheet .words").textContent();
  await page.reload();
  await see(words);
  await page.evaluate(() => (window.print = () => (window.prints = (window.prints ?? 0) + 1)));
  for (const [button, pages] of [
    ["Print", 1],
    ["Print with the key", 2],
  ]) {
    await press(button);
    await page.waitForFunction((count) => window.prints === count, pages);
    await page.emulateMedia({ media: "print" });
    assert.equal(await page.locator("nav:visible, button:visible, summary:visible").count(), 0);
    const faces = await page.locator(".die span:visible").allTextContents();
    assert.deepEqual([faces.length, faces.join("").length], [24 * pages, 24 * (pages - 1)]);
    assert.equal((await page.pdf()).toString("latin1").match(/\/Type \/Page\b/g).length, pages);
    await page.emulateMedia({ media: "screen" });
  }
  await press("Explain it");
  await see("Step 1 of");
});
