// Sources, outputs and the life of a Gobo, with a webcam that shows the demo scene.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { difference, ffmpeg, folder, gobo, rgbaOf } from "./support/native.js";
import { chromiumOnly, useRig } from "./support/rig.js";

const rig = useRig();
const bytes = (base64) => Buffer.from(base64, "base64");

gobo("run", "demo", "--size", "320x180", "-q", "-o", "still.png");
const inverted = rgbaOf("still.png").map((value, i) => (i % 4 === 3 ? value : 255 - value));

test("every effect renders the webcam", async () => {
  const [plain, ...results] = await rig.run(async (kit) => {
    const gobo = await kit.create();
    const shots = [];
    // At its own speed, shatter is whole for a moment every few seconds.
    const chosen = { adjust: { saturation: 0 }, shatter: { speed: 0 }, skin: { lightmap: 256 } };
    chosen.lut = { file: "negative.cube" };
    await gobo.addFiles({ "negative.cube": "LUT_1D_SIZE 2\n1 1 1\n0 0 0" });
    chosen.erase = chosen.overlay = { mask: "rect" };
    await gobo.start(await kit.camera());
    for (const name of [undefined, ...gobo.effects.map((effect) => effect.name)]) {
      gobo.setChain(name ? [{ name, params: chosen[name] }] : []);
      await kit.frames(gobo, 2);
      const image = kit.seen(await createImageBitmap(await gobo.snapshot()));
      shots.push({ name, pixels: kit.packed(image), colors: new Set(new Uint32Array(image.data.buffer)).size });
    }
    return shots;
  });
  assert.equal(results.length, JSON.parse(gobo("effects", "--json")).length);
  assert.ok(difference(bytes(plain.pixels), rgbaOf("still.png")).mean < 4, "the webcam shows the scene, upright");
  for (const { name, pixels, colors } of results) {
    assert.ok(colors > 1, `${name} draws something`);
    assert.ok(difference(bytes(pixels), bytes(plain.pixels)).mean > 1, `${name} changes the picture`);
  }
});

test("an image, a canvas, a bitmap, ImageData and a VideoFrame all reach the canvas", async () => {
  const shots = await rig.run(async (kit) => {
    const gobo = await kit.create([{ name: "invert" }]);
    const bitmap = await kit.picture("still.png");
    const canvas = Object.assign(kit.newCanvas(), { width: 320, height: 180 });
    canvas.getContext("2d").drawImage(bitmap, 0, 0);
    const image = Object.assign(new Image(50, 50), { src: "/still.png" });
    const shots = [];
    for (const source of [image, canvas, bitmap, kit.seen(bitmap), new VideoFrame(bitmap, { timestamp: 0 })]) {
      gobo.render(new ImageData(8, 8));
      await gobo.start(source);
      shots.push(kit.packed(kit.seen(gobo.canvas)));
      gobo.stop();
    }
    return shots;
  });
  assert.deepEqual(
    shots.map((shot) => difference(bytes(shot), inverted).mean),
    [0, 0, 0, 0, 0],
  );
});

test("mirror and size come before the chain, and a snapshot is a PNG of the result", async () => {
  const png = await rig.run(async (kit) => {
    const gobo = await kit.create();
    gobo.render(await kit.picture("still.png"), { mirror: true, size: { height: 90 } });
    await new Promise(requestAnimationFrame);
    return (await (await gobo.snapshot()).bytes()).toBase64();
  });
  writeFileSync(join(folder, "snapshot.png"), bytes(png));
  ffmpeg("-i", "still.png", "-vf", "hflip,scale=160:90:flags=area", "expected.png");
  assert.ok(difference(rgbaOf("snapshot.png"), rgbaOf("expected.png")).mean < 1);
});

test("nearest repeats each pixel exactly", async () => {
  const { small, large } = await rig.run(async (kit) => {
    const gobo = await kit.create();
    const bytes = Uint8ClampedArray.from({ length: 5 * 3 * 4 }, (_, at) => (at % 4 === 3 ? 255 : (at * 37) % 256));
    gobo.render(new ImageData(bytes, 5), { size: { width: 15 }, nearest: true });
    return { small: [...new Uint32Array(bytes.buffer)], large: [...new Uint32Array(gobo.pixels().data.buffer)] };
  });
  const origin = (at) => small[Math.floor(at / 45) * 5 + Math.floor((at % 15) / 3)];
  assert.deepEqual(
    large,
    Array.from({ length: 15 * 9 }, (_, at) => origin(at)),
  );
});

test("a video is rendered once for each new frame, and again only when it is paused and the chain changes", async () => {
  ffmpeg("-f", "lavfi", "-i", "testsrc2=s=160x90:r=5:d=2", "slow.webm");
  const { times, presented, idle, changed } = await rig.run(async (kit) => {
    const gobo = await kit.create([{ name: "gameboy" }]);
    const video = Object.assign(document.createElement("video"), { muted: true });
    video.src = URL.createObjectURL(await kit.blob("slow.webm"));
    await Promise.all([gobo.start(video), kit.nextFrame(video)]);
    await new Promise(requestAnimationFrame);
    const [times, presented] = [[], []];
    gobo.onframe = (time) => times.push(time);
    const watch = () => video.requestVideoFrameCallback((_, { mediaTime }) => presented.push(mediaTime) && watch());
    watch();
    await Promise.all([video.play(), kit.next(video, "ended")]);
    const played = times.length;
    for (let i = 0; i < 10; ++i) await new Promise(requestAnimationFrame);
    const idle = times.length - played;
    gobo.set(0, { tile: 4 });
    return { times: times.slice(0, played), presented, idle, changed: times.length - played };
  });
  assert.ok(times.length >= 2 && new Set(times).size === times.length, String(times));
  assert.deepEqual([times, idle, changed], [presented, 0, 1]);
});

test("a clip that is turned, or whose pixels are not square, is shown as the desktop shows it", async () => {
  const tags = ["-colorspace", "-color_primaries", "-color_trc"].flatMap((option) => [option, "bt709"]);
  ffmpeg("-i", "still.png", "-vf", "scale=out_color_matrix=bt709,format=yuv420p", ...tags, "-crf", "10", "plain.mp4");
  for (const angle of [90, 180])
    ffmpeg("-i", "plain.mp4", "-c", "copy", "-metadata:s:v", `rotate=${angle}`, `${angle}.mp4`);
  ffmpeg("-i", "plain.mp4", "-vf", "scale=160:180,setsar=2", ...tags, "-crf", "10", "narrow.mp4");
  for (const clip of ["90.mp4", "180.mp4", "narrow.mp4"]) {
    const shots = await rig.run(async (kit, clip) => {
      const gobo = await kit.create();
      const video = Object.assign(document.createElement("video"), { muted: true, loop: true });
      video.src = URL.createObjectURL(await kit.blob(clip));
      await Promise.all([video.play(), kit.nextFrame(video)]);
      // One goes by way of the GPU, and one through memory.
      return [[], [{ name: "blur", params: { mix: 0 } }]].map((chain) => {
        gobo.setChain(chain);
        gobo.render(video);
        return kit.packed(gobo.pixels());
      });
    }, clip);
    ffmpeg("-i", clip, "-vf", "scale=iw*sar:ih", "upright.png");
    for (const shot of shots) {
      const { mean } = difference(bytes(shot), rgbaOf("upright.png"));
      assert.ok(mean < 4, `${clip}: ${mean}`);
    }
  }
});

test("time goes on in a browser that gives a camera's frames none, as Safari does", async () => {
  const times = await rig.run(async (kit) => {
    const real = HTMLVideoElement.prototype.requestVideoFrameCallback;
    HTMLVideoElement.prototype.requestVideoFrameCallback = function (take) {
      return real.call(this, (now, about) => take(now, { ...about, mediaTime: 0 }));
    };
    const gobo = await kit.create();
    await gobo.start(await kit.camera());
    return kit.frames(gobo, 5);
  });
  assert.ok(
    times.every((time, i) => i === 0 || time > times[i - 1]),
    String(times),
  );
});

test("shaders read no pixels back but for autolight, and kernel effects read once a frame unless they come first", async () => {
  const reads = await rig.run(async (kit) => {
    const gobo = await kit.create();
    const calls = kit.countCalls("readPixels", "getBufferSubData");
    await gobo.start(await kit.camera());
    const reads = [];
    for (const names of [
      ["crt", "lens", "flag"],
      ["gameboy", "lens"],
      ["sobel", "ascii", "invert"],
      ["mirror", "dither"],
    ]) {
      gobo.setChain(names.map((name) => ({ name })));
      calls.readPixels = 0;
      await kit.frames(gobo, 5);
      reads.push(calls.readPixels + calls.getBufferSubData);
    }
    return reads;
  });
  assert.deepEqual(reads, [0, 5, 0, 5]);
});

test(
  "the output stream crosses an RTCPeerConnection",
  chromiumOnly("other browsers make no call with loopback alone"),
  async () => {
    const received = await rig.run(async (kit) => {
      const gobo = await kit.create([{ name: "invert" }]);
      await gobo.start(await kit.camera());
      const [track] = gobo.captureStream().getVideoTracks();
      const video = await kit.play(new MediaStream([(await kit.call(track)).track]));
      for (let i = 0; i < 10; ++i) await kit.nextFrame(video);
      return kit.packed(kit.seen(video));
    });
    assert.ok(difference(bytes(received), inverted).mean < 8);
  },
);

test("a lost context comes back with its files, its shaders and what was set meanwhile", async () => {
  const { refused, restored, fresh } = await rig.run(async (kit) => {
    const shader = "void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage).bgra; }";
    const build = async (scale) => {
      const gobo = await kit.create();
      gobo.addShader("swap.fs", `/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}*/ ${shader}`);
      await gobo.addFiles({ "ink.hex": "102030\nf0e0a0\nc03030" });
      gobo.setChain([{ name: "swap.fs" }, { name: "dither", params: { palette: "ink.hex", scale } }]);
      await gobo.start(await kit.picture("still.png"));
      return gobo;
    };
    const gobo = await build(1);
    const control = gobo.canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    control.loseContext();
    gobo.set(1, { scale: 3 });
    await kit.next(gobo.canvas, "webglcontextlost");
    const refused = await kit.failure(() => gobo.set(1, { scale: 0 }));
    setTimeout(() => control.restoreContext());
    await kit.frames(gobo, 1);
    const restored = kit.packed(kit.seen(gobo.canvas));
    return { refused, restored, fresh: kit.packed((await build(3)).pixels()) };
  });
  assert.match(refused, /^UsageError: dither: scale must be/);
  assert.equal(difference(bytes(restored), bytes(fresh)).mean, 0);
});

test(
  "100 rounds of create and dispose leave no GL object, context, memory or track",
  chromiumOnly("it collects garbage"),
  async () => {
    const { made, unfreed, alive, running } = await rig.run(async (kit) => {
      const kinds = ["Buffer", "Framebuffer", "Program", "Renderbuffer", "Shader", "Texture", "VertexArray"];
      const calls = kit.countCalls(...kinds.flatMap((kind) => [`create${kind}`, `delete${kind}`]));
      const watched = [];
      const { instantiate } = WebAssembly;
      WebAssembly.instantiate = async (...args) => {
        const instance = await instantiate(...args);
        watched.push(new WeakRef(Object.values(instance.exports).find((item) => item instanceof WebAssembly.Memory)));
        return instance;
      };
      const tracks = [];
      const getUserMedia = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      navigator.mediaDevices.getUserMedia = async (wanted) => {
        const stream = await getUserMedia(wanted);
        tracks.push(...stream.getTracks());
        return stream;
      };
      // Each Gobo is kept, as a careless page would keep it. Half of them share one canvas.
      const [kept, canvases] = [[], [kit.newCanvas()]];
      const round = async (number) => {
        if (number % 2) canvases.push(kit.newCanvas());
        const gobo = await kit.Gobo.create(canvases.at(number % 2 ? -1 : 0));
        const last = number % 25 ? { name: "invert" } : { name: "skin", params: { lightmap: 128 } };
        gobo.setChain([{ name: "ascii" }, last]);
        tracks.push(...gobo.captureStream().getTracks());
        await gobo.start(number % 10 ? "demo" : "camera", { size: { width: 64 } });
        gobo.dispose();
        kept.push(gobo);
      };
      for (let number = 0; number < 100; ++number) await round(number);
      for (let i = 0; i < 5; ++i) await globalThis.gc({ type: "major", execution: "async" });
      return {
        made: [kept.length, watched.length, tracks.length, kinds.filter((kind) => calls[`create${kind}`] > 0).length],
        unfreed: kinds.filter((kind) => calls[`create${kind}`] !== calls[`delete${kind}`]),
        alive: watched.filter((memory) => memory.deref()).length,
        running: [
          ...tracks.filter((track) => track.readyState === "live"),
          ...canvases.filter((canvas) => !canvas.getContext("webgl2").isContextLost()),
        ].length,
      };
    });
    assert.deepEqual(
      { made, unfreed, alive, running },
      { made: [100, 100, 110, 7], unfreed: [], alive: 0, running: 0 },
    );
  },
);

test("a canvas can be created on, disposed and created on again at once, as React does", async () => {
  const shot = await rig.run(async (kit) => {
    const canvas = kit.newCanvas();
    kit.Gobo.create(canvas).then((gobo) => gobo.dispose());
    const gobo = await kit.Gobo.create(canvas);
    gobo.setChain([{ name: "invert" }]);
    gobo.render(await kit.picture("still.png"));
    return kit.packed(kit.seen(canvas));
  });
  assert.equal(difference(bytes(shot), inverted).mean, 0);
});

test("of two starts at once the later wins, and the earlier is aborted", async () => {
  const [first, width] = await rig.run(async (kit) => {
    const gobo = await kit.create();
    const first = kit.failure(() => gobo.start("camera"));
    await gobo.start("demo", { size: { width: 96 } });
    return [await first, await kit.frames(gobo, 3).then(() => gobo.canvas.width)];
  });
  assert.match(first, /^AbortError/);
  assert.equal(width, 96);
});
