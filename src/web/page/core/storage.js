// What the browser keeps: each tab's desks, the uploads, and the answers that were waited for.

import { redraw } from "./redraw.js";

/** @typedef {"desks" | "uploads" | "answers"} Shelf */

/** @type {Shelf[]} */
const SHELVES = ["desks", "uploads", "answers"];

/** The page works without storage, but then says that a reload loses the work. */
export let hasFailed = false;

function fail() {
  hasFailed = true;
  redraw();
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const request = indexedDB.open("deosil", 1);
  request.onupgradeneeded = () => {
    for (const shelf of SHELVES) request.result.createObjectStore(shelf).createIndex("time", "time");
  };
  return settled(request);
}

const database = await open().catch(fail);

/** @param {Shelf} shelf */
const reading = (shelf) => database?.transaction(shelf).objectStore(shelf);

/** @param {Shelf} shelf @param {(store: IDBObjectStore) => unknown} change */
function write(shelf, change) {
  try {
    const transaction = database?.transaction(shelf, "readwrite");
    if (!transaction) return;
    transaction.onabort = fail;
    change(transaction.objectStore(shelf));
    // A reload may come at once.
    transaction.commit();
  } catch {
    fail();
  }
}

/** @param {Shelf} shelf @param {string} key @param {unknown} value */
export const keep = (shelf, key, value) =>
  write(shelf, (store) => store.put({ value, time: Date.now() }, key));

/** @param {Shelf} shelf @param {string[]} keys */
export const forget = (shelf, keys) => write(shelf, (store) => keys.forEach((key) => store.delete(key)));

/** @param {Shelf} shelf @param {string} key @returns {Promise<any>} */
export async function recall(shelf, key) {
  const store = reading(shelf);
  return store && (await settled(store.get(key)).catch(fail))?.value;
}

/** The keys of a shelf, the newest first. Those beyond the `most` are forgotten. @param {Shelf} shelf @param {number} most */
export async function newestKeys(shelf, most) {
  const index = reading(shelf)?.index("time");
  const keys = /** @type {string[]} */ (
    (index && (await settled(index.getAllKeys()).catch(fail))) ?? []
  ).reverse();
  forget(shelf, keys.splice(most));
  return keys;
}

/** A key that no other tab or upload has. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
