// Shows the view that the address names.

import { viewName } from "./address.js";
import { codes } from "./codes.js";
import { contest } from "./contest.js";
import { dice } from "./dice.js";
import { fill, html } from "./dom.js";
import { regions } from "./regions.js";
import { rings } from "./rings.js";
import { cancelAll } from "./task.js";

/** @type {Record<string, [title: string, lead: string, build: (signal: AbortSignal) => HTMLElement[]]>} */
const VIEWS = {
  rings: ["Rings and cubes", "Turn the puzzle yourself, or let it be solved.", rings],
  codes: ["Codes", "Enter your guesses and their replies, and see what to guess next.", codes],
  dice: ["Letter dice", "Find the letters on each die from the words that the dice spell.", dice],
  regions: ["Regions", "Divide a map into connected parts of the sizes you ask for.", regions],
  contest: ["Contest problems", "Get the judge's output, or have your own judged.", contest],
};

let life = new AbortController();

function show() {
  const name = Object.hasOwn(VIEWS, viewName()) ? viewName() : "rings";
  const [title, lead, build] = VIEWS[name];
  life.abort();
  life = new AbortController();
  cancelAll();
  document.body.dataset.view = name;
  document.title = `${title} · deosil`;
  for (const tab of document.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.getAttribute("href")?.startsWith(`#${name}`) ? "page" : null;
  }
  const main = document.querySelector("main");
  if (main)
    fill(
      main,
      html("h1", {}, title),
      html("p", { class: "lead" }, lead),
      html("div", { class: "columns" }, ...build(life.signal)),
    );
}

addEventListener("hashchange", show);
addEventListener("pagehide", cancelAll);
show();
