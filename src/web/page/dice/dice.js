// Dice as a picture.

import { html } from "../parts/elements.js";

/** Each under its number. @param {string[]} dice The faces of each, with a space for one to fill in. */
export const drawn = (dice) =>
  html(
    "div",
    { class: "row dice" },
    dice.map((faces, at) =>
      html(
        "figure",
        {},
        html(
          "div",
          {
            class: "die",
            role: "img",
            "aria-label": `Die ${at + 1}: ${[...faces.trim()].join(" ") || "blank"}`,
          },
          [...faces].map((face) => html("span", {}, face.trim())),
        ),
        html("figcaption", { class: "faint" }, `Die ${at + 1}`),
      ),
    ),
  );
