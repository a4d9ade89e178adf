import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch, visit } from "./support/browser.js";
import { argumentsOf, folder, refusalOf } from "./support/native.js";
import { chromiumOnly, useRig } from "./support/rig.js";

const rig = useRig({ allow: false });

test("a bad chain gets the desktop's message, and the last good one stays", async () => {
  const files = { "junk.ttf": "no font", "junk.gpl": "GIMP Palette\n1 2\n", "junk.glb": "glTF" };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const cases = [
    ["UsageError", { name: "gamboy" }],
    ["UsageError", { name: "ascii", params: { cel: 8 } }],
    ["UsageError", { name: "ascii", params: { cell: 2.5 } }],
    ["UsageError", { name: "gameboy", params: { dark: "green" } }],
    ["UsageError", { name: "dither", params: { kernel: "atkinsen" } }],
    ["GoboError", { name: "ascii", params: { font: "missing.ttf" } }],
    ["GoboError", { name: "ascii", params: { font: "junk.ttf" } }],
    ["GoboError", { name: "dither", params: { palette: "junk.gpl" } }],
    ["GoboError", { name: "skin", params: { mesh: "junk.glb" } }],
  ];
  const { messages, chain } = await rig.run(
    async (kit, { files, cases }) => {
      const gobo = await kit.create([{ name: "invert" }]);
      await gobo.addFiles(files);
      const messages = [];
      for (const [, effect] of cases) messages.push(await kit.failure(() => gobo.setChain([effect])));
      return { messages, chain: gobo.chain };
    },
    { files, cases },
  );
  assert.deepEqual(
    messages,
    cases
      .map(([kind, effect]) => `${kind}: ${refusalOf(...argumentsOf([effect]))}`)
      .map((message) => message.replace("give the path of a file", "add it first, with addFiles or addShader")),
  );
  assert.deepEqual(chain, [{ name: "invert", enabled: true, params: {} }]);
});

test("a bad preset gets the desktop's message, with its line", async () => {
  const texts = ['version = 1\n[[effect]]\nname = "ascii"\ncell = 8\n', "version = 9", "version = 1\n[[effect\n"];
  for (const text of [...texts, `version = 1\n${"#".repeat(2 ** 20)}`]) {
    writeFileSync(join(folder, "look.toml"), text);
    const message = await rig.run(async (kit, text) => {
      const gobo = await kit.create();
      return kit.failure(() => gobo.importPreset(text, "look.toml"));
    }, text);
    assert.equal(message, `GoboError: ${refusalOf("--preset", "look.toml")}`);
  }
});

test("a shader's error has its line, and its last good text goes on", async () => {
  const { message, colors } = await rig.run(async (kit) => {
    const gobo = await kit.create();
    const shader = (color) => `\ufeff/*{}*/\r\n// Déjà vu\r\nvoid main() {\r\n  gl_FragColor = ${color};\r\n}`;
    const colors = [];
    const look = () => {
      gobo.render(new ImageData(1, 1));
      colors.push([...gobo.pixels().data]);
    };
    gobo.addShader("flat.fs", shader("vec4(1, 0, 0, 1)"));
    gobo.setChain([{ name: "flat.fs" }]);
    const message = await kit.failure(() => gobo.addShader("flat.fs", shader("teal")));
    gobo.setChain([{ name: "invert", enabled: false }, { name: "flat.fs" }]);
    look();
    gobo.addShader("flat.fs", shader("vec4(0, 0, 1, 1)"));
    look();
    return { message, colors };
  });
  assert.match(message, /^GoboError: flat\.fs:4: 'teal' : undeclared identifier/);
  assert.deepEqual(colors, [
    [255, 0, 0, 255],
    [0, 0, 255, 255],
  ]);
});

test("a file that is replaced is read again, and one that the chain needs cannot be spoilt or removed", async () => {
  const { messages, colors } = await rig.run(async (kit) => {
    const gobo = await kit.create();
    await gobo.addFiles({ "art/ink.hex": "110000\nff0000", spare: "" });
    gobo.setChain([{ name: "dither", params: { palette: "art/ink.hex" } }]);
    await gobo.addFiles({ "art/ink.hex": "002200\n00ff00" });
    const messages = [
      await kit.failure(() => gobo.addFiles({ "art/ink.hex": "no colours" })),
      await kit.failure(() => gobo.removeFiles(["art/ink.hex"])),
    ];
    await gobo.removeFiles(["spare"]);
    gobo.render(new ImageData(Uint8ClampedArray.of(0, 0, 0, 255), 1));
    return { messages, colors: [...gobo.pixels().data] };
  });
  assert.match(messages[0], /the palette 'art\/ink.hex'/);
  assert.match(messages[1], /the chain needs 'art\/ink.hex'/);
  assert.deepEqual(colors, [0, 0x22, 0, 255]);
});

test("mistakes in using the API are named", async () => {
  const results = await rig.run(async (kit) => {
    const gobo = await kit.create([{ name: "invert" }]);
    const flat = kit.newCanvas();
    flat.getContext("2d");
    const video = Object.assign(document.createElement("video"), { src: URL.createObjectURL(new Blob(["no video"])) });
    const large = new Blob(Array(257).fill(new Blob([new Uint8Array(2 ** 20)])));
    const mistakes = {
      "needs a <canvas>": () => kit.Gobo.create(null),
      "has a Gobo already": () => kit.Gobo.create(gobo.canvas),
      "no other kind of context": () => kit.Gobo.create(flat),
      "the server answered 404": () => kit.Gobo.create(kit.newCanvas(), { wasm: "/missing.wasm" }),
      "a chain is a list": () => gobo.setChain(["gameboy"]),
      "parameters go under params": () => gobo.setChain([{ name: "ascii", cell: 8 }]),
      "past the limit of 64": () => gobo.setChain(Array(65).fill({ name: "invert" })),
      "no effect at index 1": () => gobo.set(1, {}),
      "did you mean 'matrix'": () => gobo.loadPreset("matrx"),
      "nothing has been rendered": () => gobo.pixels(),
      "a source is a MediaStream": () => gobo.start("talk.mp4"),
      "no live video track": () => gobo.start(new MediaStream()),
      "cannot play the video": () => gobo.start(video),
      "cannot load the image": () => gobo.start(Object.assign(new Image(), { src: "/missing.png" })),
      // The other browsers are given no camera, where Chromium is told to refuse it.
      ["chrome" in globalThis ? "the camera was refused" : "camera"]: () => gobo.start("camera"),
      16384: () => gobo.render("demo", { size: { width: 20_000 } }),
      "a shader's name ends in .fs": () => gobo.addShader("glow", ""),
      "cannot name a file": () => gobo.addFiles({ "../up.gpl": "" }),
      "past the limit of 256 MiB": () => gobo.addFiles({ "large.glb": large }),
      "did you mean 'count'": () => kit.scatter({ width: 9, height: 9 }, { cont: 3 }),
      "enabled is true or false": () => gobo.setChain([{ name: "invert", enabled: 0 }]),
      "parameters are an object": () => gobo.set(0, "cell=8"),
      "a whole number from 0": () => gobo.set("0", {}),
      "takes an effect's name": () => gobo.describe(),
      "takes a preset's name": () => gobo.loadPreset(),
      "takes a list of names": () => gobo.removeFiles("ink.hex"),
      "files are an object": () => gobo.addFiles([new File([], "ink.hex")]),
      "await its blob()": () => gobo.addFiles({ "ink.hex": new Response("000000") }),
      "await its text()": () => gobo.importPreset(new Blob(["version = 1"])),
      "pointer is null or": () => (gobo.pointer = { x: NaN, y: 0 }),
      "size is an object": () => gobo.render("demo", { size: "64x48" }),
      "unknown option 'width'": () => gobo.render("demo", { width: 64 }),
      "are true or false": () => gobo.render("demo", { mirror: 1 }),
      "time must be a number": () => gobo.render("demo", { time: "1" }),
      "is a MediaStream": () => gobo.render(null),
      "a MediaStream, video": () => gobo.start({ width: 64, height: 48 }),
      "nothing to play": () => gobo.start(document.createElement("video")),
      "a map is ImageData": () => kit.scatter(flat),
      "the built-in font has no glyph": () => gobo.setChain([{ name: "ascii", params: { ramp: " 猫" } }]),
      "dark is a colour": () => gobo.setChain([{ name: "gameboy", params: { dark: 0x0f0f0f } }]),
      "has been disposed": () => (gobo.dispose(), gobo.dispose(), gobo.setChain([])),
    };
    const results = [];
    for (const [expected, mistake] of Object.entries(mistakes)) results.push([expected, await kit.failure(mistake)]);
    return results;
  });
  const unnamed = results.filter(([words, message]) => !/^(Gobo|Usage)Error/.test(message) || !message.includes(words));
  assert.deepEqual(unnamed, []);
});

test("an image is taken whole, whatever size it reports", async () => {
  const results = await rig.run(async (kit) => {
    const gobo = await kit.create([{ name: "invert" }]);
    const svg = (size) =>
      URL.createObjectURL(
        new Blob(
          [`<svg xmlns="http://www.w3.org/2000/svg" ${size}><rect width="100%" height="100%" fill="red"/></svg>`],
          {
            type: "image/svg+xml",
          },
        ),
      );
    const red = new OffscreenCanvas(40, 20);
    Object.assign(red.getContext("2d"), { fillStyle: "red" }).fillRect(0, 0, 40, 20);
    const srcset = `${URL.createObjectURL(await red.convertToBlob())} 2x`;
    const results = [];
    for (const given of [{ src: svg("") }, { src: svg('width="40" height="20"'), width: 8, height: 4 }, { srcset }]) {
      await gobo.start(Object.assign(new Image(), given));
      await kit.frames(gobo, 2);
      results.push([...new Set(new Uint32Array(gobo.pixels().data.buffer))]);
    }
    return results;
  });
  assert.deepEqual(results, Array(3).fill([0xffffff00]));
});

test("a source that fails while it runs is stopped and reported", async () => {
  const message = await rig.run(async (kit) => {
    const gobo = await kit.create();
    const bitmap = await createImageBitmap(new ImageData(8, 8));
    await gobo.start(bitmap);
    bitmap.close();
    return kit.failure(() => kit.frames(gobo, 1));
  });
  assert.match(message, /^UsageError: the source has no picture/);
});

test("a stream that ends is reported", async () => {
  const message = await rig.run(async (kit) => {
    const [sender, gobo] = [await kit.create(), await kit.create()];
    await sender.start("demo", { size: { width: 64 } });
    await gobo.start(sender.captureStream());
    sender.dispose();
    return kit.failure(() => kit.frames(gobo, Infinity));
  });
  assert.match(message, /^GoboError: the camera or stream has ended/);
});

test("a picture that ends is reported while its stream's sound goes on, and before its first frame", async () => {
  const [running, starting] = await rig.run(async (kit) => {
    const gobo = await kit.create();
    const stream = await kit.Gobo.create(kit.newCanvas()).then(async (sender) => {
      await sender.start("demo", { size: { width: 64 } });
      return sender.captureStream();
    });
    stream.addTrack(new AudioContext().createMediaStreamDestination().stream.getAudioTracks()[0]);
    await gobo.start(stream);
    stream.getVideoTracks()[0].stop();
    const running = await kit.failure(() => kit.frames(gobo, Infinity));

    const blank = kit.newCanvas().captureStream(0);
    const starting = kit.failure(() => gobo.start(blank));
    blank.getVideoTracks()[0].stop();
    return [running, await starting];
  });
  assert.match(running, /^GoboError: the camera or stream has ended/);
  assert.match(starting, /^UsageError: this MediaStream has no live video track/);
});

test(
  "a browser without WebGL2 is told so, and can still scatter",
  chromiumOnly("it starts another Chromium"),
  async (t) => {
    const browser = await launch({ flags: ["--disable-webgl2"] });
    t.after(() => browser.close());
    const page = await visit(browser, rig.page.url());
    const [message, numbers] = await page.evaluate(async () => {
      const kit = await import("/test/support/kit.js");
      return [await kit.failure(kit.create), (await kit.scatter({ width: 50, height: 50 }, { count: 7 })).length];
    });
    assert.match(message, /^GoboError: Gobo needs WebGL2/);
    assert.equal(numbers, 14);
  },
);
