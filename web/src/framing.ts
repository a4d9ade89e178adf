import { check, hasNumbers, isFlag } from "./checks.js";
import type { Size } from "./types.js";

/** Which part of the picture is shown. */
export interface Framing {
  /** How the picture meets a `size` of another shape. The default is to stretch. */
  fit?: "stretch" | "contain" | "cover";
  /** Keeps this part, in the picture's own pixels. */
  crop?: Size & { x: number; y: number };
  /** Enlarges the middle, from 1 to 8. */
  zoom?: number;
  /** Moves the part that is shown, so that it keeps the person in it. */
  follow?: boolean;
}

/** As the engine takes it. */
export interface Framed {
  fit: number;
  crop: Required<Framing>["crop"] | null;
  zoom: number;
  follow: boolean;
}

export function framed({ fit = "stretch", crop, zoom = 1, follow = false }: Framing): Framed {
  const place = ["stretch", "contain", "cover"].indexOf(fit);
  check(place >= 0, "fit is stretch, contain or cover");
  check(Number.isFinite(zoom) && zoom >= 1 && zoom <= 8, "zoom is a number from 1 to 8");
  check(isFlag(follow), "follow is true or false");
  if (crop !== undefined) {
    const isPixels = (number: number) => Number.isInteger(number) && number >= 0 && number <= 16384;
    const isWhole = hasNumbers(crop, "x", "y") && [crop.x, crop.y, crop.width, crop.height].every(isPixels);
    check(isWhole, "crop is { x, y, width, height }, in whole pixels");
  }
  return { fit: place, crop: crop ?? null, zoom, follow };
}
