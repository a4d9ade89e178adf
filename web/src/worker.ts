// Renders a track for track-processor.ts. A worker goes on while its tab is hidden.
import { Engine } from "./engine.js";
import { UsageError } from "./errors.js";
import { Files } from "./files.js";
import { GlCanvas } from "./gl-canvas.js";
import { loadPersonModel } from "./person-model.js";
import { renderPicture } from "./render.js";
import type { Order, Report } from "./track-processor.js";
import type { Pointer } from "./types.js";

function report(message: Report): void {
  postMessage(message);
}

function fail(error: unknown): void {
  report({ type: "failed", message: (error as Error).message, usage: error instanceof UsageError });
}

function warn(message: string): void {
  report({ type: "warning", message });
}

class TrackRenderer {
  readonly #files: Files;
  #pointer: Pointer | null = null;
  #model: Promise<void> | undefined;
  /** A context has come back and lacks its chain, so a frame would pass through bare. */
  #isBare = false;

  constructor(
    readonly engine: Engine,
    readonly glCanvas: GlCanvas,
    private readonly modelUrl: string | null,
  ) {
    this.#files = new Files(engine, glCanvas);
    engine.onwarning = warn;
    glCanvas.onrestored = () => (this.#isBare = true);
  }

  async carryOut(order: Order): Promise<void> {
    const { engine, glCanvas } = this;
    if (order.type === "pointer") this.#pointer = order.pointer;
    if (order.type === "files") {
      this.#files.write(order.files);
      await this.#files.decode(order.files);
    }
    if (order.type === "input" || order.type === "change") await glCanvas.live();
    if (order.type === "input") glCanvas.keepInput(order.name, order.picture);
    if (order.type === "change") {
      engine.repeat(order.change);
      if (!this.#model && engine.call("needsPerson")) void this.#needModel();
    }
    if (order.type === "start") {
      await (order.options.follow ? this.#needModel() : this.#model);
      this.#run(order).then(report, fail);
    }
  }

  async #needModel(): Promise<void> {
    if (this.modelUrl === null) return;
    await (this.#model ??= loadPersonModel(this.engine, this.modelUrl).catch((error: unknown) => {
      warn((error as Error).message);
    }));
  }

  /** Until either track ends. */
  async #run({ input, output, options }: Order & { type: "start" }): Promise<Report> {
    const [reader, writer] = [input.getReader(), output.getWriter()];
    let began: number | undefined;
    for (let { value: frame } = await reader.read(); frame; { value: frame } = await reader.read()) {
      const { timestamp } = frame;
      const time = (timestamp - (began ?? timestamp)) / 1e6;
      try {
        if (this.#isBare) this.engine.call("rebuild");
        this.#isBare = false;
        const context = { pointer: this.#pointer, live: true };
        if (renderPicture(this, frame, { alpha: false, ...options, time }, context) === undefined) continue;
      } catch (error) {
        if (this.glCanvas.isLive()) throw error;
        continue;
      } finally {
        frame.close();
      }
      if (began === undefined) report({ type: "started" });
      began ??= timestamp;
      const result = new VideoFrame(this.glCanvas.canvas, { timestamp });
      const isTaken = await writer.write(result).then(
        () => true,
        () => false,
      );
      if (!isTaken) return { type: "ended" };
    }
    await writer.close().catch(() => undefined);
    return { type: "ended" };
  }
}

let renderer: TrackRenderer | undefined;
let queue = Promise.resolve();

async function carryOut(order: Order): Promise<void> {
  if (order.type !== "create") return renderer?.carryOut(order);
  const engine = await Engine.instantiate(order.code);
  renderer = new TrackRenderer(engine, await GlCanvas.acquire(new OffscreenCanvas(1, 1), engine), order.modelUrl);
}

// After an order that fails, no other is carried out.
onmessage = ({ data }: MessageEvent<Order>) => {
  queue = queue.then(() => carryOut(data));
  queue.catch(fail);
};
