import assert from "node:assert/strict";
import { journeys } from "./harness.js";

const journey = journeys();

journey(
  "no view scrolls sideways with large text",
  "",
  async ({ page, named, see }) => {
    await page.evaluate(() => (document.documentElement.style.fontSize = "200%"));
    for (const [view, sign] of [
      ["Rings", "Turn it yourself"],
      ["Codes", "common words fit"],
      ["Dice", "Step 1 of"],
      ["Regions", "Deviation"],
      ["Contest", "aabbc"],
    ]) {
      await named("link", view).click();
      await see(sign);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), view);
    }
  },
  ["server"],
);

journey(
  "the focus stays near a button that has gone",
  "#codes",
  async ({ page, named, miss }) => {
    await named("button", "Remove clue 1").press("Enter");
    await miss("Example");
    assert.equal(await page.evaluate(() => document.activeElement.closest("section")?.ariaLabel), "Board");
    await page.keyboard.press("Control+z");
    await named("button", "Remove clue 1").waitFor();
  },
  ["server"],
);
