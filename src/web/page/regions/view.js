// The view for dividing maps.

import { Form } from "../parts/form.js";
import { divisionCard } from "./division.js";
import { mapCard } from "./map.js";

const LAKE =
  "..########....\n.###########..\n####....#####.\n###......#####\n####....######\n.#############\n...######..###";
const FIELDS = {
  file: ["Upload a map"],
  nodes: ["A CSV table of the nodes' weights", "--nodes"],
  weight: ["Balance by", "--weight"],
  id: ["Name the cells by", "--id"],
  width: ["Width"],
  height: ["Height"],
  sizes: ["A number of equal parts, or their sizes", "--parts", "--sizes"],
  tolerance: ["Tolerance in %", "--tolerance"],
  compact: ["Shapes", "--compact"],
  time: ["Seconds", "--time"],
  islands: ["Join islands", "--join-islands"],
};

/** @type {import("../core/desk.js").View} */
export const regions = {
  name: "regions",
  title: "Regions",
  lead: "Divide a map into connected parts of the sizes you ask for.",
  blank: {
    map: LAKE,
    width: "",
    height: "",
    file: [],
    nodes: [],
    weight: "",
    id: "",
    sizes: "",
    tolerance: "",
    compact: "on",
    time: "2",
    islands: "",
  },
  example: { sizes: "18,20,30" },
  leading: ["map", "width", "height", "file"],
  // In a link, a tolerance without its sign is a share.
  fromLink: ({ tolerance = "" }) =>
    Number(tolerance) ? { tolerance: `${Number((100 * tolerance).toPrecision(9))}` } : {},
  toLink: ({ inputs: { tolerance } }) => ({
    tolerance: tolerance.trim() && `${tolerance.replace("%", "").trim()}%`,
  }),
  draw(desk) {
    const form = new Form(desk, FIELDS);
    return [mapCard(form), divisionCard(form)];
  },
};
