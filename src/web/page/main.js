// Draws the view that the address names, whenever anything changes.

import { codes } from "./codes/view.js";
import { contest } from "./contest/view.js";
import { sweep } from "./core/answers.js";
import { drawWith } from "./core/redraw.js";
import { Tab } from "./core/tab.js";
import { dice } from "./dice/view.js";
import { html } from "./parts/elements.js";
import { notices, toolbar } from "./parts/toolbar.js";
import { regions } from "./regions/view.js";
import { rings } from "./rings/view.js";
import { render } from "./vendor/preact.js";

const tab = await Tab.open([rings, codes, dice, regions, contest]);
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

function draw() {
  const { desk } = tab;
  const { name, title, lead } = desk.view;
  document.title = `${title} · deosil`;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
  }
  const focused = document.activeElement;
  const card = focused?.closest("section");
  const page = [
    html("div", { class: "heading" }, html("h1", {}, title), toolbar(desk)),
    html("p", { class: "lead" }, lead),
    notices(desk),
    html("div", { class: "columns", key: name }, ...desk.view.draw(desk)),
  ];
  render(page, main);
  // When a button has done its job and goes, the keyboard stays where it was.
  if (focused && !focused.isConnected && document.activeElement === document.body)
    card?.focus({ preventScroll: true });
  sweep();
}

/** Says whether it had a use for the key. @param {KeyboardEvent} event */
function press(event) {
  const { desk } = tab;
  const isIn = (/** @type {string} */ controls) =>
    event.target instanceof Element && event.target.matches(controls);
  // A box has its own undo.
  if (isIn("input:not([type]), textarea")) return false;
  const key = event.key?.toLowerCase();
  if ((event.ctrlKey || event.metaKey) && ["z", "y"].includes(key)) {
    desk.goTo(desk.state.revision + (key === "y" || event.shiftKey ? 1 : -1));
    return true;
  }
  if (isIn("select") || event.ctrlKey || event.metaKey || event.altKey) return false;
  return desk.view.press?.(desk, event) ?? false;
}

addEventListener("keydown", (event) => press(event) && event.preventDefault());
main.replaceChildren();
drawWith(draw);
