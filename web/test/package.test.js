// The packed tarball, installed in a new project outside the checkout.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import * as vite from "vite";
import webpack from "webpack";
import { launch, serve, visit } from "./support/browser.js";
import { folder, makeCamera, root, run } from "./support/native.js";

const project = join(folder, "project");
const write = (name, text) => writeFileSync(join(project, name), text);
const html = (script) =>
  `<!doctype html><meta charset="utf-8"><canvas></canvas><script type="module"${script}</script>`;

const threeLines = /```js\n(const gobo = .*\n.*\n.*\n)```/.exec(readFileSync(join(root, "README.md"), "utf8"))[1];
const program = (from) => `import { Gobo } from "${from}";
const canvas = document.querySelector("canvas");
${threeLines}
gobo.onframe = () => {
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  context.drawImage(canvas, 0, 0);
  const pixels = new Uint32Array(context.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
  globalThis.shown = { width: canvas.width, colors: [...new Set(pixels)] };
};`;

let browser;
before(async () => {
  mkdirSync(project);
  const { version } = JSON.parse(readFileSync(join(root, "web/package.json"), "utf8"));
  write("package.json", '{ "private": true, "type": "module" }');
  run("npm", ["install", "--offline", "--no-audit", join(root, `build/web/gobo-${version}.tgz`)], project);
  write("main.js", program("gobo"));
  write("index.html", html(' src="./main.js">'));
  browser = await launch({ camera: makeCamera() });
});
after(() => browser.close());

async function assertShowsGameBoy(url) {
  const page = await visit(browser, url);
  const { width, colors } = await (await page.waitForFunction("globalThis.shown")).jsonValue();
  await page.close();
  // The four shades and the grid, as ABGR.
  const gameBoy = [0xff14200c, 0xff386a34, 0xff30b88c, 0xff9af4e2, 0xff2c6439];
  assert.deepEqual([width, colors.filter((color) => !gameBoy.includes(color)), page.faults], [320, [], []]);
  assert.ok(colors.length >= 4);
}

async function assertServes(t, below, path = "") {
  const server = await serve(join(project, below));
  t.after(() => server.close());
  await assertShowsGameBoy(server.url + path);
}

test("the README's three lines run from a plain script", async (t) => {
  write("plain.html", html(`>${program("./node_modules/gobo/dist/index.js")}`));
  await assertServes(t, "", "plain.html");
});

test("they run from Vite's development server", async (t) => {
  const server = await vite.createServer({ root: project, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await server.listen();
  await assertShowsGameBoy(server.resolvedUrls.local[0]);
});

test("they run from Vite's build", async (t) => {
  await vite.build({ root: project, logLevel: "error", build: { outDir: "by-vite" } });
  await assertServes(t, "by-vite");
});

test("they run from webpack's build", async (t) => {
  const output = { path: join(project, "by-webpack") };
  const stats = await promisify(webpack)({
    mode: "production",
    context: project,
    entry: "./main.js",
    output,
    performance: false,
  });
  assert.deepEqual([...stats.compilation.errors, ...stats.compilation.warnings], []);
  write("by-webpack/index.html", '<!doctype html><canvas></canvas><script src="main.js"></script>');
  await assertServes(t, "by-webpack");
});

test("the types take the right parameters, and refuse the wrong ones", () => {
  const lines = [
    'import type { Gobo } from "gobo"; declare const gobo: Gobo;',
    'gobo.setChain([{ name: "ascii", params: { cell: 8, color: "mono" } }, { name: "my.fs", params: { any: 1 } }]);',
    'gobo.setChain([{ name: "lens", params: { center: [0, 1] } }, { name: "dither", params: { palette: "a.gpl" } }]);',
    'gobo.setChain([{ name: "gamboy" }]);',
    'gobo.setChain([{ name: "ascii", params: { cel: 8 } }]);',
    'gobo.setChain([{ name: "ascii", params: { color: "red" } }]);',
    'gobo.setChain([{ name: "gameboy", params: { tile: "8" } }]);',
  ];
  write("typed.ts", lines.join("\n"));
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  assert.throws(
    () => run(join(root, "web/node_modules/.bin/tsc"), [...flags, "typed.ts"], project),
    ({ stdout }) => {
      assert.deepEqual(
        String(stdout).match(/^\S+\(\d+/gm),
        [4, 5, 6, 7].map((line) => `typed.ts(${line}`),
      );
      return true;
    },
  );
});

test("the WebAssembly and the JavaScript are under 795 kB gzipped", (t) => {
  const dist = join(project, "node_modules/gobo/dist");
  const code = readdirSync(dist).filter((name) => /\.(js|wasm)$/.test(name));
  const size = code.reduce((sum, name) => sum + gzipSync(readFileSync(join(dist, name)), { level: 9 }).length, 0);
  t.diagnostic(`${size} bytes`);
  assert.ok(code.includes("gobo-engine.wasm") && size < 795_000, `${size} bytes`);
});
