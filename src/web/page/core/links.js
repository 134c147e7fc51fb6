// A view's inputs as the part of an address after the #, which is never sent to a server. It leaves out those that
// are as in the example.

import { addUpload, contentOf } from "./uploads.js";

/** @typedef {import("./desk.js").Desk} Desk */
/** @typedef {import("./uploads.js").Upload} Upload */

/** Browsers drop addresses much longer than this. */
const MOST_CHARACTERS = 1_500_000;

/** An input of files has two keys for each: one for its content, and this one for its name. @param {string} key */
const nameKey = (key) => (key === "file" ? "name" : `${key}-name`);

/** The link, unless it would be too long. @param {Desk} desk */
export async function linkTo(desk) {
  const { view } = desk;
  const inputs = { ...desk.inputs, ...view.toLink?.(desk) };
  const query = new URLSearchParams();
  for (const [key, usual] of Object.entries({ ...view.blank, ...view.example })) {
    if (!Array.isArray(usual)) {
      const isOwn = view.leading.includes(key) && inputs[key] && !desk.isExample(key);
      if (isOwn || inputs[key] !== usual) query.set(key, inputs[key]);
      continue;
    }
    for (const upload of /** @type {Upload[]} */ (inputs[key])) {
      query.append(nameKey(key), upload.name);
      query.append(key, (await contentOf(upload)) ?? "");
    }
  }
  const link = new URL(`#${view.name}?${query}`, location.href).href;
  return link.length <= MOST_CHARACTERS ? link : undefined;
}

/** Takes a link's inputs, as a step that can be undone. @param {Desk} desk @param {string} text What follows the `?`. */
export function openLink(desk, text) {
  const { view } = desk;
  const query = new URLSearchParams(text);
  /** @type {import("./desk.js").Inputs} */
  const given = {};
  for (const [key, blank] of Object.entries(view.blank)) {
    if (!query.has(key)) continue;
    const names = query.getAll(nameKey(key));
    given[key] = Array.isArray(blank)
      ? query.getAll(key).map((base64, at) => addUpload(names[at] ?? key, base64))
      : query.get(key);
  }
  const inputs = { ...given, ...view.fromLink?.(given) };
  const isOwn = view.leading.some((key) => key in inputs);
  const examples = isOwn ? [] : Object.keys(view.example).filter((key) => !(key in inputs));
  desk.replace({ ...view.blank, ...view.example, ...inputs, examples });
  desk.show({ isUntouched: true, linkedStep: Number(query.get("step")) || 0 });
}
