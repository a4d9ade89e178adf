import { check, hasNumbers, isRecord } from "./checks.js";
import { asText, Engine } from "./engine.js";
import { GoboError } from "./errors.js";
import type { Size } from "./types.js";

/** As the options of gobo scatter. */
export interface ScatterOptions {
  /** Exactly this many points. Without it, each white pixel of the dithered map is one. */
  count?: number;
  /** No two points are nearer than this many pixels. */
  minDistance?: number;
  seed?: number;
  kernel?: string;
  noise?: number;
  jitter?: number;
  invert?: boolean;
  normalize?: boolean;
  /** Where gobo-engine.wasm is, if not beside the package's script. */
  wasm?: string | URL;
}

/**
 * Even points that are thicker where the map is brighter, as x, y, x, y… in its pixels from the top left.
 * A size alone is an even map. It needs no WebGL.
 */
export async function scatter(map: ImageData | Size, { wasm, ...options }: ScatterOptions = {}): Promise<Float32Array> {
  const fits =
    Object.prototype.toString.call(map) === "[object ImageData]" ||
    (isRecord(map) && hasNumbers(map, "width", "height"));
  check(fits, "a map is ImageData, from a canvas's getImageData(), or { width, height } for an even one");
  const engine = await Engine.load(wasm);
  const { width, height } = map;
  let pixels = 0;
  if ("data" in map) {
    if (map.data.byteLength !== 4 * width * height) throw new GoboError("a map has four bytes for each pixel");
    pixels = engine.module._malloc(map.data.length);
    if (pixels === 0) throw new GoboError("the browser has no more memory for this; use a smaller map");
    engine.module.HEAPU8.set(map.data, pixels);
  }
  const points = engine.call("scatter", { width, height, pixels, options: asText(options) });
  return new Float32Array(engine.copy(points).buffer);
}
