// The page in a real browser, from the server and from the static folder.
// DEOSIL names the binary, SITE the folder that `cargo site` wrote, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

export const BINARY = process.env.DEOSIL ?? "target/debug/deosil";
export const SITE = process.env.SITE ?? "target/site";
const PATH = "/any/path/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export const ask = (...words) => JSON.parse(spawnSync(BINARY, [...words, "--json"]).stdout);

/** Starts the browser and both hosts. */
export async function start() {
  const server = spawn(BINARY, ["web", "--port", "0", "--no-open", "--json"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
  // The plainest of hosts: no special headers, and no compression.
  const folder = { isUp: true };
  const host = createServer(async (request, response) => {
    if (!folder.isUp) return request.socket.destroy();
    const name = request.url.slice(PATH.length) || "index.html";
    const content = request.url.startsWith(PATH) && (await readFile(join(SITE, name)).catch(() => undefined));
    response.writeHead(content ? 200 : 404, {
      "Content-Type": TYPES[extname(name)] ?? "application/octet-stream",
    });
    response.end(content || "");
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  const urls = { server: url, static: `http://127.0.0.1:${host.address().port}${PATH}` };
  const stop = async () => {
    await browser.close();
    server.kill();
    host.close();
  };
  return { browser, urls, folder, stop };
}

/** Sends a request through the page's own transport. */
export const call = (page, route, words, files = {}) =>
  page.evaluate(
    async ([route, request]) => {
      const { call } = await import("./transport.js");
      return call(route, request, {
        signal: new AbortController().signal,
        onProgress() {},
        onStoppable() {},
      });
    },
    [route, { arguments: words, files }],
  );

function handsOn(page) {
  const named = (role, name) => page.getByRole(role, { name, exact: typeof name === "string" });
  const text = (text) => page.getByText(text).locator("visible=true").first();
  return {
    page,
    named,
    press: (name) => named("button", name).click(),
    see: (words) => text(words).waitFor(),
    miss: (words) => text(words).waitFor({ state: "hidden" }),
    box: (name) => named("textbox", name),
    /** Waits for a box to hold this text. */
    holds: async (name, value) =>
      page.waitForFunction(
        ([box, value]) => box.value === value,
        [await named("textbox", name).elementHandle(), value],
      ),
    choose: (name, label) => page.getByRole("combobox", { name }).selectOption({ label }),
    send: (label, files) =>
      page.getByLabel(label).setInputFiles(
        Object.entries(files).map(([name, content]) => ({
          name,
          mimeType: "text/plain",
          buffer: Buffer.from(content),
        })),
      ),
    /** The text of the file that a button saves. */
    saved: async (name) => {
      const [download] = await Promise.all([page.waitForEvent("download"), named("button", name).click()]);
      return readFile(await download.path(), "utf8");
    },
    /** The error that stands beside a field. */
    faultAt: async (name) => {
      const field = page.locator(".field.wrong", { has: page.getByText(name, { exact: true }) });
      return field.getByRole("alert").textContent();
    },
  };
}

/**
 * Gives `journey`, which runs steps at a phone's width against each host. A journey also fails on any script error,
 * foreign request, sideways scrolling, flag or backtick.
 */
export function journeys() {
  let world;
  before(async () => (world = await start()));
  after(() => world?.stop());
  return (name, hash, steps, hosts = ["server", "static"]) => {
    for (const host of hosts) {
      test(`${name} (${host})`, async () => {
        const url = world.urls[host];
        const context = await world.browser.newContext({ viewport: { width: 375, height: 667 } });
        try {
          const page = await context.newPage();
          const faults = [];
          page.on("pageerror", (error) => faults.push(error.message));
          page.on("console", (message) => {
            // A worker learns of Stop from an address that is gone.
            if (message.type() === "error" && !message.location().url.startsWith("blob:"))
              faults.push(message.text());
          });
          page.on(
            "request",
            (request) =>
              request.url().startsWith("blob:") ||
              request.url().startsWith(url) ||
              faults.push(request.url()),
          );
          await page.goto(url + hash);
          await steps({ ...handsOn(page), url, world });
          if (!page.isClosed()) {
            assert.ok(
              await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
              "it scrolls sideways",
            );
            assert.doesNotMatch(await page.locator("main").innerText(), /`|--[a-z]|undefined|NaN/);
          }
          assert.deepEqual(faults, []);
        } finally {
          await context.close();
        }
      });
    }
  };
}
