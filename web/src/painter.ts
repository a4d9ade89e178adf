import { GoboError } from "./errors.js";
import type { Size } from "./types.js";

/**
 * Whether WebGL may take this at another size or turn than the one it reports. So it is with an SVG, an image from a
 * srcset, and a video that is turned or has pixels that are not square.
 */
export function needsPainting(picture: TexImageSource): picture is HTMLImageElement | HTMLVideoElement | VideoFrame {
  if ("videoWidth" in picture) return !(picture.srcObject instanceof MediaStream);
  if (!("displayWidth" in picture)) return "naturalWidth" in picture;
  const { rotation, flip } = picture as { rotation?: number; flip?: boolean };
  const { displayWidth, displayHeight, visibleRect } = picture;
  return (
    Boolean(rotation) || flip === true || displayWidth !== visibleRect?.width || displayHeight !== visibleRect.height
  );
}

/** A 2D canvas that pictures are drawn through. One that `isRead` is kept in memory, and is opaque. */
export class Painter {
  #context: OffscreenCanvasRenderingContext2D | null = null;

  constructor(private readonly isRead: boolean) {}

  paint(
    picture: CanvasImageSource,
    { width, height }: Size,
    { mirror = false, nearest = false } = {},
  ): OffscreenCanvasRenderingContext2D {
    const settings = { willReadFrequently: this.isRead, alpha: !this.isRead };
    const context = (this.#context ??= new OffscreenCanvas(width, height).getContext("2d", settings));
    if (!context) throw new GoboError("the browser has no more memory for this; use a smaller picture");
    const { canvas } = context;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.globalCompositeOperation = "copy";
    context.imageSmoothingEnabled = !nearest;
    context.setTransform(mirror ? -1 : 1, 0, 0, 1, mirror ? width : 0, 0);
    context.drawImage(picture, 0, 0, width, height);
    return context;
  }

  /** Runs work that reads a picture, which a browser refuses if that is another site's. */
  guard<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (cause) {
      if (!(cause instanceof DOMException && cause.name === "SecurityError")) throw cause;
      // It would stay tainted.
      this.#context = null;
      throw new GoboError('this picture is from another site; serve it with CORS, and set crossOrigin="anonymous"', {
        cause,
      });
    }
  }
}
