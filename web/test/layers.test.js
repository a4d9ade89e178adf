import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { argumentsOf, difference, ffmpeg, gobo, renderNatively, rgbaOf } from "./support/native.js";
import { useRig } from "./support/rig.js";

const rig = useRig();
const data = process.env.GOBO_TEST_DATA;
const withData = { skip: !data && !process.env.GOBO_NO_SKIPS && "GOBO_TEST_DATA is not set" };
gobo("run", "demo", "--size", "322x180", "-q", "-o", "scene.png");

const apart = (packed, native) => difference(Buffer.from(packed, "base64"), native).mean;

test("masks, blends, a second input and framing are the desktop's", async () => {
  const chain = [
    { name: "overlay", params: { source: "@b", size: 0.4, position: [0.9, 0.1], blend: "screen" } },
    { name: "invert", params: { mask: "ellipse", mask_feather: 9, mix: 0.8 } },
    { name: "ascii", params: { mask: "bright" } },
  ];
  const web = await rig.run(async (kit, chain) => {
    const gobo = await kit.create();
    const picture = await kit.picture("scene.png");
    gobo.setInput("b", picture);
    gobo.setChain(chain);
    gobo.render(picture, { alpha: false, size: { width: 160, height: 200 }, fit: "cover", zoom: 1.2 });
    return kit.packed(gobo.pixels());
  }, chain);
  const options = "--input b=scene.png --size 160x200 --fit cover --zoom 1.2".split(" ");
  assert.ok(apart(web, renderNatively("scene.png", ...options, ...argumentsOf(chain))) < 0.5);
});

test("the model is fetched when it is first needed, and until then the effect covers all", withData, async () => {
  ffmpeg("-i", join(data, "real/portrait_astronaut.png"), "-vf", "crop=512:288:0:0", "portrait.png");
  const [fetchedEarly, before, after] = await rig.run(async (kit) => {
    const gobo = await kit.create();
    const picture = await kit.picture("portrait.png");
    const drawn = () => (gobo.render(picture, { alpha: false }), kit.packed(gobo.pixels()));
    gobo.setChain([{ name: "blur", params: { radius: 24, mask: "rect" } }]);
    drawn();
    await gobo.ready();
    const fetched = performance.getEntriesByType("resource").some(({ name }) => name.includes("gobo-person"));
    gobo.set(0, { mask: "background" });
    const first = drawn();
    await gobo.ready();
    return [fetched, await first, await drawn()];
  });
  assert.equal(fetchedEarly, false);
  assert.equal(apart(before, renderNatively("portrait.png", "-e", "blur", "radius=24")), 0);
  assert.ok(apart(after, renderNatively("portrait.png", "--preset", "soft-room")) < 0.05);
  assert.ok(apart(after, rgbaOf("portrait.png")) > 1 && apart(after, Buffer.from(before, "base64")) > 1);
});

test("a pinned layer outlasts a look, and an unknown input is refused", async () => {
  const [names, refusal] = await rig.run(async (kit) => {
    const gobo = await kit.create();
    gobo.setChain([{ name: "sobel" }, { name: "overlay", params: { size: 0.2, pinned: true } }]);
    gobo.switchLook("matrix");
    try {
      gobo.set(1, { source: "@guest" });
    } catch (error) {
      return [gobo.chain.map(({ name }) => name), error.message];
    }
  });
  assert.deepEqual(names, ["ascii", "overlay"]);
  assert.match(refusal, /no input 'guest'; give it with setInput/);
});
