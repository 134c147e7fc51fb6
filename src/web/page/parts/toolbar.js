// Undo, redo, and a link to the inputs.

import { linkTo } from "../core/links.js";
import { redraw } from "../core/redraw.js";
import { hasFailed } from "../core/storage.js";
import { button, faint, html, repeatingButton, stack } from "./elements.js";

/** @typedef {import("../core/desk.js").Desk} Desk */

/** The last link, which is shown only beside the inputs that it holds. @type {{ inputs: object, link?: string, isCopied: boolean } | undefined} */
let made;

/** @param {Desk} desk */
async function makeLink(desk) {
  const { inputs } = desk;
  const link = await linkTo(desk);
  const copying = link && navigator.clipboard?.writeText(link).then(() => true);
  made = { inputs, link, isCopied: await Promise.resolve(copying).then(Boolean, () => false) };
  redraw();
}

/** @param {Desk} desk */
export function toolbar(desk) {
  const { past, future, revision } = desk.state;
  // A button that is disabled would drop the focus.
  return html(
    "div",
    { class: "row toolbar" },
    repeatingButton("Undo", () => desk.goTo(revision - 1), { "aria-disabled": !past.length }),
    repeatingButton("Redo", () => desk.goTo(revision + 1), { "aria-disabled": !future.length }),
    button("Link", () => makeLink(desk)),
  );
}

/** @param {Desk} desk */
export function notices(desk) {
  const { link, isCopied } = made ?? {};
  const onFocus = (/** @type {any} */ event) => event.target.select();
  const label = isCopied ? "This link to your inputs is copied" : "A link to your inputs";
  const shown = link
    ? html(
        "div",
        { class: "field wide" },
        html("label", {}, html("span", {}, label), html("input", { readonly: true, value: link, onFocus })),
      )
    : html(
        "p",
        { class: "error", role: "alert" },
        "These inputs are too large for a link, whose limit is about 1 MB.",
      );
  return stack(
    hasFailed &&
      faint("This browser is not keeping the work, so a reload will lose it. A link holds the inputs."),
    made?.inputs === desk.inputs && shown,
  );
}
