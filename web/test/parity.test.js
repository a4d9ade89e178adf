// The same picture through the browser and through the desktop program.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { argumentsOf, difference, ffmpeg, folder, gobo, renderNatively, rgbaOf } from "./support/native.js";
import { useRig } from "./support/rig.js";

const rig = useRig();
const effects = JSON.parse(gobo("effects", "--json"));
// Those with a SIMD form, which must match to the bit.
const plan = gobo(
  "run",
  "--size",
  "16x16",
  "--frames",
  "1",
  "--backend",
  "cpu",
  "--explain",
  "-o",
  "null",
  ...effects.flatMap(({ name }) => ["-e", name]),
);
const isShader = (name) => existsSync(new URL(`../../src/effects/looks/${name}.fs`, import.meta.url));
const kernels = [...String(plan).matchAll(/^effect +(\S+) on cpu/gm)]
  .map(([, name]) => name)
  .filter((name) => !isShader(name));
assert.ok(kernels.includes("ascii"));
const data = process.env.GOBO_TEST_DATA;
const withData = { skip: !data && !process.env.GOBO_NO_SKIPS && "GOBO_TEST_DATA is not set" };

// A width that is no multiple of a vector, and alpha that runs from clear to solid.
gobo("run", "demo", "--size", "486x274", "--start", "2", "-q", "-o", "solid.png");
ffmpeg("-i", "solid.png", "-vf", "format=rgba,geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a='min(X,255)'", "fading.png");
writeFileSync(join(folder, "fading.rgba"), rgbaOf("fading.png"));

async function renderInPage(request) {
  const pixels = await rig.run(async (kit, { input = "solid.png", chain = [], files = [], preset, options }) => {
    const gobo = await kit.create();
    await kit.addFiles(gobo, files);
    if (preset) gobo.loadPreset(preset);
    else gobo.setChain(chain);
    // WebKit's own decoder rounds the colours of faint pixels.
    const fading = async () =>
      new ImageData(new Uint8ClampedArray(await (await kit.blob("fading.rgba")).arrayBuffer()), 486);
    const picture = input === "demo" ? input : await (input === "fading.png" ? fading() : kit.picture(input));
    gobo.render(picture, { alpha: input === "fading.png", ...options });
    const image = gobo.pixels();
    gobo.dispose();
    return kit.packed(image);
  }, request);
  return Buffer.from(pixels, "base64");
}

// docs/web.md states these. In toon, a blur that rounds the other way moves a whole band and its outline.
const tolerance = { mean: 0.5, far: 0.01 };
const toonTolerance = { mean: 4, far: 0.05 };
const patternTolerance = { mean: 1, far: 0.02 };
const tolerances = {
  toon: toonTolerance,
  comic: toonTolerance,
  ripple: patternTolerance,
  halftone: patternTolerance,
  newsprint: patternTolerance,
  arcade: patternTolerance,
  terminal: patternTolerance,
};

function assertNear(t, web, native, most = tolerance) {
  const { mean, far } = difference(web, native);
  t.diagnostic(`mean ${mean.toFixed(3)} levels; ${(100 * far).toFixed(3)}% more than 8 apart`);
  assert.ok(mean <= most.mean && far <= most.far, `mean ${mean}, far ${far}`);
}

async function compare(t, request) {
  const { input = "solid.png", chain } = request;
  const [web, native] = [await renderInPage(request), renderNatively(input, ...argumentsOf(chain))];
  if (chain.every(({ name }) => kernels.includes(name))) assert.deepEqual(difference(web, native), { mean: 0, far: 0 });
  else assertNear(t, web, native, tolerances[chain[0].name]);
  assert.ok(difference(web, rgbaOf(input)).mean > 1, "the chain changes the picture");
}

function write(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

function take(path) {
  const name = path.split("/").at(-1);
  copyFileSync(path, join(folder, name));
  return name;
}

test("the effects and their parameters are the desktop's", async () => {
  assert.deepEqual(await rig.run(async (kit) => (await kit.create()).effects), effects);
});

// By default, adjust and lut change nothing, and skin takes long on a software renderer.
const cube = write("turn.cube", "LUT_3D_SIZE 2\n0 0 0\n0 0 1\n1 0 0\n1 0 1\n0 1 0\n0 0.5 1\n1 1 0\n1 1 0.8\n");
const chosen = { adjust: { contrast: 1.5, saturation: 0.3 }, lut: { file: cube }, skin: { lightmap: 384 } };
for (const { name } of effects) {
  test(name, async (t) => {
    for (const input of ["solid.png", "fading.png"])
      await compare(t, { input, chain: [{ name, params: chosen[name] }], files: name === "lut" ? [cube] : [] });
  });
}

const chains = [
  [{ name: "ascii", params: { cell: 11, color: "mono", foreground: "33ff66", background: "00000000" } }],
  [{ name: "ascii", params: { charset: "sextants" } }],
  [{ name: "ascii", params: { match: "tone", autolight: 0, fill: 0 } }],
  [{ name: "dither", params: { palette: "pico-8", kernel: "atkinson" } }],
  [{ name: "dither", params: { palette: "auto:12", space: "oklab", linear: true } }],
  [{ name: "dither", params: { serpentine: true, levels: 3, color: "source", scale: 2, noise: 0.3 } }],
  [{ name: "dither", params: { kernel: "blue-noise" } }],
  [{ name: "sobel", params: { color: "direction" } }, { name: "ascii" }],
  [{ name: "invert" }, { name: "edges" }, { name: "mirror" }],
  [{ name: "dither" }, { name: "invert" }, { name: "sobel" }],
  [{ name: "skin", params: { profile: "gaussian", input: "albedo", lightmap: 256, view: "passes" } }],
];
for (const chain of chains) test(argumentsOf(chain).join(" "), (t) => compare(t, { chain }));

test("the demo scene, and effects that move, at a later time and with another seed", async (t) => {
  const scene = await renderInPage({ input: "demo", options: { time: 2, size: { width: 486, height: 274 } } });
  assertNear(t, scene, rgbaOf("solid.png"));
  ffmpeg("-loop", "1", "-i", "solid.png", "-t", "2", "-r", "2", "-c:v", "png", "held.mov");
  for (const name of ["flag", "ripple", "shatter", "horror", "vhs"]) {
    const web = await renderInPage({ chain: [{ name }], options: { time: 1.5, seed: 7 } });
    assertNear(t, web, renderNatively("held.mov", "-e", name, "--start", "1.5", "--seed", "7"));
  }
});

test("every built-in preset", async (t) => {
  const presets = await rig.run(async (kit) => (await kit.create()).presets);
  assert.ok(presets.length >= 6);
  for (const { name } of presets) {
    assertNear(
      t,
      await renderInPage({ preset: name }),
      renderNatively("solid.png", "--preset", name),
      tolerances[name],
    );
  }
});

test("a preset goes to the desktop and comes back", async (t) => {
  const chain = [
    { name: "lens", enabled: true, params: { center: [0.25, 0.5] } },
    { name: "sobel", enabled: false, params: {} },
    { name: "gameboy", enabled: true, params: { dither: true, grid: "#10203080", tile: 5 } },
  ];
  write("web.toml", await rig.run(async (kit, chain) => (await kit.create(chain)).exportPreset(), chain));
  const native = renderNatively("solid.png", "--preset", "web.toml", "--save-preset", "desktop.toml");
  assertNear(t, await renderInPage({ chain }), native);
  const back = await rig.run(async (kit) => {
    const gobo = await kit.create();
    gobo.importPreset(`\ufeff${(await (await kit.blob("desktop.toml")).text()).replaceAll("\n", "\r\n")}`);
    return gobo.chain;
  });
  assert.deepEqual(back, chain);
});

test("TrueType, OpenType, PCF and BDF fonts", async (t) => {
  const rows = (hex) => `BBX 8 4 0 0\nBITMAP\n${hex.split(" ").join("\n")}\nENDCHAR\n`;
  const glyph = (code, hex) => `STARTCHAR c${code}\nENCODING ${code}\nSWIDTH 500 0\nDWIDTH 8 0\n${rows(hex)}`;
  const head = "STARTFONT 2.1\nFONT two\nSIZE 4 75 75\nFONTBOUNDINGBOX 8 4 0 0\nCHARS 2\n";
  const fonts = [
    take("/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf"),
    take("/usr/share/fonts/opentype/unifont/unifont.otf"),
    take("/usr/share/fonts/X11/misc/6x13-ISO8859-1.pcf.gz"),
    write("two.bdf", `${head}${glyph(46, "00 18 18 00")}${glyph(64, "FF C3 C3 FF")}ENDFONT\n`),
  ];
  for (const font of fonts)
    await compare(t, { files: [font], chain: [{ name: "ascii", params: { font, ramp: " .@" } }] });
});

test("palettes from a GIMP file and from a picture of swatches", async (t) => {
  ffmpeg("-i", "solid.png", "-vf", "scale=4:3,setsar=1", "swatches.png");
  write("ink.GPL", "\ufeffGIMP Palette\r\n\r\n20 10 60 night\r\n250 240 200 paper\r\n200 40 40 red\r\n");
  for (const palette of ["ink.GPL", "swatches.png"]) {
    await compare(t, { files: [palette], chain: [{ name: "dither", params: { palette } }] });
  }
});

test("a shader with a vertex stage, a float buffer and an imported picture", async (t) => {
  // WebKit's decoder rounds the colours of faint pixels, and this shader shows them at full strength.
  const other = process.env.GOBO_BROWSER === "webkit" ? "solid.png" : "fading.png";
  const header = {
    INPUTS: [
      { NAME: "inputImage", TYPE: "image" },
      { NAME: "share", TYPE: "float", DEFAULT: 0.2 },
    ],
    IMPORTED: { other: { PATH: other } },
    PASSES: [{ TARGET: "doubled", FLOAT: true, WIDTH: "floor($WIDTH / 2)", HEIGHT: "floor($HEIGHT / 2)" }, {}],
  };
  write("mix.vs", "varying vec2 turned;\nvoid main() { isf_vertShaderInit(); turned = isf_FragNormCoord.yx; }");
  write(
    "mix.fs",
    `/*${JSON.stringify(header)}*/
    varying vec2 turned;
    void main() {
      if (PASSINDEX == 0) gl_FragColor = 4.0 * IMG_THIS_PIXEL(inputImage);
      else gl_FragColor = mix(IMG_THIS_PIXEL(doubled) / 4.0, IMG_NORM_PIXEL(other, turned), share);
    }`,
  );
  await compare(t, { files: ["mix.fs", "mix.vs", other], chain: [{ name: "mix.fs", params: { share: 0.6 } }] });
});

test("an OBJ with two materials, and a glTF with its picture inside", async (t) => {
  const square = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
  write("square.obj", `mtllib square.mtl\n${square}usemtl a\nf 1/1 2/2 3/3\nusemtl b\nf 1/1 3/3 4/4\n`);
  write("square.mtl", "newmtl a\nmap_Kd solid.png\nnewmtl b\nKd 0.2 0.4 0.9\n");
  const numbers = Buffer.from(new Float32Array([-1, -1, 0, 1, -1, 0, 0, 1, 0, 0, 1, 1, 1, 0.5, 0]).buffer);
  const png = ffmpeg("-i", "solid.png", "-vf", "scale=64:64", "-c:v", "png", "-f", "image2pipe", "-");
  const accessor = (type, byteOffset) => ({ bufferView: 0, byteOffset, type, count: 3, componentType: 5126 });
  const gltf = {
    asset: { version: "2.0" },
    buffers: [{ byteLength: 60, uri: `data:application/octet-stream;base64,${numbers.toString("base64")}` }],
    bufferViews: [{ buffer: 0, byteLength: 60 }],
    accessors: [accessor("VEC3", 0), accessor("VEC2", 36)],
    images: [{ uri: `data:image/png;base64,${png.toString("base64")}` }],
    textures: [{ source: 0 }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
  };
  write("sail.gltf", JSON.stringify(gltf));
  for (const files of [["square.obj", "square.mtl", "solid.png"], ["sail.gltf"]]) {
    await compare(t, { files, chain: [{ name: "skin", params: { mesh: files[0], lightmap: 256 } }] });
  }
});

test("a scanned head with its maps", withData, async (t) => {
  const files = ["LeePerrySmith.glb", "Map-COL.jpg"].map((name) => take(join(data, "mesh/head", name)));
  await compare(t, { files, chain: [{ name: "skin", params: { mesh: files[0], albedo: files[1], lightmap: 512 } }] });
});

test("a photo is turned upright by its EXIF tag", withData, async (t) => {
  const photo = take(join(data, "exif/Landscape_6.jpg"));
  const header = { INPUTS: [{ NAME: "inputImage", TYPE: "image" }], IMPORTED: { photo: { PATH: photo } } };
  // Its luma alone, since decoders of JPEG differ in how they spread chroma.
  const luma = "dot(IMG_THIS_PIXEL(photo).rgb, vec3(0.299, 0.587, 0.114))";
  write("photo.fs", `/*${JSON.stringify(header)}*/ void main() { gl_FragColor = vec4(vec3(${luma}), 1.0); }`);
  await compare(t, { files: [photo, "photo.fs"], chain: [{ name: "photo.fs" }] });
});

test("half floats stand in where whole ones cannot be filtered, as on many phones", async (t) => {
  await rig.run(() => {
    const gl = WebGL2RenderingContext.prototype;
    const { getExtension, getSupportedExtensions } = gl;
    const allowed = (name) => name !== "OES_texture_float_linear";
    gl.getExtension = function (name) {
      return allowed(name) ? getExtension.call(this, name) : null;
    };
    gl.getSupportedExtensions = function () {
      return getSupportedExtensions.call(this).filter(allowed);
    };
  });
  await compare(t, { input: "fading.png", chain: [{ name: "blur" }] });
  await compare(t, { chain: [{ name: "skin", params: { lightmap: 256 } }] });
});

test("scatter gives the desktop's points", async () => {
  const web = await rig.run(async (kit) => [
    [...(await kit.scatter(kit.seen(await kit.picture("solid.png")), { count: 500, seed: 3, invert: true }))],
    [...(await kit.scatter({ width: 200, height: 100 }, { count: 60, minDistance: 12 }))],
  ]);
  const native = [
    ["solid.png", "--count", "500", "--seed", "3", "--invert"],
    ["--size", "200x100", "--count", "60", "--min-distance", "12"],
  ].map((args) =>
    String(gobo("scatter", ...args))
      .trim()
      .split(/[\n,]/)
      .slice(2)
      .map(Number),
  );
  assert.deepEqual(
    web.map((points) => points.length),
    [1000, 120],
  );
  const furthest = Math.max(...web.flat().map((value, i) => Math.abs(value - native.flat()[i])));
  assert.ok(furthest < 0.001, `a point is ${furthest} px from the desktop's`);
});
