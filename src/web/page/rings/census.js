// Counting a puzzle's positions by their distance.

import { button, card, chart, counted, faint, row, saving } from "../parts/elements.js";
import { verdict } from "../parts/wording.js";
import { about } from "./position.js";

/** @param {import("../parts/form.js").Form} form */
export function census(form) {
  const { desk } = form;
  const flags = [...desk.flags("metric", "max-depth"), "--chart=census.svg"];
  const question = form.areWhole(0, "max-depth") ? about(desk, "census", ...flags) : undefined;
  /** @type {import("../parts/form.js").Showing} */
  const show = ({ status, states, counts, metric, reason, complete }, files) => {
    const all = counted(states, "position");
    const depth = counted(Math.max(counts.length - 1, 0), metric);
    const claim = complete ? `${all}. God's number is ${depth}` : `${all} lie within ${depth}`;
    return [
      reason
        ? verdict(
            status,
            "Unfinished",
            `${reason}. With “Greatest distance”, just the first layers are counted`,
            form.labels,
          )
        : verdict(status, "Counted exactly", claim),
      counts.length > 1 && [chart(["Distance", "Positions"], 0, counts), saving(files)],
    ];
  };
  return card(
    "Census",
    faint("How many positions lie at each distance from the goal."),
    row(
      form.number("max-depth", "all"),
      button("Count positions", () => question && desk.ask(question)),
    ),
    form.requested("twisty/census", question, show),
  );
}
