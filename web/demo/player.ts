import type { Gobo } from "gobo";
import { make, press } from "./page.js";

/** Photos are often many times larger than a screen, and effects are measured in pixels. */
const longestSide = 1920;

/** Chooses the source. One that fails to open leaves the last one running. */
export class Player {
  #close: (() => void) | undefined;

  constructor(private readonly gobo: Gobo) {}

  async playDemo(): Promise<void> {
    await this.gobo.start("demo");
    this.#switched("use-demo");
  }

  async playCamera(): Promise<void> {
    await this.gobo.start("camera", { mirror: true });
    this.#switched("use-camera");
  }

  async playFile(file: File): Promise<void> {
    const src = URL.createObjectURL(file);
    const media = file.type.startsWith("image/")
      ? make("img", { src })
      : make("video", { src, muted: true, loop: true, playsInline: true });
    const close = () => {
      if (media instanceof HTMLVideoElement) media.pause();
      URL.revokeObjectURL(src);
    };
    try {
      await (media instanceof HTMLVideoElement ? media.play() : media.decode()).catch(() => undefined);
      const [width, height] =
        media instanceof HTMLVideoElement ? [media.videoWidth, media.videoHeight] : [media.width, media.height];
      const size =
        width >= height ? { width: Math.min(width, longestSide) } : { height: Math.min(height, longestSide) };
      await this.gobo.start(media, { size });
    } catch (error) {
      close();
      throw error instanceof DOMException ? error : new Error(`${file.name}: ${(error as Error).message}`);
    }
    this.#switched("use-file", close);
  }

  #switched(button: string, close?: () => void): void {
    this.#close?.();
    this.#close = close;
    press(button);
  }
}
