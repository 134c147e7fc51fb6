import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { journeys } from "./harness.js";

const journey = journeys();
const SIZES = "A number of equal parts, or their sizes";
const UPLOAD = "Upload a map";

/** A shapefile of unit squares in a row, each with a NAME. */
function shapefile(names) {
  const RECORD = 136;
  const shp = Buffer.alloc(100 + RECORD * names.length);
  shp.writeInt32BE(9994, 0);
  shp.writeInt32BE(shp.length / 2, 24);
  shp.writeInt32LE(1000, 28);
  shp.writeInt32LE(5, 32);
  names.forEach((_, x) => {
    const at = 100 + RECORD * x;
    shp.writeInt32BE(x + 1, at);
    shp.writeInt32BE((RECORD - 8) / 2, at + 4);
    shp.writeInt32LE(5, at + 8);
    shp.writeInt32LE(1, at + 44);
    shp.writeInt32LE(5, at + 48);
    [x, 0, x, 1, x + 1, 1, x + 1, 0, x, 0].forEach((value, index) =>
      shp.writeDoubleLE(value, at + 56 + 8 * index),
    );
  });
  const heading = Buffer.alloc(65);
  heading.set([3, 99, 1, 1, names.length, 0, 0, 0, 65, 0, 9]);
  heading.write("NAME", 32);
  heading.write("C", 43);
  heading[48] = 8;
  heading[64] = 13;
  return {
    shp,
    dbf: Buffer.concat([heading, Buffer.from(names.map((name) => ` ${name.padEnd(8)}`).join(""))]),
  };
}

journey(
  "a division belongs to its map, and is kept",
  "#regions",
  async ({ page, press, see, miss, box, saved, faultAt }) => {
    await see("3 connected parts");
    const table = await saved("Save division.csv");
    await page.reload();
    assert.equal(await saved("Save division.csv"), table);
    await box(SIZES).fill("2");
    await miss("Save division.csv");
    await press("Undo");
    await see("3 connected parts");
    await box("Width").fill("5");
    await miss("connected parts,");
    await box("Width").fill("16");
    await see("68 cells of land");
    await press("Divide");
    assert.match(await faultAt(SIZES), /number of parts/);
    await box(SIZES).fill("4");
    await box("Tolerance in %").fill("0.5");
    await press("Divide");
    await see("each within 0.5% of its share");
  },
);

journey(
  "a map is drawn by keys and by a quick drag",
  "#regions?map=........%0A........",
  async ({ page, press, see, named }) => {
    const middle = async (name) => {
      await named("button", name).scrollIntoViewIfNeeded();
      const { x, y, width } = await named("button", name).boundingBox();
      return [x + width / 2, y + width / 2];
    };
    await page.mouse.move(...(await middle("Land at 0,0")));
    await page.mouse.down();
    await page.mouse.move(...(await middle("Land at 7,0")));
    await page.mouse.up();
    await see("8 cells of land");
    await named("button", "Land at 3,1").click({ button: "right" });
    await named("button", "Land at 1,1").press("ArrowLeft");
    await page.keyboard.press("Space");
    await see("9 cells of land");
    await press("Undo");
    await press("Undo");
    await see("0 cells of land");
  },
);

journey(
  "GeoJSON is divided by its own fields, and saved",
  "#regions",
  async ({ page, press, see, send, box, saved, named }) => {
    const padded = readFileSync("examples/coast.geojson", "utf8") + " ".repeat(2_000_000);
    await send(UPLOAD, { "coast.geojson": padded });
    await see("13 polygons, in 2 pieces");
    await page.getByRole("combobox", { name: "Balance by" }).selectOption("sales");
    await page.getByRole("combobox", { name: "Name the cells by" }).selectOption("name");
    await named("link", "Dice").click();
    await page.reload();
    await named("link", "Regions").click();
    await see("Loaded: coast.geojson");
    await box(SIZES).fill("3");
    await box("Tolerance in %").fill("5");
    await press("Divide");
    await see("“Join islands” joins each");
    await named("checkbox", "Join islands").check();
    await press("Divide");
    await see("Proved least cut");
    assert.match(await saved("Save division.csv"), /^name,part\n(.*\n)*Skerry,\d\n/);
    const { features } = JSON.parse(await saved("Save division.geojson"));
    assert.deepEqual([...new Set(features.map(({ properties }) => properties.part))].sort(), [0, 1, 2]);
    await press("Show part 1");
    assert.equal(await page.locator(".chosen").getAttribute("data-part"), "1");
    await press("Link");
    await see("too large for a link");
  },
);

journey(
  "a shapefile comes file by file, and its names stay text",
  "#regions",
  async ({ page, press, see, send, box, saved, faultAt }) => {
    const { shp, dbf } = shapefile(["<b>A</b>", "=B", "C", "D"]);
    await send(UPLOAD, { "row.dbf": dbf });
    assert.match(await faultAt(UPLOAD), /\.shp/);
    await send(UPLOAD, { "row.shp": shp });
    await see("4 polygons, in 1 piece");
    await page.getByRole("combobox", { name: "Name the cells by" }).selectOption("NAME");
    await box(SIZES).fill("2");
    await press("Divide");
    await see("with a cut of 1 edge");
    assert.equal(await page.locator("main b").count(), 0);
    assert.match(await saved("Save division.csv"), /^NAME,part\n<b>A<\/b>,\d\n'=B,\d\n/);
  },
);

journey(
  "every part can be listed, and labels can be read",
  "#regions?compact=off",
  async ({ page, press, see, send, box }) => {
    await send(UPLOAD, { "strip.txt": "#".repeat(500) });
    await box(SIZES).fill("250");
    await see("500 cells");
    await press("Divide");
    await press("Show more of the 250 parts");
    assert.equal(await page.locator("tbody tr").count(), 250);
    await send(UPLOAD, { "towns.json": readFileSync("examples/towns.json") });
    await see("12 cells");
    await box(SIZES).fill("3");
    await press("Divide");
    await see("3 connected parts");
    assert.ok((await page.locator(".picture text").first().boundingBox()).height > 11);
  },
);
