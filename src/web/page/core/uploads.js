// Files that a person chose. Inputs hold only their names and keys, so that typing stays quick beside a large one.

import { keep, newKey, newestKeys, recall } from "./storage.js";

/** @typedef {{ key: string, name: string, bytes: number }} Upload */

/** The engine reads no larger file. */
export const MOST_BYTES = 64 << 20;
const MOST_KEPT = 60;

/** The content of each, in base64. @type {Map<string, string>} */
const contents = new Map();

await newestKeys("uploads", MOST_KEPT);

/** @param {string} name @param {string} base64 @returns {Upload} */
export function addUpload(name, base64) {
  const key = newKey();
  contents.set(key, base64);
  keep("uploads", key, base64);
  return { key, name, bytes: Math.floor((base64.replace(/=+$/, "").length * 3) / 4) };
}

/** @param {File} file @returns {Promise<Upload>} */
export const readUpload = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(addUpload(file.name, `${reader.result}`.split(";base64,")[1] ?? ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

/** In base64, unless the browser has lost it. @param {Upload} upload @returns {Promise<string | undefined>} */
export async function contentOf({ key }) {
  if (!contents.has(key)) {
    const kept = await recall("uploads", key);
    if (kept === undefined) return undefined;
    contents.set(key, kept);
    // What is in use counts as new.
    keep("uploads", key, kept);
  }
  return contents.get(key);
}
