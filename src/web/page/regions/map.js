// The map to divide: one that is drawn, or files with their fields.

import { want } from "../core/answers.js";
import { card, counted, exampleMark, faint, paragraph, row, stack } from "../parts/elements.js";
import { filesOf, pathOf } from "../parts/form.js";
import { drawnRows, mapEditor } from "./map-editor.js";
import { Picture } from "./picture.js";

/** @typedef {import("../core/desk.js").Desk} Desk */
/** @typedef {import("../core/uploads.js").Upload} Upload */
/** @typedef {{ cells: number, pieces: number, polygons: boolean, fields: { name: string, example: string, number: boolean }[] }} Info */

/** The files of a shapefile that hold no shapes. */
const SIDECAR = /\.(dbf|prj|cpg|shx|sbn|sbx|qix|qmd|xml)$/i;

const picture = new Picture();

/**
 * A question about the map, unless it is only the sidecars of one.
 * @param {Desk} desk @param {string} verb @param {string[]} flags @returns {import("../core/answers.js").Question | undefined}
 */
export function about(desk, verb, flags) {
  const route = `regions/${verb}`;
  /** @type {Record<string, Upload[]>} */
  const { file, nodes } = desk.inputs;
  if (!file.length) return { route, words: [...flags, "map"], files: { map: drawnRows(desk).join("\n") } };
  const maps = file.filter(({ name }) => !SIDECAR.test(name));
  if (maps.length !== 1) return undefined;
  const table = nodes.map((upload) => `--nodes=${pathOf(upload)}`);
  return { route, words: [...flags, ...table, pathOf(maps[0])], files: filesOf([...file, ...nodes]) };
}

/** With a table, the map is read by the field that the table names its cells by. @param {Desk} desk */
const infoQuestion = (desk) =>
  about(desk, "info", ["--output=map.svg", ...(desk.inputs.nodes.length ? desk.flags("id") : [])]);

/** What is known of an uploaded map. @param {Desk} desk @returns {Info | undefined} */
export function infoOf(desk) {
  const question = desk.inputs.file.length ? infoQuestion(desk) : undefined;
  return question && want(question).result?.answer;
}

/** @param {import("../parts/form.js").Form} form */
function uploaded(form) {
  const { desk } = form;
  const question = infoQuestion(desk);
  if (!question)
    form.refuse("file", "choose one map, and for a shapefile its `.shp` together with its `.dbf` and `.prj`");
  const info = infoOf(desk);
  const fields = info?.fields ?? [];
  const listed = (/** @type {Info["fields"]} */ some) =>
    some.map(({ name, example }) => [name, `${name} (${example.replace(/^(.{16}).{2,}/su, "$1…")})`]);
  /** @type {import("../parts/form.js").Showing} */
  const show = ({ cells, pieces, polygons }, files) => {
    picture.take(files["map.svg"]);
    return [
      picture.draw(desk),
      paragraph(`${counted(cells, polygons ? "polygon" : "cell")}, in ${counted(pieces, "piece")}.`),
    ];
  };
  return stack(
    form.following(question, show, "file"),
    row(
      (fields.length > 0 || desk.inputs.weight) &&
        form.choice("weight", [["", "Each cell counts 1"], ...listed(fields.filter(({ number }) => number))]),
      (fields.length > 0 || desk.inputs.id) &&
        form.choice("id", [["", "Their own ids or numbers"], ...listed(fields)]),
    ),
    ((info && !fields.length && !info.polygons) || desk.inputs.nodes.length > 0) && form.upload("nodes"),
  );
}

/** @param {import("../parts/form.js").Form} form */
export function mapCard(form) {
  const { desk } = form;
  /** @type {Upload[]} */
  const loaded = desk.inputs.file;
  /** @param {Upload[]} chosen */
  const take = (chosen) => {
    const stem = (/** @type {Upload} */ { name }) => name.replace(/\.[^.]*$/, "");
    // The files of a shapefile may come one at a time.
    const isOfShapefile = (/** @type {Upload} */ upload) =>
      SIDECAR.test(upload.name) || /\.shp$/i.test(upload.name);
    const completes =
      chosen.length > 0 &&
      [...chosen, ...loaded].every((upload) => isOfShapefile(upload) && stem(upload) === stem(chosen[0]));
    const kept = completes ? loaded.filter(({ name }) => chosen.every((upload) => upload.name !== name)) : [];
    const isSameMap = chosen.length > 0 && loaded.length > 0 && stem(chosen[0]) === stem(loaded[0]);
    desk.change({ file: [...kept, ...chosen], ...(isSameMap ? {} : { weight: "", id: "", nodes: [] }) });
  };
  return card(
    "Map",
    form.upload("file", { multiple: true, take }),
    !loaded.length &&
      faint(
        "GeoJSON, a shapefile (choose its .shp, .dbf and .prj together), a graph, a PNG mask or a text map. Or draw one:",
      ),
    loaded.length
      ? uploaded(form)
      : [desk.isExample("sizes") && exampleMark("A lake, and three sizes."), mapEditor(form)],
  );
}
