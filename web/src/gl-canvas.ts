import type { Engine } from "./engine.js";
import { GoboError, UsageError } from "./errors.js";
import { needsPainting, Painter } from "./painter.js";
import { mayHaveAlpha, sizeOf } from "./sources.js";
import type { Size } from "./types.js";

type AnyCanvas = HTMLCanvasElement | OffscreenCanvas;

const inUse = new WeakSet<AnyCanvas>();
/** Canvases whose context was given back, and the way to get it again. */
const released = new WeakMap<AnyCanvas, Promise<WEBGL_lose_context>>();

function next(target: EventTarget, type: string): Promise<Event> {
  return new Promise((resolve) => {
    target.addEventListener(type, resolve, { once: true });
  });
}

/** A canvas's WebGL2 context, lent to one engine, which renders whenever the context is there. */
export class GlCanvas<Canvas extends AnyCanvas = AnyCanvas> {
  onrestored?: () => void;
  #handle = 0;
  readonly #painter = new Painter(false);
  readonly #reader = new Painter(true);
  readonly #listening = new AbortController();

  private constructor(
    readonly canvas: Canvas,
    private readonly gl: WebGL2RenderingContext,
    private readonly engine: Engine,
  ) {
    const { signal } = this.#listening;
    const lose = (event: Event) => {
      // Or else the browser never restores it.
      event.preventDefault();
      this.#close();
    };
    const restore = () => {
      this.#open();
      this.onrestored?.();
    };
    this.#open();
    canvas.addEventListener("webglcontextlost", lose, { signal });
    canvas.addEventListener("webglcontextrestored", restore, { signal });
  }

  static async acquire<Canvas extends AnyCanvas>(canvas: Canvas, engine: Engine): Promise<GlCanvas<Canvas>> {
    if (inUse.has(canvas)) throw new UsageError("this canvas has a Gobo already; call its dispose() first");
    const attributes = { antialias: false, depth: false, premultipliedAlpha: false };
    const gl = (canvas as OffscreenCanvas).getContext("webgl2", attributes);
    if (!gl) {
      throw new GoboError(
        "Gobo needs WebGL2, and this canvas gives none; turn on the browser's graphics acceleration, " +
          "and use a canvas that has no other kind of context",
      );
    }
    const control = await released.get(canvas);
    if (released.delete(canvas)) {
      control?.restoreContext();
      await next(canvas, "webglcontextrestored");
    }
    if (gl.isContextLost()) throw new GoboError("this canvas has lost its WebGL2 context; use a new canvas");
    inUse.add(canvas);
    return new GlCanvas(canvas, gl, engine);
  }

  /** A context is lost some time before the event says so. */
  isLive(): boolean {
    if (this.gl.isContextLost()) this.#close();
    return this.#handle !== 0;
  }

  async live(): Promise<void> {
    while (!this.isLive()) {
      if (this.#listening.signal.aborted) throw new UsageError("this Gobo has been disposed; create another");
      await Promise.race([next(this.canvas, "webglcontextrestored"), next(this.#listening.signal, "abort")]);
    }
  }

  /** Makes this the engine's next picture, without reading its pixels. */
  upload(picture: TexImageSource, size: Size, alpha: boolean): void {
    const { gl, engine } = this;
    const name = engine.call("receive", { ...size, alpha });
    const source = needsPainting(picture) ? this.#painter.paint(picture, size).canvas : picture;
    gl.bindTexture(gl.TEXTURE_2D, engine.module.GL.textures[name] ?? null);
    this.#painter.guard(() => {
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, source);
    });
  }

  /** Makes this opaque video the engine's next picture at that size, by a way that does not lead over the GPU. */
  copyToMemory(picture: CanvasImageSource, size: Size, options: { mirror: boolean; nearest: boolean }): void {
    const [address, stride, width, height] = this.engine.call("receivePixels", size);
    const { data } = this.#reader.guard(() =>
      this.#reader.paint(picture, size, options).getImageData(0, 0, width, height),
    );
    const { HEAPU8 } = this.engine.module;
    for (let y = 0; y < height; ++y)
      HEAPU8.set(data.subarray(4 * width * y, 4 * width * (y + 1)), address + y * stride);
  }

  /** Copies a second input. False while the context is lost. */
  keepInput(name: string, picture: TexImageSource): boolean {
    const size = sizeOf(picture);
    if (!this.isLive()) return false;
    this.upload(picture, size, mayHaveAlpha(picture));
    this.engine.call("keepInput", { name });
    return true;
  }

  /** Setting a side clears the canvas, even to the same value. */
  resize({ width, height }: Size): void {
    if (this.canvas.width !== width) this.canvas.width = width;
    if (this.canvas.height !== height) this.canvas.height = height;
  }

  /** A page may have only a few contexts, so this does not wait for the canvas to be collected. */
  release(): void {
    this.#listening.abort();
    this.#close();
    inUse.delete(this.canvas);
    const control = this.gl.getExtension("WEBGL_lose_context");
    if (!control) return;
    const restorable = next(this.canvas, "webglcontextlost").then(async (event) => {
      event.preventDefault();
      // It may be restored only once this event is over.
      await new Promise((resolve) => setTimeout(resolve));
      return control;
    });
    released.set(this.canvas, restorable);
    control.loseContext();
  }

  #open(): void {
    const { GL } = this.engine.module;
    this.#handle = GL.registerContext(this.gl, { majorVersion: 2, enableExtensionsByDefault: true });
    GL.makeContextCurrent(this.#handle);
    this.engine.call("open");
  }

  #close(): void {
    if (this.#handle === 0) return;
    this.engine.call("close");
    this.engine.module.GL.deleteContext(this.#handle);
    this.#handle = 0;
  }
}
