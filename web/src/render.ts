import { check, isFlag, isObject, isRecord } from "./checks.js";
import type { Engine } from "./engine.js";
import { UsageError } from "./errors.js";
import { framed, type Framing } from "./framing.js";
import type { GlCanvas } from "./gl-canvas.js";
import { isVideo, mayHaveAlpha, type Picture, sizeOf, timeOf } from "./sources.js";
import type { Pointer, Size } from "./types.js";

export interface StartOptions extends Framing {
  /** Scales the picture before the chain. With one side, it keeps its shape. */
  size?: Partial<Size>;
  /** Makes `size` repeat or drop pixels, so that pixel art keeps its edges and colours. */
  nearest?: boolean;
  /** Swaps left and right before the chain, as a mirror does. */
  mirror?: boolean;
  /** Whether the picture may be transparent: by default, unless it is a video. Effects are faster without. */
  alpha?: boolean;
  /** Another number gives other noise. */
  seed?: number;
}

export interface RenderOptions extends StartOptions {
  /** In seconds. A video and a VideoFrame have their own, and anything else is at 0. */
  time?: number;
}

function scaled(own: Size, wanted: Partial<Size> = {}): Size {
  check(isObject(wanted), "size is an object, such as { width: 640, height: 360 }");
  const { width, height } = wanted;
  const factor = width !== undefined ? width / own.width : height !== undefined ? height / own.height : 1;
  const side = (length: number) => Math.max(1, Math.round(length * factor));
  const size = { width: Math.round(width ?? side(own.width)), height: Math.round(height ?? side(own.height)) };
  if (!Number.isFinite(size.width + size.height)) throw new UsageError("size must be a number of pixels");
  return size;
}

/** Renders one picture to the canvas, and gives its time; or nothing, while the context is lost. */
export function renderPicture(
  { engine, glCanvas }: { engine: Engine; glCanvas: GlCanvas },
  picture: Picture,
  options: RenderOptions,
  { pointer, live }: { pointer: Pointer | null; live: boolean },
): number | undefined {
  const own = sizeOf(picture);
  check(isRecord(options), "options are an object, such as { mirror: true }");
  const { size, alpha, nearest = false, mirror = false, seed = 0, time = timeOf(picture), ...rest } = options;
  const { fit, crop, zoom, follow, ...others } = rest;
  const [stray] = Object.keys(others);
  check(
    stray === undefined,
    `unknown option '${stray ?? ""}'; there are size, fit, crop, zoom, follow, nearest, mirror, alpha, seed and time`,
  );
  const framing = framed({ fit, crop, zoom, follow });
  const wanted = scaled(crop ?? own, size);
  check([nearest, mirror, alpha].every(isFlag), "nearest, mirror and alpha are true or false");
  if (!Number.isSafeInteger(seed) || seed < 0) throw new UsageError("seed must be a whole number, from 0");
  if (!(Number.isFinite(time) && Math.abs(time) < 1e10)) throw new UsageError("time must be a number of seconds");
  if (!glCanvas.isLive()) return undefined;

  const isFramed = framing.fit > 0 || framing.zoom > 1 || framing.follow || crop !== undefined;
  const first = isFramed ? own : wanted;
  const hasAlpha = picture !== "demo" && (alpha ?? mayHaveAlpha(picture));
  const staysInMemory = isVideo(picture) && !hasAlpha && (isFramed || engine.call("startsInMemory"));
  if (picture === "demo") engine.call("receiveDemo", { ...first, time });
  else if (staysInMemory) glCanvas.copyToMemory(picture, first, { mirror, nearest });
  else glCanvas.upload(picture, own, hasAlpha);
  engine.call("render", {
    ...wanted,
    ...framing,
    nearest,
    mirror: mirror && !staysInMemory,
    seed,
    time,
    pointer: pointer && { x: pointer.x || 0, y: pointer.y || 0, pressed: pointer.pressed ?? false },
    live,
  });
  glCanvas.resize(wanted);
  engine.call("present");
  return time;
}
