// Keeps the page's files, so that it works offline. `cargo site` puts VERSION and FILES before this.
//
// A new version waits until no tab shows the old one, so the two are never mixed.

/* global VERSION, FILES */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** One host may serve several copies of the page. */
const PREFIX = `deosil ${worker.registration.scope} `;
const CACHE = PREFIX + VERSION;

async function keepFiles() {
  const cache = await caches.open(CACHE);
  // Some hosts redirect index.html to its folder, and a browser refuses such an answer from here.
  const names = FILES.map((name) => (name === "index.html" ? "./" : name));
  await cache.addAll(names.map((name) => new Request(name, { cache: "no-cache" })));
}

async function dropOldVersions() {
  const names = await caches.keys();
  await Promise.all(
    names.filter((name) => name.startsWith(PREFIX) && name !== CACHE).map((name) => caches.delete(name)),
  );
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const address = new URL(request.url);
  address.pathname = address.pathname.replace(/\/index\.html$/, "/");
  return (
    (await caches.match(address, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true })) ??
    fetch(request)
  );
}

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldVersions()));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
