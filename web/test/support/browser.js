// Chromium with a webcam fed from a clip, and a static server that sends no special headers.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { chromium } from "playwright-core";
import sirv from "sirv";

/** `camera` is a Y4M file. Without `allow`, the browser refuses every page the camera. */
export function launch({ camera, allow = true, flags = [] } = {}) {
  return chromium.launch({
    executablePath: process.env.GOBO_CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: [
      ...["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--js-flags=--expose-gc"],
      ...["--disable-quic", "--disable-features=WebRtcHideLocalIpsWithMdns", "--allow-loopback-in-peer-connection"],
      "--use-fake-device-for-media-stream",
      allow ? "--use-fake-ui-for-media-stream" : "--use-fake-ui-for-media-stream=deny",
      ...(camera ? [`--use-file-for-fake-video-capture=${camera}`] : []),
      ...flags,
    ],
  });
}

/** A path is looked for in each folder in turn. */
export async function serve(...folders) {
  const handlers = folders.map((folder) => sirv(folder, { dev: true }));
  const server = createServer((request, response) => {
    const pass = (index) => handlers[index](request, response, handlers[index + 1] && (() => pass(index + 1)));
    pass(0);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** `page.faults` collects uncaught errors, and what WebGL complains of. */
export async function visit(browser, url, options = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(120_000);
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (message) => {
    if (/INVALID_|Too many active WebGL|Content Security Policy/.test(message.text())) page.faults.push(message.text());
  });
  await page.goto(url);
  return page;
}
