// The demo page, used as a visitor would use it.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { difference, ffmpeg, folder, renderNatively, rgbaOf, run } from "./support/native.js";
import { button, cards, choose, complaint, drop, linkTo, open, save, server } from "./support/site.js";

test("the keyboard builds a chain, and the snapshot, the preset and the link all hold it", async (t) => {
  const page = await open(t);
  await button(page, "sobel").press("Enter");
  await button(page, "Add dither to the chain").press("Space");
  await page.getByLabel("scale", { exact: true }).press("ArrowRight");
  await page.getByLabel("palette", { exact: true }).fill("pico-8");
  await page.keyboard.press("Enter");
  await page.getByLabel("stable", { exact: true }).last().press("Space");
  await button(page, "Move dither earlier").press("Enter");
  assert.deepEqual(await cards(page), ["dither", "sobel"]);
  assert.equal(await page.locator("#chain > li:first-child :focus").count(), 1);

  const snapshot = rgbaOf(await save(page, "Snapshot"));
  const expected = renderNatively(
    "still.png",
    "-e",
    "dither",
    "scale=2",
    "stable=false",
    "palette=pico-8",
    "-e",
    "sobel",
  );
  assert.equal(difference(snapshot, expected).mean, 0);
  assert.equal(
    difference(renderNatively("still.png", "--preset", await save(page, "Export preset")), expected).mean,
    0,
  );

  await button(page, "Copy link").click();
  await page.waitForURL(/#version=2&chain=/);
  const link = page.url();
  await button(page, "invert").click();
  assert.match(page.url(), /invert/);
  await page.goto("about:blank");
  const other = await open(t, link);
  assert.equal(difference(rgbaOf(await save(other, "Snapshot")), expected).mean, 0);
});

test("a link from the first release looks as it did, and one from a later one is refused", async (t) => {
  const page = await open(t, linkTo([{ name: "ascii", enabled: true, params: { cell: 12 } }]));
  const expected = renderNatively("still.png", "-e", "ascii", "cell=12", "match=tone", "fill=0", "autolight=0");
  assert.equal(difference(rgbaOf(await save(page, "Snapshot")), expected).mean, 0);
  await page.goto(`${linkTo([{ name: "invert" }])}&version=3`);
  await page.getByText("newer Gobo").waitFor();
});

test("at a phone's width, the camera is recorded, every tile is pictured, and nothing is sent", async (t) => {
  const page = await open(t, server.url, { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true });
  await page.locator("#gallery[aria-busy=false]").waitFor();
  const pictures = await page.locator(".tiles canvas").evaluateAll((all) => all.map((canvas) => canvas.toDataURL()));
  assert.ok(pictures.length >= 24 && new Set(pictures).size === pictures.length);

  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await button(page, "My camera").tap();
  await page.locator("#use-camera[aria-pressed=true]").waitFor();
  await button(page, "Record").tap();
  await page.locator("#picture").evaluate(async (canvas) => {
    const video = Object.assign(document.createElement("video"), { srcObject: canvas.captureStream(), muted: true });
    await video.play();
    for (let i = 0; i < 20; ++i) await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
  });
  await button(page, "Demo scene").tap();
  assert.match(await complaint(page), /stop it before changing the source/);
  const recording = await save(page, "Stop and save");
  const probe = ["-v", "error", "-count_frames", "-show_entries", "stream=width,nb_read_frames", "-of", "csv=p=0"];
  const [width, frames] = String(run("ffprobe", [...probe, recording]))
    .split(",")
    .map(Number);
  assert.ok(width === 320 && frames >= 5, `${frames} frames, ${width} wide`);
  const [red, green, blue] = ffmpeg("-i", recording, "-vf", "scale=1:1,format=rgb24", "-f", "rawvideo", "-");
  assert.ok(green > red && green > blue, "it is a Game Boy");
  assert.deepEqual(
    requests.filter((url) => !url.startsWith("blob:")),
    [],
  );

  for (const name of ["skin", "Shader editor"]) {
    await button(page, name).tap();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  }
});

test("the editor marks an error's line, and text from shaders, presets and links stays text", async (t) => {
  const page = await open(t);
  const markup = "<b id=marked>bold</b>";
  const header = JSON.stringify({ DESCRIPTION: markup, INPUTS: [{ NAME: "glow", TYPE: "float" }] });
  const shader = (color) => `/*${header}*/\nvoid main() {\n  gl_FragColor = ${color};\n}`;
  await button(page, "Shader editor").click();
  await button(page, "Run").click();
  assert.deepEqual(await cards(page), ["gameboy", "custom.fs"]);
  await page.getByLabel("Shader source").fill(shader("nothing"));
  assert.equal(await page.locator("#lines .bad").textContent(), "3");
  await page.getByLabel("Shader source").fill(shader("vec4(glow)"));
  await page.locator("#lines .bad").waitFor({ state: "detached" });
  assert.equal(await page.locator("#chain .hint").last().textContent(), markup);
  assert.equal(await page.getByLabel("glow", { exact: true }).count(), 1);
  await button(page, "Copy link").click();
  assert.match(await complaint(page), /built-in effects only/);

  writeFileSync(join(folder, "marked.toml"), `version = 1\n[[effect]]\nname = "ascii"\n"${markup}" = 1`);
  await choose(page, "Import preset", "marked.toml");
  await page.getByText(`marked.toml:4: unknown key '${markup}'`).waitFor();
  await page.goto(linkTo([{ name: markup }]));
  await page.getByText(`and '${markup}' is not one`).waitFor();
  await page.goto(linkTo([{ name: "ascii" }]).slice(0, -3));
  await page.getByText("cut off or damaged").waitFor();
  assert.deepEqual([await cards(page), await page.locator("#marked").count()], [["gameboy", "custom.fs"], 0]);
});

test("dropped files: a video, a preset with its palette, and one that is neither", async (t) => {
  const page = await open(t);
  ffmpeg("-f", "lavfi", "-i", "color=white:s=96x64:d=1", "white.mp4");
  writeFileSync(join(folder, "ink.hex"), "000000\r\nffffee\r\n");
  writeFileSync(join(folder, "Look.TOML"), 'version = 1\n[[effect]]\nname = "dither"\nparams.palette = "ink.hex"');
  await drop(page, "white.mp4");
  await page.locator("#picture[width='96']").waitFor();
  await drop(page, "ink.hex", "Look.TOML");
  await page.getByLabel("palette", { exact: true }).waitFor();
  writeFileSync(join(folder, "notes.doc"), "no video");
  await drop(page, "notes.doc");
  assert.match(await complaint(page), /^notes\.doc: this browser cannot play/);
  await page.keyboard.press("Escape");
  assert.equal(await page.locator("#message").textContent(), "");
  assert.deepEqual([...new Set(rgbaOf(await save(page, "Snapshot")))], [0xff, 0xee]);
  await button(page, "Copy link").click();
  assert.match(await complaint(page), /cannot carry the file 'ink\.hex'/);
});

test("a palette alone is put to use, and the effects that were there are kept, switched off", async (t) => {
  const page = await open(t);
  writeFileSync(join(folder, "Two.HEX"), "110000\nee0000");
  await drop(page, "Two.HEX");
  await page.getByLabel("palette", { exact: true }).waitFor();
  assert.deepEqual(await cards(page), ["gameboy", "dither"]);
  const expected = renderNatively("still.png", "-e", "dither", "palette=Two.HEX");
  assert.equal(difference(rgbaOf(await save(page, "Snapshot")), expected).mean, 0);
});

test("the editor's shader is exported with its preset, and outlives a dropped one", async (t) => {
  const page = await open(t);
  const shader = (color) => `/*{}*/\nvoid main() { gl_FragColor = vec4(${color}, 1); }`;
  await button(page, "Shader editor").click();
  await page.getByLabel("Shader source").fill(shader("0, 0, 1"));
  await button(page, "Run").click();
  writeFileSync(join(folder, "red.fs"), shader("1, 0, 0"));
  await drop(page, "red.fs");
  await page.waitForFunction(() => document.querySelector("#code").value.includes("1, 0, 0"));
  await button(page, "Undo").click();

  run("unzip", ["-o", await save(page, "Export preset")]);
  assert.deepEqual([...renderNatively("still.png", "--preset", "gobo.toml").subarray(0, 4)], [0, 0, 255, 255]);
});

test("the picture stays in view while the gallery is scrolled to its end", async (t) => {
  const page = await open(t);
  for (const [width, height] of [
    [1366, 768],
    [844, 390],
    [320, 640],
  ]) {
    await page.setViewportSize({ width, height });
    await page.locator("#presets button").last().scrollIntoViewIfNeeded();
    const box = await page.locator("#picture").boundingBox();
    assert.ok(box.y >= 0 && box.y + box.height <= height, `at ${width} by ${height}: ${JSON.stringify(box)}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  }
});
