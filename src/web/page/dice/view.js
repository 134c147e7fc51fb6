// The view for letter dice.

import { Form } from "../parts/form.js";
import { setting } from "./setting.js";
import { solving } from "./solving.js";

const FIELDS = {
  words: ["Words", "words"],
  dice: ["Dice", "--dice"],
  faces: ["Faces", "--faces"],
  shared: ["Dice may share letters", "--shared"],
  difficulty: ["Difficulty", "--difficulty"],
  include: ["With these words", "--include"],
};

/** @type {import("../core/desk.js").View} */
export const dice = {
  name: "dice",
  title: "Letter dice",
  lead: "Find the letters on each die from the words that the dice spell.",
  blank: { words: "", dice: "", faces: "6", shared: "", difficulty: "easy", include: "", seed: "" },
  example: { words: "can end net pot dog tan", faces: "3" },
  leading: ["words"],
  draw(desk) {
    const form = new Form(desk, FIELDS);
    return [solving(form), setting(form)];
  },
};
