// A program written against the released API. It is only type-checked, and is added to but never changed.
import { Gobo, GoboError, scatter, UsageError } from "gobo";
import type * as types from "gobo";

export async function chain(canvas: HTMLCanvasElement, create: types.CreateOptions = { wasm: "a.wasm" }) {
  const gobo = await Gobo.create(canvas, create);
  const color: types.Color = "ff8800";
  const center: types.Point = [0.5, 0.5];
  const ascii: types.EffectParams["ascii"] = { cell: 8, foreground: color };
  const name: types.EffectName = "lens";
  const shader: types.ShaderName = "a.fs";
  const value: types.Value = true;
  const params: types.Params = { value, center, color, size: 1 };
  gobo.setChain([{ name: "ascii", params: ascii, enabled: false }, { name }, { name: shader, params }]);
  gobo.set(2, params);
  const contents: types.Contents[] = ["text", new Uint8Array(1), new Blob()];
  for (const file of contents) await gobo.addFiles({ "a.gpl": file });
  await gobo.removeFiles(["a.gpl"]);
  gobo.loadPreset("matrix");
  gobo.importPreset(gobo.exportPreset());
  gobo.importPreset(new Uint8Array(1), "look.toml");
  const effects: types.EffectInfo[] = [
    ...gobo.effects,
    gobo.describe(name),
    gobo.addShader(shader, "fragment"),
    gobo.addShader("a.frag", new Uint8Array(1), "vertex"),
  ];
  const presets: readonly types.PresetInfo[] = gobo.presets;
  const kept: types.Effect[] = gobo.chain;
  const facts = (param: types.ParamInfo) => [param.name, param.type, param.default, param.help];
  const limits = (param: types.ParamInfo) => [param.min, param.max, param.choices, param.unit];
  return [
    kept,
    presets.map((preset) => preset.name + preset.description),
    effects.map((effect) => [effect.name, effect.description, effect.params.map(facts), effect.params.map(limits)]),
  ];
}

export async function frames(gobo: Gobo, image: TexImageSource, stream: MediaStream) {
  const size: types.Size = { width: 2, height: 2 };
  const start: types.StartOptions = { size: { width: 2 }, nearest: true, mirror: true, alpha: false, seed: 1 };
  const render: types.RenderOptions = { ...start, size, time: 1 };
  const pictures: types.Picture[] = [image, "demo"];
  const sources: types.Source[] = [...pictures, stream, "camera"];
  for (const source of sources) await gobo.start(source, start);
  for (const picture of pictures) gobo.render(picture, render);
  await gobo.start("demo");
  gobo.render("demo");
  const pointer: types.Pointer | null = gobo.pointer;
  gobo.pointer = pointer ? null : { x: 0, y: 0, pressed: true };
  gobo.onframe = (time: number) => time;
  gobo.onwarning = (message: string) => message;
  gobo.onerror = (error: unknown) => error instanceof UsageError || error instanceof GoboError;
  const results: [MediaStream, ImageData, Blob, Blob, (number | null)[]] = [
    gobo.captureStream(),
    gobo.pixels(),
    await gobo.snapshot(),
    await gobo.snapshot("image/jpeg", 0.9),
    gobo.times(),
  ];
  gobo.stop();
  gobo.dispose();
  return results;
}

export async function points(map: ImageData): Promise<Float32Array[]> {
  const spacing: types.ScatterOptions = { count: 9, minDistance: 1, seed: 1, kernel: "stucki", noise: 0, jitter: 0 };
  return [
    await scatter(map),
    await scatter({ width: 9, height: 9 }, { ...spacing, invert: true, normalize: true, wasm: new URL("a.wasm") }),
  ];
}
