// process(): a track that a worker renders.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { openTab } from "./support/browser.js";
import { folder, makeCamera } from "./support/native.js";
import { chromiumOnly, useRig } from "./support/rig.js";

const rig = useRig();

test(
  "a call goes on, and follows changes, while its tab is hidden",
  chromiumOnly("only Chromium has it"),
  async (t) => {
    const tab = await openTab(`${rig.server.url}test/support/page.html`, join(folder, "profile"), {
      camera: makeCamera(),
    });
    t.after(tab.close);
    await tab.run(async (kit) => {
      const gobo = (globalThis.gobo = await kit.create([{ name: "invert" }]));
      const [camera] = (await kit.camera()).getVideoTracks();
      const { track } = await kit.call(await gobo.process(camera));
      globalThis.received = new globalThis.MediaStreamTrackProcessor({ track }).readable.getReader();
    });
    await tab.hide();

    const seen = await tab.run(async (kit) => {
      const { gobo, received } = globalThis;
      if (!document.hidden) await kit.next(document, "visibilitychange");
      const calls = kit.countCalls("drawArrays", "blitFramebuffer");
      gobo.addShader("pulse.fs", "/*{}*/ void main() { gl_FragColor = vec4(0, 1, fract(TIME), 1); }");
      gobo.setChain([{ name: "pulse.fs" }]);
      const blues = new Set();
      while (blues.size < 20) {
        const { value: frame } = await received.read();
        const [red, green, blue] = kit.seen(frame, 1, 1).data;
        frame.close();
        if (red < 40 && green > 215) blues.add(blue);
      }
      return { hidden: document.hidden, drawnByThePage: calls.drawArrays + calls.blitFramebuffer };
    });
    assert.deepEqual(seen, { hidden: true, drawnByThePage: 0 });
  },
);

test(
  "the track has the files, inputs and controls of its Gobo, and ends with it or with its source",
  chromiumOnly("only Chromium has it"),
  async () => {
    const { colors, states, refusal } = await rig.run(async (kit) => {
      const gobo = await kit.create();
      await gobo.addFiles({ "ink.hex": "ff0000\nff0001" });
      gobo.setInput("blue", new ImageData(Uint8ClampedArray.of(0, 0, 255, 255), 1));
      gobo.setChain([
        { name: "dither", params: { palette: "ink.hex" } },
        { name: "overlay", params: { source: "@blue", fit: "stretch", mix: "0..1:osc:/fader" } },
      ]);
      const [camera] = (await kit.camera()).getVideoTracks();
      const refusal = await kit.failure(() => gobo.process(camera, { mirorr: true }));
      const tracks = [await gobo.process(camera), await gobo.process(camera.clone(), { size: { width: 64 } })];
      const video = await kit.play(new MediaStream([tracks[0]]));
      const color = () => [...kit.seen(video, 1, 1).data].map((level) => Math.round(level / 255)).join("");
      const colors = [color()];
      gobo.controls.set("/fader", 1);
      while (color() === colors[0]) await kit.nextFrame(video);
      colors.push(color());
      camera.stop();
      while (tracks[0].readyState === "live") await new Promise(requestAnimationFrame);
      const states = [tracks[1].readyState];
      gobo.dispose();
      return { colors, states: [...states, tracks[1].readyState], refusal };
    });
    assert.match(refusal, /^UsageError: unknown option 'mirorr'/);
    assert.deepEqual(
      [colors, states],
      [
        ["1001", "0011"],
        ["live", "ended"],
      ],
    );
  },
);

test("a browser that cannot render a track in a worker says what to use", async () => {
  const refusal = await rig.run(async (kit) => {
    if ("chrome" in globalThis) delete globalThis.MediaStreamTrackGenerator;
    const [gobo, camera] = [await kit.create(), await kit.camera()];
    return kit.failure(() => gobo.process(camera.getVideoTracks()[0]));
  });
  assert.match(refusal, /^GoboError: .* use start\(\) and captureStream/);
});
