// The demo page in Chromium, and what a visitor does to it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { launch, serve, visit } from "./browser.js";
import { folder, gobo, makeCamera, root } from "./native.js";

export let server, browser;
before(async () => {
  server = await serve(join(root, "build/web/site"));
  browser = await launch({ camera: makeCamera() });
  gobo("run", "demo", "--size", "320x180", "-q", "-o", "still.png");
});
after(async () => {
  await browser.close();
  server.close();
});

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const cards = (page) => page.locator("#chain .title label").allTextContents();
export const linkTo = (chain) => `${server.url}#${new URLSearchParams({ chain: JSON.stringify(chain) })}`;

export async function choose(page, name, ...files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).click()]);
  await chooser.setFiles(files.map((file) => join(folder, file)));
}

export async function save(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  await download.saveAs(join(folder, download.suggestedFilename()));
  return download.suggestedFilename();
}

/** With a small picture as its source, which spares a software renderer. */
export async function open(t, url = server.url, options = {}) {
  const page = await visit(browser, url, { viewport: { width: 1000, height: 640 }, ...options });
  t.after(async () => {
    await page.close();
    assert.deepEqual(page.faults, []);
  });
  await page.locator("#use-demo[aria-pressed=true]").waitFor();
  await choose(page, "A file…", "still.png");
  await page.locator("#use-file[aria-pressed=true]").waitFor();
  return page;
}

export const drop = (page, ...names) => dropOn(page.locator("body"), ...names);

export async function dropOn(target, ...names) {
  const types = { png: "image/png", jpg: "image/jpeg", mp4: "video/mp4" };
  const files = names.map((name) => [
    name.replace(/.*\//, ""),
    readFileSync(join(folder, name), "base64"),
    types[name.slice(-3)],
  ]);
  const dataTransfer = await target.page().evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, bytes, type] of files)
      transfer.items.add(new File([Uint8Array.fromBase64(bytes)], name, { type }));
    return transfer;
  }, files);
  await target.dispatchEvent("drop", { dataTransfer });
}

export async function complaint(page) {
  return page.locator("#message.bad").textContent();
}
