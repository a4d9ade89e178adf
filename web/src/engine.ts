import { check, isFlag, isRecord } from "./checks.js";
import { GoboError, UsageError } from "./errors.js";
import createModule, { type Module } from "./gobo-engine.js";
import type { Framed } from "./framing.js";
import type { Effect, EffectInfo, ParamInfo, Params, Pointer, PresetInfo, Size } from "./types.js";

interface Request {
  name: string;
  enabled: boolean;
  params: Params;
}

interface FrameContext {
  time: number;
  seed: number;
  pointer: Pointer | null;
  /** Whether shaders get the real date. */
  live: boolean;
}

type Pixels = [address: number, stride: number, width: number, height: number];
type Region = [address: number, bytes: number];

/** What web/engine/calls.cpp answers. */
interface Calls {
  builtins(): { effects: EffectInfo[]; presets: PresetInfo[]; layerParams: ParamInfo[] };
  describe(request: { name: string }): EffectInfo;
  setChain(request: { chain: Request[] }): Effect[];
  upgradeChain(request: { chain: Request[] }): Effect[];
  chain(): Effect[];
  set(request: { index: number; params: Params }): Effect[];
  loadPreset(request: { name: string }): Effect[];
  switchLook(request: { look: Request[] | string; fade: string }): Effect[];
  tempo(request: { bpm?: string }): { bpm: number };
  tap(): null;
  /** Gives the number of a program change. */
  midi(request: { bytes: number[] }): number | null;
  control(request: { address: string; value: number }): null;
  /** Gives the address at which to put the samples for addAudio. */
  reserveAudio(request: { count: number }): number;
  addAudio(request: { channels: number; sampleRate: number }): null;
  inputNames(): string[];
  input(request: { name: string }): Pixels;
  needsPerson(): boolean;
  takeModel(request: { name: string }): null;
  savePreset(): string;
  loadShader(request: { name: string }): EffectInfo;
  listPictures(request: { name: string }): Region[];
  dropListed(): null;
  forget(request: { name: string }): null;
  scatter(request: Size & { pixels: number; options: Record<string, string> }): Region;
  open(): null;
  close(): null;
  // The rest need a context.
  rebuild(): null;
  receive(request: Size & { alpha: boolean }): number;
  receiveDemo(request: Size & { time: number }): null;
  keepPicture(request: { name: string; index: number }): null;
  keepInput(request: { name: string }): null;
  render(request: Size & FrameContext & Framed & { nearest: boolean; mirror: boolean }): null;
  present(): null;
  pixels(): Pixels;
  startsInMemory(): boolean;
  /** Gives where to put the next picture. */
  receivePixels(request: Size): Pixels;
  times(): (number | null)[];
}

/** The calls that change what later frames look like. */
const changing = new Set<string>([
  ...["setChain", "set", "loadPreset", "switchLook", "loadShader", "rebuild"],
  ...["tempo", "tap", "midi", "control"],
]);

/** One of those with its request, or some sound. Another engine can repeat it. */
export type Change =
  | { call: keyof Calls; [field: string]: unknown }
  | { call: "sound"; samples: Float32Array; channels: number; sampleRate: number };

interface Reply {
  result: unknown;
  error?: string;
  usage?: boolean;
  warnings: string[];
}

export function asText(params: Params = {}): Record<string, string> {
  check(isRecord(params), "parameters are an object, such as { cell: 12 }");
  const given = Object.entries(params).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
}

/** What JSON cannot hold, such as NaN, goes as text, for the engine to name in its error. */
export function asJson(params: Params = {}): Params {
  const isPlain = (value: unknown) => typeof value === "boolean" || Number.isFinite(value);
  const texts = Object.entries(asText(params));
  return Object.fromEntries(texts.map(([name, text]) => [name, isPlain(params[name]) ? params[name] : text]));
}

export function asRequests(chain: readonly Effect[]): Request[] {
  const given: unknown = chain;
  if (!Array.isArray(given) || given.some((effect: Partial<Effect> | null) => typeof effect?.name !== "string")) {
    throw new UsageError('a chain is a list of effects, such as [{ name: "gameboy" }]');
  }
  return chain.map(({ name, params, enabled, ...others }) => {
    const [stray] = Object.keys(others);
    if (stray !== undefined) throw new UsageError(`${name}: unknown key '${stray}'; parameters go under params`);
    check(isFlag(enabled), `${name}: enabled is true or false`);
    return { name, enabled: enabled !== false, params: asJson(params as Params | undefined) };
  });
}

/** The desktop's remedies that a page cannot follow, and the ones that it can. */
const remedies: [desktop: string | RegExp, page: string][] = [
  [/--input \S+=SOURCE/, "setInput"],
  ["gobo effects lists", "gobo.effects lists"],
  ["--size", "size"],
  ["; try --backend cpu", ""],
  ["give the path of a file", "add it first, with addFiles or addShader"],
  ["no installed font has a glyph", "the built-in font has no glyph"],
  ["name one that has, with font=FILE", "set font to a file that has"],
];

const compiled = new Map<string, Promise<WebAssembly.Module>>();

// Not compileStreaming, which needs the server to name the type.
async function fetchAndCompile(url: string): Promise<WebAssembly.Module> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${String(response.status)}`);
    return await WebAssembly.compile(await response.arrayBuffer());
  } catch (cause) {
    compiled.delete(url);
    const remedy = "it must be served there, to a browser that has WebAssembly SIMD";
    throw new GoboError(`cannot load '${url}': ${(cause as Error).message}; ${remedy}`, { cause });
  }
}

/** One instance of the WebAssembly module, with a memory of its own that goes when this does. */
export class Engine {
  onwarning?: (message: string) => void;
  onchange?: (change: Change) => void;

  private constructor(
    readonly module: Module,
    readonly code: WebAssembly.Module,
  ) {}

  static async load(wasm: string | URL = new URL("./gobo-engine.wasm", import.meta.url)): Promise<Engine> {
    const url = String(wasm);
    const code = compiled.get(url) ?? fetchAndCompile(url);
    compiled.set(url, code);
    return Engine.instantiate(await code);
  }

  static async instantiate(code: WebAssembly.Module): Promise<Engine> {
    const module = await new Promise<Module>((resolve, reject) => {
      createModule({
        instantiateWasm: (imports, receive) => void WebAssembly.instantiate(code, imports).then(receive, reject),
      }).then(resolve, reject);
    });
    module.FS.mkdirTree("/files");
    module.FS.chdir("/files");
    return new Engine(module, code);
  }

  call<Name extends keyof Calls>(call: Name, ...[request]: Parameters<Calls[Name]>): ReturnType<Calls[Name]> {
    const whole = { ...request, call };
    const result = this.#ask(whole) as ReturnType<Calls[Name]>;
    if (changing.has(call)) this.onchange?.(whole);
    return result;
  }

  addAudio(samples: Float32Array, channels: number, sampleRate: number): void {
    const address = this.call("reserveAudio", { count: samples.length });
    this.module.HEAPU8.set(new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength), address);
    this.call("addAudio", { channels, sampleRate });
    this.onchange?.({ call: "sound", samples, channels, sampleRate });
  }

  repeat(change: Change): void {
    if (change.call === "sound") this.addAudio(change.samples, change.channels, change.sampleRate);
    else this.#ask(change);
  }

  image([address, stride, width, height]: Pixels): ImageData {
    const image = new ImageData(width, height);
    for (let y = 0, row = address; y < height; ++y, row += stride) {
      image.data.set(this.module.HEAPU8.subarray(row, row + 4 * width), 4 * width * y);
    }
    return image;
  }

  #ask(request: object): unknown {
    const { module } = this;
    const text = module.stringToNewUTF8(JSON.stringify(request));
    const reply = JSON.parse(module.UTF8ToString(module._gobo_call(text))) as Reply;
    module._free(text);
    for (const message of reply.warnings) this.onwarning?.(message);
    if (reply.error === undefined) return reply.result;
    const message = remedies.reduce((text, [desktop, page]) => text.replace(desktop, page), reply.error);
    throw reply.usage ? new UsageError(message) : new GoboError(message);
  }

  copy([address, bytes]: Region): Uint8Array<ArrayBuffer> {
    return this.module.HEAPU8.slice(address, address + bytes);
  }
}
