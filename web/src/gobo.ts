import { check, hasNumbers, isFlag, isListOf, isText } from "./checks.js";
import { Controls } from "./controls.js";
import { asJson, asRequests, Engine } from "./engine.js";
import { GoboError, UsageError } from "./errors.js";
import { bytesOf, type Contents, Files, type FileSet, readAll } from "./files.js";
import { follow, open, type Picture, type Source, timeOf } from "./sources.js";
import { loadPersonModel, personModelUrl } from "./person-model.js";
import { type RenderOptions, renderPicture, type StartOptions } from "./render.js";
import { type Order, TrackProcessor } from "./track-processor.js";
import { GlCanvas } from "./gl-canvas.js";
import type { Effect, EffectInfo, EffectName, ParamInfo, Params, Pointer, PresetInfo, ShaderName } from "./types.js";

export interface CreateOptions {
  /** Where gobo-engine.wasm is, if not beside the package's script. */
  wasm?: string | URL;
  /** The same for gobo-person.bin, which is fetched when a mask or `follow` first needs it. Null goes without. */
  personModel?: string | URL | null;
}

interface Parts {
  engine: Engine;
  glCanvas: GlCanvas<HTMLCanvasElement>;
  files: Files;
}

interface Run {
  stopper: AbortController;
  /** Draws the last picture again, if no new one is on its way. */
  refresh: () => void;
  isPlaying: () => boolean;
}

/** So that creating, disposing and creating again at once, as frameworks do, happens in that order. */
const creating = new WeakMap<HTMLCanvasElement, Promise<unknown>>();

/** Runs a chain of effects on a source, and shows the result on a canvas. A call that throws changes nothing. */
export class Gobo {
  /** Every built-in effect, with its parameters. */
  readonly effects: readonly EffectInfo[];
  readonly presets: readonly PresetInfo[];
  /** The parameters that every effect has beside its own: mix, blend, mask and the mask's settings. */
  readonly layerParams: readonly ParamInfo[];

  /** The sound, tempo and controllers that modulators follow. */
  readonly controls = new Controls(() => this.#use().engine);

  /** For the effects that follow it: `ripple`, `skin` and Shadertoy files. */
  get pointer(): Pointer | null {
    return this.#pointer;
  }
  set pointer(pointer: Pointer | null | undefined) {
    const fits = !pointer || (hasNumbers(pointer, "x", "y") && isFlag(pointer.pressed));
    check(fits, "pointer is null or { x, y, pressed }, with x and y from 0 to 1");
    this.#pointer = pointer ?? null;
    this.#tellWorkers({
      type: "pointer",
      pointer: pointer ? { x: pointer.x, y: pointer.y, pressed: pointer.pressed } : null,
    });
  }

  /** Seconds for which switchLook() dissolves from one result to the other, while a source is running. */
  fade = 0;

  /** After each render, with its time in seconds. */
  onframe?: (time: number) => void;
  /** Something is wrong, but rendering goes on. */
  onwarning = (message: string): void => {
    console.warn(`gobo: ${message}`);
  };
  /** A frame of the running source has failed, and the source has been stopped. */
  onerror = (error: unknown): void => {
    reportError(error);
  };

  #parts: Parts | undefined;
  #pointer: Pointer | null = null;
  /** The engine's, as it last gave it. */
  #chain: Effect[] = [];
  #opening: AbortController | undefined;
  #run: Run | undefined;
  #outputs: MediaStream[] = [];
  #adding: Promise<unknown> = Promise.resolve();
  #model: Promise<void> | undefined;
  readonly #processors = new Set<TrackProcessor>();

  private constructor(
    engine: Engine,
    glCanvas: GlCanvas<HTMLCanvasElement>,
    private readonly modelUrl: string | null,
  ) {
    this.#parts = { engine, glCanvas, files: new Files(engine, glCanvas) };
    ({ effects: this.effects, presets: this.presets, layerParams: this.layerParams } = engine.call("builtins"));
    engine.onwarning = (message) => {
      this.onwarning(message);
    };
    engine.onchange = (change) => {
      this.#tellWorkers({ type: "change", change });
    };
    this.controls.onprogram = this.#switchToPreset.bind(this);
    glCanvas.onrestored = () => {
      this.#guard(() => {
        try {
          this.setChain(this.#chain);
        } catch (error) {
          if (glCanvas.isLive()) this.setChain([]);
          throw error;
        }
      });
    };
  }

  /** The canvas takes the size of the picture; style it with CSS. */
  static async create(canvas: HTMLCanvasElement, { wasm, personModel }: CreateOptions = {}): Promise<Gobo> {
    if (!(canvas instanceof HTMLCanvasElement)) throw new UsageError("Gobo.create needs a <canvas> element");
    const created = Promise.resolve(creating.get(canvas)).then(async () => {
      const engine = await Engine.load(wasm);
      return new Gobo(engine, await GlCanvas.acquire(canvas, engine), personModelUrl(personModel));
    });
    const nothing = () => undefined;
    creating.set(canvas, created.then(nothing, nothing));
    return created;
  }

  /** A copy of the chain, with the parameters that have been set. */
  get chain(): Effect[] {
    return structuredClone(this.#chain);
  }

  /** An effect that keeps its place keeps its memory of earlier frames. */
  setChain(chain: readonly Effect[]): void {
    this.#adopt(this.#use().engine.call("setChain", { chain: asRequests(chain) }));
  }

  /** As setChain, or loadPreset for a name, but the layers that are `pinned` stay. */
  switchLook(look: readonly Effect[] | string): void {
    const given = typeof look === "string" ? look : asRequests(look);
    const fade = String(this.#processors.size > 0 || this.#run?.isPlaying() ? this.fade : 0);
    this.#adopt(this.#use().engine.call("switchLook", { look: given, fade }));
  }

  /**
   * Copies a picture, which effects and masks take as `@name` until the next one. Give the first before a chain names
   * it. For a video, call it again for each frame, as in `onframe`.
   */
  setInput(name: string, picture: Exclude<Picture, "demo">): void {
    const { engine, glCanvas } = this.#use();
    check(isText(name) && /^[^./\\]+$/.test(name), "an input's name has no dot or slash");
    if (!glCanvas.keepInput(name, picture) || this.#processors.size === 0) return;
    this.#tellWorkers({ type: "input", name, picture: engine.image(engine.call("input", { name })) });
  }

  /**
   * Waits for the model, if the chain masks by the person. Until it has come, such an effect covers the whole picture.
   * start() waits by itself; call this before render().
   */
  async ready(): Promise<void> {
    await this.#model;
  }

  /**
   * A chain that was stored with Gobo 0.1, as it must be written now to look the same: parameters whose defaults have
   * changed are given their old values.
   */
  upgradeChain(chain: readonly Effect[]): Effect[] {
    return this.#use().engine.call("upgradeChain", { chain: asRequests(chain) });
  }

  /** Changes some parameters of the effect at `index`, counted from 0. */
  set(index: number, params: Params): void {
    const { engine } = this.#use();
    check(Number.isInteger(index), "set takes an effect's index, a whole number from 0");
    check(index in this.#chain, `the chain has no effect at index ${String(index)}`);
    this.#adopt(engine.call("set", { index, params: asJson(params) }));
  }

  /** The parameters of a built-in effect, or of a shader that has been added. */
  describe(name: EffectName | ShaderName): EffectInfo {
    check(isText(name), "describe takes an effect's name");
    return this.#use().engine.call("describe", { name });
  }

  /** Compiles an ISF, Shadertoy or plain shader. Wherever the chain has one of this name, it takes that one's place. */
  addShader(name: ShaderName, fragment: string | BufferSource, vertex?: string | BufferSource): EffectInfo {
    const { engine, files } = this.#use();
    const stem = /^(.+)\.(fs|frag|glsl|isf|json)$/i.exec(name)?.[1];
    if (stem === undefined)
      throw new UsageError(`a shader's name ends in .fs, .frag, .glsl, .isf or .json: '${name}.fs'`);
    const texts: FileSet = new Map([[name, bytesOf(fragment)]]);
    texts.set(`${stem}.vs`, vertex === undefined ? null : bytesOf(vertex));
    const before = files.write(texts);
    try {
      const info = engine.call("loadShader", { name });
      this.#adopt(engine.call("chain"));
      return info;
    } catch (error) {
      files.write(before);
      throw error;
    }
  }

  /** Gives palettes, fonts, meshes and pictures the names by which parameters, presets and other files find them. */
  async addFiles(files: Record<string, Contents>): Promise<void> {
    await this.#change(() => readAll(files));
  }

  /** Frees their memory. It is refused if the chain needs one of them. */
  async removeFiles(names: readonly string[]): Promise<void> {
    check(isListOf(names, isText), 'removeFiles takes a list of names, such as ["ink.hex"]');
    await this.#change(() => Promise.resolve(new Map(names.map((name) => [name, null])))).catch((cause: unknown) => {
      const needed = names.find((name) => String(cause).includes(`cannot read '${name}'`));
      if (needed === undefined) throw cause;
      throw new UsageError(`the chain needs '${needed}'; change the chain first`, { cause });
    });
  }

  /** Makes a built-in preset the chain, or one that was added as a file. */
  loadPreset(name: string): void {
    check(isText(name), "loadPreset takes a preset's name");
    this.#adopt(this.#use().engine.call("loadPreset", { name }));
  }

  /** Makes the text of a preset the chain. `name` is for messages. */
  importPreset(text: string | BufferSource, name = "preset.toml"): void {
    const { files } = this.#use();
    const before = files.write(new Map([[name, bytesOf(text)]]));
    try {
      this.loadPreset(name);
    } finally {
      files.write(before);
    }
  }

  /** The chain, as a preset that the desktop program reads too. */
  exportPreset(): string {
    return this.#use().engine.call("savePreset");
  }

  /**
   * Renders the source's first picture, and then goes on by itself. Until then, an earlier source goes on.
   * It is rejected with an AbortError if stop() or another start() comes first.
   */
  async start(source: Source, options: StartOptions = {}): Promise<void> {
    this.#use();
    this.#opening?.abort();
    const stopper = (this.#opening = new AbortController());
    try {
      const picture = await open(source, stopper.signal);
      if (options.follow) this.#needModel();
      // Its failure has been told as a warning, and the effects cover everything.
      if (this.#model) await this.#model.catch(() => undefined);
      stopper.signal.throwIfAborted();
      this.render(picture, options);
      let now = timeOf(picture);
      stopper.signal.throwIfAborted();
      const draw = (time = now) => {
        this.#guard(() => {
          this.render(picture, { ...options, time: (now = time) });
        });
      };
      this.#opening = undefined;
      this.stop();
      const isPlaying = () => !(picture instanceof HTMLVideoElement && picture.paused);
      this.#run = {
        stopper,
        isPlaying,
        refresh: () => {
          if (!isPlaying()) draw();
        },
      };
      follow(picture, draw, stopper.signal);
      if (picture instanceof HTMLVideoElement && picture !== source) {
        picture.onended = () => {
          this.#guard(() => {
            throw new GoboError("the camera or stream has ended; start it again");
          });
        };
      }
    } catch (error) {
      stopper.abort();
      throw error;
    }
  }

  /** The canvas keeps its last picture. A MediaStream that was given to start() is left running. */
  stop(): void {
    this.#opening?.abort();
    this.#run?.stopper.abort();
    this.#opening = this.#run = undefined;
  }

  /** Renders one picture now. While the context is lost, it does nothing. */
  render(picture: Picture, options: RenderOptions = {}): void {
    const live = (this.#run ?? this.#opening) !== undefined;
    const time = renderPicture(this.#use(), picture, options, { pointer: this.#pointer, live });
    if (options.follow) this.#needModel();
    if (time !== undefined) this.onframe?.(time);
  }

  /**
   * Gives the track with the chain on it, for a call. It is rendered in a worker, so it goes on while the tab is hidden
   * and leaves the page's thread free. It follows every later change, and ends when either track is stopped.
   */
  async process(track: MediaStreamTrack, options: StartOptions = {}): Promise<MediaStreamTrack> {
    await this.#adding;
    const { engine, files } = this.#use();
    const processor = new TrackProcessor(track, files);
    processor.onwarning = engine.onwarning;
    processor.onended = (error) => {
      if (this.#processors.delete(processor) && error) this.onerror(error);
    };
    this.#processors.add(processor);
    try {
      processor.send({ type: "create", code: engine.code, modelUrl: this.modelUrl });
      for (const name of engine.call("inputNames"))
        processor.send({ type: "input", name, picture: engine.image(engine.call("input", { name })) });
      processor.send({ type: "change", change: { call: "tempo", bpm: String(this.controls.bpm) } });
      processor.send({ type: "change", change: { call: "setChain", chain: asRequests(this.#chain) } });
      return await processor.start(options);
    } catch (error) {
      processor.stop();
      throw error;
    }
  }

  /** The result as video, for WebRTC or a MediaRecorder. It has a frame for each render, and the sound of `controls`. */
  captureStream(): MediaStream {
    const stream = this.#use().glCanvas.canvas.captureStream();
    for (const track of this.controls.sound?.getAudioTracks() ?? []) stream.addTrack(track.clone());
    this.#outputs = [...this.#outputs.filter((output) => output.active), stream];
    return stream;
  }

  /** The last result, exactly, with straight alpha. */
  pixels(): ImageData {
    const { engine } = this.#use();
    return engine.image(engine.call("pixels"));
  }

  /** The last result, as a picture file. */
  async snapshot(type = "image/png", quality?: number): Promise<Blob> {
    const { engine, glCanvas } = this.#use();
    // A canvas forgets its pixels once it has shown them.
    engine.call("present");
    const blob = await new Promise<Blob | null>((resolve) => {
      glCanvas.canvas.toBlob(resolve, type, quality);
    });
    if (!blob) throw new GoboError("the browser could not encode the picture; use a smaller size");
    return blob;
  }

  /** For each effect, its mean milliseconds a frame since effects were last added or moved; or null if it runs on the GPU. */
  times(): (number | null)[] {
    return this.#use().engine.call("times");
  }

  /** Stops the source and the output streams, and frees the memory and the context. The canvas can be used again. */
  dispose(): void {
    this.stop();
    this.controls.close();
    for (const processor of this.#processors) processor.stop();
    for (const track of this.#outputs.splice(0).flatMap((stream) => stream.getVideoTracks())) track.stop();
    this.#parts?.glCanvas.release();
    this.#parts = undefined;
  }

  #use(): Parts {
    if (!this.#parts) throw new UsageError("this Gobo has been disposed; create another");
    this.#parts.glCanvas.isLive();
    return this.#parts;
  }

  /** It is no closure, which would keep the constructor's engine alive after dispose(). */
  #switchToPreset(index: number): void {
    const preset = this.presets[index];
    if (preset) this.switchLook(preset.name);
  }

  #tellWorkers(order: Order): void {
    for (const processor of this.#processors) processor.send(order);
  }

  #adopt(chain: Effect[]): void {
    this.#chain = chain;
    if (!this.#model && this.#use().engine.call("needsPerson")) this.#needModel();
    this.#run?.refresh();
  }

  #needModel(): void {
    if (this.#model || this.modelUrl === null) return;
    this.#model = loadPersonModel(this.#use().engine, this.modelUrl);
    this.#model.then(
      () => this.#run?.refresh(),
      (error: unknown) => {
        this.onwarning((error as Error).message);
      },
    );
  }

  /** For work that has no caller to throw to. */
  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      // A context that is lost in the middle of a frame fails it, and will be back.
      if (this.#parts?.glCanvas.isLive() === false) return;
      this.stop();
      this.onerror(error);
    }
  }

  /** One change of files at a time. Effects read again a file that has been replaced. */
  #change(read: () => Promise<FileSet>): Promise<void> {
    const changed = this.#adding.then(async () => {
      const wanted = await read();
      const { engine, glCanvas, files } = this.#use();
      const before = files.write(wanted);
      try {
        await files.decode(wanted);
        if (![...before.values()].some(Boolean)) return;
        await glCanvas.live();
        engine.call("rebuild");
        this.#run?.refresh();
      } catch (error) {
        files.write(before);
        await files.decode(before);
        throw error;
      }
    });
    this.#adding = changed.catch(() => undefined);
    return changed;
  }
}
