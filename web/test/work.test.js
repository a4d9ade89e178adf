// The demo page loses none of its user's work, and gives all of it back.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { zipSync } from "fflate";
import { difference, ffmpeg, folder, gobo, renderNatively, rgbaOf, run } from "./support/native.js";
import { button, cards, complaint, drop, dropOn, open, save, server } from "./support/site.js";

const probe = (file, entries) =>
  String(run("ffprobe", ["-v", "error", "-count_packets", "-show_entries", entries, "-of", "csv=p=0", file])).trim();
const hasCards = (page, ...names) =>
  page.waitForFunction(
    (wanted) => [...document.querySelectorAll("#chain .title label")].map((card) => card.textContent).join() === wanted,
    names.join(),
  );
const isLoaded = (page) => page.locator("#use-demo[aria-pressed=true]").waitFor();

async function shows(page, expected) {
  for (let tries = 0; tries < 40; ++tries) {
    if (rgbaOf(await save(page, "Snapshot")).equals(expected)) return;
    await page.waitForTimeout(250);
  }
  assert.fail("the snapshot never became the expected picture");
}

mkdirSync(join(folder, "pal"));
writeFileSync(join(folder, "pal/Ink.gpl"), "GIMP Palette\r\n0 0 40\r\n255 200 0\r\n");

test("the chain, the editor and a palette outlast a reload, a new visit and the network", async (t) => {
  const page = await open(t);
  await button(page, "Shader editor").click();
  await button(page, "Run").click();
  await drop(page, "pal/Ink.gpl");
  await hasCards(page, "gameboy", "custom.fs", "dither");
  assert.match(await page.locator("#verdict").textContent(), /switched off/);
  await button(page, "Run").click();
  assert.equal(await page.locator("#verdict").textContent(), "Running as custom.fs");
  await page.getByLabel("Shader source").fill("half a thought");
  await page.locator("#verdict.bad").waitFor();
  const expected = rgbaOf(await save(page, "Snapshot"));

  await page.waitForFunction(() => navigator.serviceWorker.controller);
  for (const comeBack of [() => page.reload(), () => page.goto(`${server.url}?again`)]) {
    await comeBack();
    await isLoaded(page);
    await drop(page, "still.png");
    await page.locator("#picture[width='320']").waitFor();
    assert.equal(await page.locator("#code").inputValue(), "half a thought");
    assert.equal(difference(rgbaOf(await save(page, "Snapshot")), expected).mean, 0);
    server.isDown = true;
  }
  server.isDown = false;
});

test("tiles, links and moves can be gone back on, and the keyboard keeps its place", async (t) => {
  const page = await open(t);
  assert.deepEqual(await page.locator(".pick[aria-pressed=true]").allTextContents(), ["handheld"]);
  for (const name of ["blur", "invert"]) await button(page, `Add ${name} to the chain`).click();
  await button(page, "Move invert earlier").focus();
  for (let i = 0; i < 3; ++i) await page.keyboard.press("Space");
  assert.deepEqual(await cards(page), ["invert", "gameboy", "blur"]);
  assert.equal(await page.locator("#chain [name=enabled]:checked").count(), 3);

  await button(page, "Copy link").click();
  await page.waitForURL(/#version=2/);
  const link = page.url();
  await button(page, "dither").click();
  await page.getByLabel("Choose kernel").selectOption("atkinson");
  await page.waitForURL(/atkinson/);
  await page.goBack();
  await hasCards(page, "invert", "gameboy", "blur");
  assert.equal(page.url(), link);
  await page.goForward();
  await hasCards(page, "dither");
  assert.equal(await page.getByLabel("kernel", { exact: true }).inputValue(), "atkinson");

  await button(page, "sobel").click();
  await page.keyboard.press("Control+z");
  await hasCards(page, "dither");
  await button(page, "Redo").click();
  await hasCards(page, "sobel");
});

test("a desktop preset finds its files by name or in a folder, and is exported with them", async (t) => {
  const page = await open(t);
  gobo(
    "run",
    "demo",
    "-e",
    "dither",
    "palette=pal/Ink.gpl",
    "--frames",
    "1",
    "-o",
    "null",
    "--save-preset",
    "sub.toml",
  );
  ffmpeg("-i", "still.png", "-vf", "scale=2400:1350", "large.png");
  await drop(page, "large.png", "sub.toml", "pal/Ink.gpl");
  await page.locator("#picture[width='1920']").waitFor();
  const expected = renderNatively("large.png", "--preset", "sub.toml");
  assert.equal(difference(rgbaOf(await save(page, "Snapshot")), expected).mean, 0);

  await button(page, "invert").click();
  for (const name of ["sub.toml", "still.png", "pal"])
    cpSync(join(folder, name), join(folder, "look", name), { recursive: true });
  writeFileSync(join(folder, "look/Ink.gpl"), "not this one");
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(folder, "look")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await devtools.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  await page.locator("#picture[width='320']").waitFor();
  run("unzip", ["-o", await save(page, "Export preset"), "-d", "exported"]);
  const exported = renderNatively("still.png", "--preset", "exported/gobo.toml");
  assert.equal(difference(exported, renderNatively("still.png", "--preset", "sub.toml")).mean, 0);

  ffmpeg("-f", "lavfi", "-i", "color=black:s=1x1,format=rgb24,pad=2:1:0:0:0x00ff00", "-frames:v", "1", "swatch.png");
  await dropOn(page.getByLabel("palette", { exact: true }), "swatch.png");
  await page.waitForFunction(() => history.state.work.files.includes("swatch.png"));
  const swatched = renderNatively("still.png", "-e", "dither", "palette=swatch.png");
  assert.equal(difference(rgbaOf(await save(page, "Snapshot")), swatched).mean, 0);
});

test("a clip keeps its sound in a recording, and every frame too in an export", async (t) => {
  const page = await open(t);
  const inputs = [
    "-f",
    "lavfi",
    "-i",
    "color=red:s=160x96:r=60:d=1,drawbox=w=80:c=blue:t=fill",
    "-f",
    "lavfi",
    "-i",
    "sine=440:d=1",
  ];
  ffmpeg(...inputs, "flat.mp4");
  ffmpeg("-i", "flat.mp4", "-c", "copy", "-metadata:s:v", "rotate=90", "clip.mp4");
  await button(page, "invert").click();
  await drop(page, "clip.mp4");
  await page.locator("#picture[width='96']").waitFor();
  const loudest = (file) => {
    const samples = ffmpeg("-i", file, "-vn", "-ac", "1", "-f", "s8", "-");
    return new Int8Array(samples).reduce((most, sample) => Math.max(most, sample), 0);
  };
  await button(page, "Record").click();
  await page.getByText(/Stop 0:0[2-9]|Stop 0:[1-5]/).waitFor();
  assert.ok(loudest(await save(page, "Stop and save")) > 8);

  const exported = await save(page, "Export video");
  assert.match(probe(exported, "stream=width,height,nb_read_packets"), /^96,160,60\b/);
  assert.ok(loudest(exported) > 8);
  assert.ok(difference(rgbaOf(exported), renderNatively("clip.mp4", "-e", "invert")).mean < 8);
});

test("when the camera ends, the recording is saved and the page no longer looks live", async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    const real = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (wanted) => (globalThis.camera = await real(wanted));
  });
  await button(page, "My camera").click();
  await page.locator("#use-camera[aria-pressed=true]").waitFor();
  await button(page, "Record").click();
  await page.getByText(/Stop 0:0[2-9]|Stop 0:[1-5]/).waitFor();
  await Promise.all([page.waitForEvent("download"), page.evaluate("camera.getTracks()[0].stop()")]);
  assert.match(await complaint(page), /camera or stream has ended/);
  const shown = await page.locator("#record, #rate, #sources [aria-pressed=true]").allTextContents();
  assert.deepEqual(shown, ["Record", "Stopped"]);
});

test("a file that replaces one of its name is kept, and is a step to undo", async (t) => {
  const page = await open(t);
  const looks = [];
  for (const colors of ["000000\nff0000", "0000ff\nffff00"]) {
    writeFileSync(join(folder, "mine.hex"), colors);
    looks.push(renderNatively("still.png", "-e", "dither", "palette=mine.hex"));
    await drop(page, "mine.hex", "still.png");
    await shows(page, looks.at(-1));
  }
  await button(page, "Undo").click();
  await shows(page, looks[0]);
  await button(page, "Redo").click();
  await shows(page, looks[1]);
  await page.reload();
  await isLoaded(page);
  await drop(page, "still.png");
  await shows(page, looks[1]);
});

test("work that another tab has replaced is an undo away on the next visit", async (t) => {
  const page = await open(t);
  await button(page, "sobel").click();
  await page.evaluate(() => {
    const other = { ...JSON.parse(localStorage.getItem("gobo.work")), chain: [{ name: "edges" }], text: "a thought" };
    return new Promise((done) => setTimeout(() => done(localStorage.setItem("gobo.work", JSON.stringify(other))), 500));
  });
  await button(page, "invert").click();
  await page.goto(`${server.url}?again`);
  await isLoaded(page);
  await hasCards(page, "invert");
  await button(page, "Undo").click();
  await hasCards(page, "edges");
  assert.equal(await page.locator("#code").inputValue(), "a thought");
});

test("a zip's picture is the source, a vertex shader runs, and a large snapshot has the earlier frames", async (t) => {
  const page = await open(t);
  const header = (more) => `/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]${more}}*/\n`;
  writeFileSync(join(folder, "flip.fs"), `${header("")}void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage); }`);
  writeFileSync(
    join(folder, "flip.vs"),
    "void main() { isf_vertShaderInit(); isf_FragNormCoord.y = 1.0 - isf_FragNormCoord.y; }",
  );
  const names = ["flip.fs", "flip.vs", "still.png"];
  writeFileSync(
    join(folder, "flip.zip"),
    zipSync(Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name))]))),
  );
  await drop(page, "flip.zip");
  await shows(page, renderNatively("still.png", "-e", "./flip.fs"));

  writeFileSync(
    join(folder, "rise.fs"),
    `${header(', "PASSES": [{"TARGET": "sum", "PERSISTENT": true}]')}void main() { gl_FragColor = IMG_THIS_PIXEL(sum) + 0.25; }`,
  );
  ffmpeg("-i", "still.png", "-vf", "scale=2000:20", "wide.png");
  await drop(page, "rise.fs", "wide.png");
  await shows(page, Buffer.alloc(2000 * 20 * 4, 255));
});
