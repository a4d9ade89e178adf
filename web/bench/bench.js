// node bench/bench.js CLIP: the web build beside the desktop program, a bare WebGL2 copy and Babylon.js, in one run.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { launch, serve, visit } from "../test/support/browser.js";
import { argumentsOf, ffmpeg, folder, gobo, root, run } from "../test/support/native.js";

const rounds = 5;
const frames = 30;
const kernels = [
  { name: "ascii" },
  { name: "dither" },
  { name: "dither", params: { stable: false } },
  { name: "dither", params: { palette: "pico-8" } },
];
const babylon = ["@babylonjs/controls@2.0.0-alpha.4", "@babylonjs/core@5.57.1"];

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const row = (...cells) => console.log(`| ${cells.map((cell) => cell.toFixed?.(2) ?? cell).join(" | ")} |`);

function nativeTime(effect) {
  gobo("run", "%d.png", ...argumentsOf([effect]), "--threads", "1", "-o", "null", "--stats", "stats.json", "-y", "-q");
  return JSON.parse(readFileSync(join(folder, "stats.json"))).effects[0].ms;
}

async function timeKernels(page) {
  const peers = await page.evaluateHandle(async (frames) => {
    const kit = await import("/test/support/kit.js");
    const pictures = await Promise.all(Array.from({ length: frames }, (_, i) => kit.picture(`${i + 1}.png`)));
    return { gobo: await kit.create(), pictures };
  }, frames);
  const webTime = (effect) =>
    peers.evaluate(({ gobo, pictures }, effect) => {
      gobo.setChain([]);
      gobo.setChain([effect]);
      for (const [i, picture] of pictures.entries()) {
        gobo.render(picture, { time: i / 30, alpha: false });
      }
      return gobo.times()[0];
    }, effect);

  row("1080p RGB, ms a frame", "WebAssembly", "Native, one thread", "Ratio");
  for (const effect of kernels) {
    // The browser optimises code once it has run for a while.
    await webTime(effect);
    const [web, native] = [[], []];
    for (let round = 0; round < rounds; ++round) {
      web.push(await webTime(effect));
      native.push(nativeTime(effect));
    }
    row(argumentsOf([effect]).slice(1).join(" "), median(web), median(native), median(web) / median(native));
  }
}

async function timeShader(page) {
  const times = await page.evaluate(async () => {
    const kit = await import("/test/support/kit.js");
    const { bareCopy } = await import("/bench/bare-copy.js");
    const video = await kit.play(await navigator.mediaDevices.getUserMedia({ video: { width: 1280, height: 720 } }));
    const gobo = await kit.create([{ name: "gameboy" }]);
    const bare = Object.assign(kit.newCanvas(), { width: video.videoWidth, height: video.videoHeight });
    const peers = [
      [gobo.canvas, (source) => gobo.render(source)],
      [bare, bareCopy(bare)],
    ];
    // Showing them would take time from a software renderer.
    for (const element of [video, gobo.canvas, bare]) element.hidden = true;
    const times = [[], []];
    for (let frame = 0; frame < 200; ++frame) {
      await kit.nextFrame(video);
      const [canvas, draw] = peers[frame % 2];
      const gl = canvas.getContext("webgl2");
      const began = performance.now();
      draw(video);
      // Reading one pixel waits for the GPU.
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
      times[frame % 2].push(performance.now() - began);
    }
    return times;
  });
  const [ours, bare] = times.map(median);
  row("720p webcam, ms a frame", "gameboy", "Bare WebGL2 copy", "Ratio");
  row("SwiftShader", ours, bare, ours / bare);
}

function gzippedKilobytes(directory) {
  const files = readdirSync(directory, { recursive: true }).filter((name) => /\.(js|wasm)$/.test(name));
  return (
    files.reduce((sum, name) => sum + gzipSync(readFileSync(join(directory, name)), { level: 9 }).length, 0) / 1000
  );
}

async function measureSizes() {
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  run("npm", ["install", "--no-audit", "--ignore-scripts", ...babylon]);
  const entry = join(folder, "filter.js");
  writeFileSync(
    entry,
    'import { ImageFilter } from "@babylonjs/controls/dist/src/imageFilter"; globalThis.kept = ImageFilter;',
  );
  await build({ root: folder, logLevel: "error", build: { outDir: "babylon", rollupOptions: { input: entry } } });
  row("kB gzipped", "Gobo", "Babylon.js ImageFilter");
  row(
    "JavaScript and WebAssembly",
    gzippedKilobytes(join(root, "web/dist")),
    gzippedKilobytes(join(folder, "babylon")),
  );
}

// Forward and then backward, so that a short clip gives enough frames with no cut.
const there = `trim=end_frame=${frames / 2},split[a][b];[b]reverse[r];[a][r]concat,setpts=N/30/TB`;
const clip = ["-i", `file:${process.argv[2]}`, "-an", "-r", "30", "-vf"];
ffmpeg(...clip, `${there},scale=1920:1080:flags=lanczos,setsar=1`, "-compression_level", "1", "%d.png");
ffmpeg(...clip, `${there},scale=1280:720,format=yuv420p`, "camera.y4m");

const server = await serve(folder, join(root, "web"));
const browser = await launch({ camera: join(folder, "camera.y4m") });
console.log(`Chromium ${browser.version()}`);
for (const measure of [timeKernels, timeShader]) {
  const page = await visit(browser, `${server.url}test/support/page.html`);
  await measure(page);
  await page.close();
}
await browser.close();
server.close();
await measureSizes();
