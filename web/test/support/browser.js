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

/** Playwright keeps every tab visible and unthrottled, so this tab is driven without it. */
export async function openTab(url, profile, options) {
  const { executablePath, args } = commandFor(options);
  const own = [
    "--headless",
    "--no-sandbox",
    "--disable-background-networking",
    "--remote-debugging-port=0",
    `--user-data-dir=${profile}`,
  ];
  const child = spawn(executablePath, [...args, ...own, "about:blank"], { stdio: ["ignore", "ignore", "pipe"] });
  const host = await new Promise((resolve, reject) => {
    child.once("exit", () => reject(new Error("Chromium did not start")));
    createInterface(child.stderr).on("line", (line) => /ws:\/\//.test(line) && resolve(line.split("/")[2]));
  });
  const newTab = async () => (await fetch(`http://${host}/json/new`, { method: "PUT" })).json();
  const socket = new WebSocket((await newTab()).webSocketDebuggerUrl);
  await once(socket, "open");
  const send = async (method, params) => {
    socket.send(JSON.stringify({ id: 1, method, params }));
    const { result, error } = JSON.parse((await once(socket, "message"))[0].data);
    if (error ?? result.exceptionDetails) throw new Error(JSON.stringify(error ?? result.exceptionDetails));
    return result;
  };
  await send("Page.navigate", { url });
  return {
    async run(work) {
      const expression = `import("/test/support/kit.js").then(${work})`;
      return (await send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true })).result.value;
    },
    hide: newTab,
    close: () => child.kill() && once(child, "exit"),
  };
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
  page.setDefaultTimeout(120_000);
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (message) => {
    if (/INVALID_|Too many active WebGL|Content Security Policy/.test(message.text())) page.faults.push(message.text());
  });
  await page.goto(url);
  return page;
}
