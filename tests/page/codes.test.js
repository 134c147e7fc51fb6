import assert from "node:assert/strict";
import { ask, journeys } from "./harness.js";

const journey = journeys();

/** Enters a guess and the marks of its reply. */
async function play({ box, press, page }, number, guess, reply) {
  await box("Next guess").fill(guess);
  await press("Add");
  const tiles = page
    .locator(".clue")
    .nth(number - 1)
    .locator(".tile");
  for (const [place, mark] of [...reply].entries()) {
    for (let clicks = "byg".indexOf(mark); clicks > 0; clicks -= 1) await tiles.nth(place).click();
  }
  await press("That is the reply");
}

journey("a Wordle is played from the first guess to its review", "#codes", async (hands) => {
  const { page, press, see, miss, box, faultAt } = hands;
  await see("Example");
  await box("Next guess").fill("sla");
  await press("Add");
  assert.match(await faultAt("Next guess"), /5 letters/);
  await box("Next guess").fill("SLATE");
  await page.keyboard.press("Enter");
  await see("Give the reply to guess 1 first");
  assert.equal(await page.locator(".clue").count(), 1);
  assert.equal(await page.locator(".verdict").count(), 0);
  await page.keyboard.press("Enter");
  const { count, unlisted } = ask("codes", "solve", "words", "slate=bbbbb");
  await see(`${count} common words fit`);
  await see(`${unlisted.length} rarer words fit`);
  await press(`Show ${count - 20} more`);
  await page.waitForFunction(
    (count) => document.querySelector(".codes").textContent.split(" ").length === count,
    Number(count),
  );
  await play(hands, 2, "round", "yybyb");
  await play(hands, 3, "minor", "ggggg");
  await see("In 3 guesses");
  await press("Review the game");
  await page.getByRole("columnheader", { name: "To go" }).waitFor();
  assert.equal(await page.getByRole("region", { name: "Review" }).locator("tbody tr").count(), 3);
  await page.getByRole("button", { name: "Remove clue 2" }).dblclick();
  assert.equal(await page.locator(".clue").count(), 2);
  await miss("the best play after it");
});

journey("one's own list is loaded, and kept", "#codes", async (hands) => {
  const { page, see, miss, send, faultAt } = hands;
  await send("The possible answers", { "list.txt": "haus\nmaus\nlaus\nbaum\nraum\n" });
  await see("5 candidates fit");
  await miss("Example");
  await play(hands, 1, "haus", "bggg");
  await page.reload();
  await see("2 candidates fit");
  await see("Loaded: list.txt");
  await send("The possible answers", { "list.txt": "haus\nmaus\nlaus\nbaumhaus\n" });
  assert.match(await faultAt("The possible answers"), /baumhaus/);
});

journey(
  "Mastermind is played in colours, and every repair is offered",
  "#codes",
  async ({ page, press, see, choose, box, named }) => {
    await choose("Game", "Mastermind");
    await see("256 candidates fit");
    for (const colour of ["red", "red", "green", "green"]) await press(colour);
    await press("Add");
    await press("Clue 1, right place: 0");
    await press("That is the reply");
    await see("256 candidates fit");
    await box("Next guess").fill("r r g green");
    await press("Add");
    await press("That is the reply");
    await see("Nothing fits");
    await named("button", /^1 in the right place, 0 in a wrong place/).click();
    await see("256 candidates fit");

    await choose("Game", "Bulls and Cows");
    await choose("Game", "Mastermind");
    await box("Colours").fill("7");
    await see("500 candidates fit");
    assert.equal(await page.locator(".clue").count(), 2);

    const clues = ["1122=1,0", "1344=0,1", "3526=1,2", "1462=0,0"];
    await page.evaluate(
      (clues) =>
        (location.hash = `#codes?game=mastermind&pegs=4&colours=6&clues=${encodeURIComponent(clues)}`),
      clues.join(" "),
    );
    await see("Nothing fits");
    const { repairs } = ask("codes", "solve", "mastermind", ...clues);
    assert.equal(await page.locator(".repairs button").count(), repairs.length);
    const [number, remove] = await Promise.all(
      [page.locator(".clue .code").first(), named("button", "Remove clue 1")].map((part) =>
        part.boundingBox(),
      ),
    );
    assert.ok(remove.y < number.y + number.height, "the − has wrapped");
  },
);

journey(
  "a strategy says just what is proved",
  "#codes?game=mastermind",
  async ({ page, press, see, miss, box, choose, saved }) => {
    await box("Opener").fill("1111");
    await press("Build the tree");
    await see("Proved least total from 1111");
    await see("6,318 guesses");
    await box("Opener").fill("");
    await miss("6,318 guesses");
    await choose("Aim", "Best worst case");
    await press("Build the tree");
    await see("Proved best worst case");
    await choose("Aim", "Fewest guesses in all");
    await press("Build the tree");
    await see("5,625 guesses for 1,296 secrets");
    await page.reload();
    await page.locator(".tree details details summary").first().click();
    await page.locator(".tree details details details").first().waitFor();
    assert.equal((await saved("Save tree.txt")).trim().split("\n").length, 1296);
  },
);
