// Carries a request to a Web Worker, which runs an engine. It takes the place of the server's file of this name.

/** @typedef {import("../../src/web/page/core/answers.js").Ending} Ending */

/** A worker's memory never shrinks, so one that has grown beyond this is not used again. */
const MOST_IDLE_BYTES = 256 << 20;
const MOST_IDLE_WORKERS = 2;
/** How long a worker has to give its best answer, once it is told to stop. */
const GRACE_MS = 5000;
/** Browsers that tell their memory give it in GiB. */
const DEVICE_GIB = /** @type {{ deviceMemory?: number }} */ (navigator).deviceMemory ?? 4;
/** WebAssembly counts in 32 bits, which is enough for the bits of a table of less than 512 MiB. */
const MEMORY = Math.min((DEVICE_GIB / 8) * 2 ** 30, 500 << 20);
const LIMITS = { seconds: 86_400, memory: MEMORY, threads: 1 };

/** The rest of the page is fetched for offline use so long after an engine, since the first answer comes first. */
const OFFLINE_DELAY_MS = 3000;

/** For each engine, its code and the workers that are free to run it. @type {Record<string, { code?: Promise<WebAssembly.Module>, idle: Worker[] }>} */
const engines = { twisty: { idle: [] }, others: { idle: [] } };

/** Without a service worker, as over plain HTTP, the page still works while it is online. */
const keepForOffline = () =>
  navigator.serviceWorker?.register(new URL("service-worker.js", import.meta.url)).catch(() => {});

/** @param {string} engine */
async function compile(engine) {
  const response = await fetch(new URL(`engines/${engine}.bin`, import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
  const bytes = response.body?.pipeThrough(new DecompressionStream("gzip"));
  const module = await WebAssembly.compileStreaming(
    new Response(bytes, { headers: { "Content-Type": "application/wasm" } }),
  );
  setTimeout(keepForOffline, OFFLINE_DELAY_MS);
  return module;
}

/** @param {string} engine */
function compiled(engine) {
  return (engines[engine].code ??= compile(engine).catch((error) => {
    engines[engine].code = undefined;
    throw error;
  }));
}

/** @type {import("../../src/web/page/core/answers.js").Transport} */
export async function call(route, request, { signal, onProgress, onStoppable }) {
  onProgress("Loading the solver…");
  const engine = route.startsWith("twisty/") ? "twisty" : "others";
  const { idle } = engines[engine];
  const module = await compiled(engine);
  onProgress("");
  signal.throwIfAborted();
  const worker = idle.pop() ?? new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  // A busy worker hears no message, and shared memory needs special headers. But it can ask whether this address lives.
  const goOn = URL.createObjectURL(new Blob());
  const ended = new AbortController();
  let timer = 0;
  let isReusable = false;
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason), { signal: ended.signal });
      worker.onerror = (event) => reject(new Error(event.message ?? "its worker did not start"));
      worker.onmessage = ({ data }) => {
        if ("progress" in data) return onProgress(data.progress);
        if ("failure" in data) return reject(new Error(data.failure));
        isReusable = data.bytes <= MOST_IDLE_BYTES;
        resolve(/** @type {Ending} */ (JSON.parse(data.response)));
      };
      onStoppable(() => {
        URL.revokeObjectURL(goOn);
        timer ||= setTimeout(() => resolve({}), GRACE_MS);
      });
      const order = JSON.stringify({ command: route.split("/"), request, limits: LIMITS });
      worker.postMessage({ engine, module, order, goOn });
    });
  } finally {
    ended.abort();
    clearTimeout(timer);
    URL.revokeObjectURL(goOn);
    if (isReusable && idle.length < MOST_IDLE_WORKERS) idle.push(worker);
    else worker.terminate();
  }
}

/** What to tell a person when `call` fails. */
export const ADVICE = "the page may not have loaded fully, or the browser may be short of memory";
