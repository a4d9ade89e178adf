import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { argumentsOf, difference, ffmpeg, folder, gobo, renderNatively } from "./support/native.js";
import { chromiumOnly, useRig } from "./support/rig.js";

gobo("run", "demo", "--size", "160x90", "-q", "-o", "scene.png");
ffmpeg("-f", "lavfi", "-i", "sine=f=60:r=48000:d=1", "-ac", "2", "bass.wav");
const rig = useRig({ flags: [`--use-file-for-fake-audio-capture=${join(folder, "bass.wav")}`] });

test("modulators of time and tempo give the desktop's picture", async () => {
  const params = { cell: "4..16:noise:1beat", fill: "0@0s,1@4beats:smooth", mix: "1..0.2:sine:3s", autolight: 0 };
  const chain = [{ name: "ascii", params }];
  const [web, kept] = await rig.run(async (kit, chain) => {
    const gobo = await kit.create(chain);
    gobo.controls.bpm = 97;
    gobo.render(await kit.picture("scene.png"), { alpha: false, time: 1.5 });
    return [kit.packed(gobo.pixels()), gobo.chain[0].params];
  }, chain);
  assert.deepEqual(kept, params);
  const native = renderNatively("scene.png", "--bpm", "97", "--start", "1.5", ...argumentsOf(chain));
  assert.equal(difference(Buffer.from(web, "base64"), native).mean, 0);
});

test(
  "the microphone moves a parameter and is in the stream, until it is let go of",
  chromiumOnly("it needs Chromium's test microphone"),
  async () => {
    const tracks = await rig.run(async (kit) => {
      const gobo = await kit.create([{ name: "erase", params: { mix: "0..1:bass" } }]);
      const until = async (holds) => {
        while (!holds(gobo.pixels().data[3])) await kit.frames(gobo, 1);
      };
      const opened = [];
      const real = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      navigator.mediaDevices.getUserMedia = async (wanted) => opened[opened.push(await real(wanted)) - 1];
      await gobo.start(await kit.picture("scene.png"));
      const unasked = opened.length;
      await gobo.controls.listen("mic");
      await until((alpha) => alpha < 30);
      const recorded = gobo.captureStream().getAudioTracks().length;
      await gobo.controls.listen(null);
      await until((alpha) => alpha === 255);
      return [unasked, recorded, opened[0].getAudioTracks()[0].readyState];
    });
    assert.deepEqual(tracks, [0, 1, "ended"]);
  },
);

test("MIDI ports that come later and a page's own faders move parameters, and a program changes the look", async () => {
  const seen = await rig.run(async (kit) => {
    const access = Object.assign(new EventTarget(), { inputs: new Map() });
    navigator.requestMIDIAccess = async () => access;
    const port = Object.assign(new EventTarget(), { name: "Nano Keys", open: async () => port });
    const play = (...data) => port.dispatchEvent(Object.assign(new Event("midimessage"), { data }));
    const gobo = await kit.create([{ name: "erase", params: { mix: "0..1:note:36" } }]);
    const picture = await kit.picture("scene.png");
    const alpha = () => (gobo.render(picture), gobo.pixels().data[3]);
    await gobo.controls.connectMidi("nano");
    const seen = [alpha()];
    access.inputs.set("a", port);
    access.dispatchEvent(new Event("statechange"));
    play(0x90, 36, 127);
    seen.push(alpha());
    const unplugged = { name: port.name, state: "disconnected" };
    access.dispatchEvent(Object.assign(new Event("statechange"), { port: unplugged }));
    await new Promise((resolve) => setTimeout(resolve, 300));
    seen.push(alpha());
    gobo.set(0, { mix: "0..1:osc:/fader" });
    gobo.controls.set("/fader", 0.2);
    seen.push(alpha());
    play(0xc0, 4);
    seen.push(gobo.chain[0].name);
    await gobo.controls.connectMidi(null);
    play(0xc0, 0);
    return [...seen, gobo.chain[0].name, await kit.failure(() => (gobo.controls.bpm = NaN))];
  });
  assert.deepEqual(seen.slice(0, 6), [255, 0, 255, 204, "edges", "edges"]);
  assert.match(seen[6], /^UsageError: bpm must be a number from 20 to 400/);
});

test("a fade goes from result to result, and never through the input", async () => {
  const colors = await rig.run(async (kit) => {
    const flat = (color) => [{ name: "sobel", params: { ink: color, paper: color } }];
    const gobo = await kit.create(flat("ff0000"));
    await gobo.start(await kit.picture("scene.png"), { alpha: false });
    gobo.fade = 1;
    gobo.switchLook(flat("0000ff"));
    const colors = [];
    while (colors.at(-1)?.[2] !== 255) {
      await kit.frames(gobo, 1);
      colors.push([...gobo.pixels().data.subarray(0, 3)]);
    }
    return colors;
  });
  assert.deepEqual(colors[0], [255, 0, 0]);
  for (const [red, green, blue] of colors) assert.ok(green === 0 && Math.abs(red + blue - 255) <= 1, String(colors));
});
