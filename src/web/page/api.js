// Calls the server's routes, which docs/web.md describes.

/** @typedef {Record<string, string | { base64: string }>} Files */
/** @typedef {{ answers: any[], notes: string[], files: Record<string, string> }} Result */
/** @typedef {{ message: string, help?: string, file?: string, line?: number, excerpt?: string }} Fault */
/** @typedef {{ signal?: AbortSignal, hear?: (event: { job?: number, progress?: string }) => void }} Watching */

/** Input that the command line would refuse too. */
export class Refusal extends Error {
  /** @param {Fault} fault */
  constructor(fault) {
    super(fault.message);
    this.fault = fault;
  }
}

/**
 * @param {string} route Such as `twisty/solve`.
 * @param {string[]} words The command's arguments. @param {Files} files @param {Watching} watching
 * @returns {Promise<Result>}
 */
export async function call(route, words, files = {}, { signal, hear } = {}) {
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", Accept: "application/x-ndjson" },
    body: JSON.stringify({ arguments: words, files }),
    signal,
  });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? "";
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.error) throw new Refusal(event.error);
      if (event.answers) return event;
      hear?.(event);
    }
  }
  throw new Error("the answer broke off");
}

/** Asks a job for the best answer that it has. @param {number} job */
export const stop = (job) => fetch(`api/stop/${job}`, { method: "POST" });
