// The view for dividing maps.

import { Address } from "./address.js";
import {
  button,
  card,
  counted,
  download,
  faint,
  field,
  fileAddress,
  fill,
  grouped,
  html,
  row,
  select,
  stack,
  table,
  upload,
  verdict,
} from "./dom.js";
import { mapEditor } from "./map-editor.js";
import { Task } from "./task.js";

const LAKE =
  "..########....\n.###########..\n####....#####.\n###......#####\n####....######\n.#############\n...######..###";
const MAX_SIDE = 40;

/** @param {{ status: string, reason?: string, cut: number, lower_bound?: number, parts: { cells: number, weight: number, deviation: number }[] }} answer @param {Record<string, string>} files @param {boolean} isCompact */
function division({ status, reason, cut, lower_bound: bound = 0, parts }, files, isCompact) {
  if (reason) return [verdict(status, reason)];
  const unproved = `, not proved least. Any division cuts at least ${grouped(bound)}`;
  const claim = isCompact ? (status === "exact" ? ", which is the least" : unproved) : "";
  const rows = parts
    .slice(0, 200)
    .map(({ cells, weight, deviation }, part) => [
      part,
      grouped(cells),
      grouped(weight),
      `${(100 * deviation).toFixed(2)}%`,
    ]);
  const text = `${counted(parts.length, "connected part")}, with a cut of ${counted(cut, "edge")}${claim}`;
  return [
    verdict(status, text),
    html("img", { class: "picture", src: fileAddress("division.svg", files["division.svg"]), alt: text }),
    table(["Part (0 is a)", "Cells", "Weight", "Deviation"], rows),
    row(...Object.entries(files).map(([name, content]) => download(name, content))),
  ];
}

export function regions() {
  const address = new Address("regions", { map: LAKE, sizes: "18,20,30", compact: "on", time: "1" });
  const [task, source, tally] = [new Task(), stack(), faint()];
  const drawnRows = () =>
    address
      .get("map")
      .split("\n")
      .slice(0, MAX_SIDE)
      .map((line) => line.slice(0, MAX_SIDE));
  const countLand = () =>
    fill(
      tally,
      `${counted(address.get("map").split("#").length - 1, "cell")} of land. Click or drag to draw, or use the arrows and Space.`,
    );
  const editor = mapEditor(
    (map) => (address.set({ map }), countLand(), task.clear(faint("The map has changed. Divide it again."))),
  );

  function divide() {
    const [name, sizes] = [
      address.get("name"),
      address
        .get("sizes")
        .trim()
        .split(/[\s,]+/),
    ];
    const flags = [
      sizes.length > 1 ? `--sizes=${sizes}` : `--parts=${sizes}`,
      ...address.flags("tolerance", ...(name ? ["weight"] : [])),
      ...(address.get("compact") === "on" ? ["--compact", ...address.flags("time")] : []),
    ];
    const files = name ? { [`./${name}`]: { base64: address.get("file") } } : { map: address.get("map") };
    const words = [...flags, "--output=division.svg", "--output=division.csv", ...Object.keys(files)];
    task.run("regions/solve", words, files, (answer, written) =>
      division(answer, written, flags.includes("--compact")),
    );
  }

  function showSource() {
    if (address.get("name")) {
      const back = button(
        "Draw instead",
        () => (address.set({ name: "", file: "" }), showSource(), task.clear()),
      );
      return fill(
        source,
        html("p", {}, `The map is ${address.get("name")}.`),
        row(
          address.box("weight", "The nodes' weight, if they have one", { placeholder: "TOTPOP" }).label,
          back,
        ),
      );
    }
    const rows = drawnRows();
    const [width, height] = [rows[0].length, rows.length].map((value) =>
      html("input", { type: "number", min: 1, max: MAX_SIDE, value, change: () => resize() }),
    );
    const resize = () => {
      const [columns, lines] = [width, height].map((input) =>
        Math.max(1, Math.min(Math.round(Number(input.value)), MAX_SIDE)),
      );
      const old = drawnRows();
      address.set({
        map: Array.from({ length: lines }, (_, y) =>
          (old[y] ?? "").padEnd(columns, "#").slice(0, columns),
        ).join("\n"),
      });
      editor.show(drawnRows());
      countLand();
    };
    editor.show(rows);
    countLand();
    fill(source, editor.element, tally, row(field("Width", width), field("Height", height)));
  }

  showSource();
  divide();
  const file = upload((name, file) => {
    address.set({ name, file });
    showSource();
    task.clear(faint("Give the sizes or a number of parts, and divide it."));
  });
  const shape = select({ on: "Short borders", off: "Any" }, address.get("compact"), (compact) =>
    address.set({ compact }),
  );
  const wanted = row(
    address.box("sizes", "Sizes, or a number of equal parts", {
      keydown: (event) => event.key === "Enter" && divide(),
    }).label,
    button("Divide", divide, { class: "primary" }),
  );
  const options = row(
    address.box("tolerance", "Tolerance", { class: "short", placeholder: "0%" }).label,
    field("Shapes", shape),
    address.box("time", "Seconds", { type: "number", min: 1 }).label,
  );
  return [
    card("Map", source, field("Or upload GeoJSON, a graph, a PNG mask or a text map", file)),
    card("Division", wanted, options, task.element),
  ];
}
