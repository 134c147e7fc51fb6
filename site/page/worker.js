// Runs an engine, one order at a time.

/**
 * What wasm-bindgen writes for a binary of site/engine.
 * @typedef {object} Bindings
 * @property {(options: { module_or_path: WebAssembly.Module }) => Promise<{ memory: WebAssembly.Memory }>} default
 * @property {(order: string) => string} respond
 */

/** @param {string} address */
function isAlive(address) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", address, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

/** @param {MessageEvent<{ engine: string, module: WebAssembly.Module, order: string, goOn: string }>} event */
async function work({ data: { engine, module, order, goOn } }) {
  // The engine calls these by their global names.
  const listener = {
    progress: (/** @type {string} */ progress) => postMessage({ progress }),
    wantsStop: () => !isAlive(goOn),
  };
  Object.assign(globalThis, { listener });
  try {
    /** @type {Bindings} */
    const { default: start, respond } = await import(`./engines/${engine}.js`);
    const { memory } = await start({ module_or_path: module });
    postMessage({ response: respond(order), bytes: memory.buffer.byteLength });
  } catch (error) {
    postMessage({ failure: `${error}` });
  }
}

addEventListener("message", work);
