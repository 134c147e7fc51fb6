// Carries a request to the server, whose routes docs/web.md describes. The static page has its own file of this name.

/** @type {import("./core/answers.js").Transport} */
export async function call(route, request, { signal, onProgress, onStoppable }) {
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", Accept: "application/x-ndjson" },
    body: JSON.stringify(request),
    signal,
  });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? "";
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.job) onStoppable(() => fetch(`api/stop/${event.job}`, { method: "POST" }));
      else if ("progress" in event) onProgress(event.progress);
      else return event;
    }
  }
  throw new Error("the answer broke off");
}

/** What to tell a person when `call` fails. */
export const ADVICE = "is `deosil web` still running?";
