// Chromium with a webcam fed from a clip, and a static server that sends no special headers.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import sirv from "sirv";

/** `camera` is a Y4M file. Without `allow`, the browser refuses every page the camera. */
function commandFor({ camera, allow = true, flags = [] } = {}) {
  return {
    executablePath: process.env.GOBO_CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: [
      ...["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--js-flags=--expose-gc"],
      ...["--disable-quic", "--disable-features=WebRtcHideLocalIpsWithMdns", "--allow-loopback-in-peer-connection"],
      "--use-fake-device-for-media-stream",
      allow ? "--use-fake-ui-for-media-stream" : "--use-fake-ui-for-media-stream=deny",
      ...(camera ? [`--use-file-for-fake-video-capture=${camera}`] : []),
      ...flags,
    ],
  };
}

export const launch = (options) => chromium.launch(commandFor(options));

/** Playwright's own Chromium keeps every tab visible and unthrottled. This one treats them as a user's does. */
export async function launchWithTabs(profile, options) {
  const { executablePath, args } = commandFor(options);
  const own = [
    "--headless",
    "--no-sandbox",
    "--disable-background-networking",
    "--remote-debugging-port=0",
    `--user-data-dir=${profile}`,
  ];
  const child = spawn(executablePath, [...args, ...own, "about:blank"], { stdio: ["ignore", "ignore", "pipe"] });
  const address = await new Promise((resolve, reject) => {
    child.once("exit", () => reject(new Error("Chromium did not start")));
    createInterface(child.stderr).on("line", (line) => /ws:\S+/.test(line) && resolve(/ws:\S+/.exec(line)[0]));
  });
  const [context] = (await chromium.connectOverCDP(address, { noDefaults: true })).contexts();
  return { context, close: () => child.kill() && once(child, "exit") };
}

/** A path is looked for in each folder in turn. */
export async function serve(...folders) {
  const handlers = folders.map((folder) => sirv(folder, { dev: true }));
  const server = createServer((request, response) => {
    if (served.isDown) return request.socket.destroy();
    const pass = (index) => handlers[index](request, response, handlers[index + 1] && (() => pass(index + 1)));
    pass(0);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const served = {
    isDown: false,
    url: `http://127.0.0.1:${server.address().port}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return served;
}

/** `page.faults` collects uncaught errors, and what WebGL complains of. */
export async function visit(browser, url, options = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(Number(process.env.TMO ?? 120_000));
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (message) => {
    if (/INVALID_|Too many active WebGL|Content Security Policy/.test(message.text())) page.faults.push(message.text());
  });
  await page.goto(url);
  return page;
}
