import type { Gobo } from "gobo";
import { make, press } from "./page.js";
import type { Recorder } from "./recorder.js";

/** Photos are often many times larger than a screen, and effects are measured in pixels. */
const longestSide = 1920;

/** Chooses the source. One that fails to open leaves the last one running. */
export class Player {
  #close: (() => void) | undefined;

  constructor(
    private readonly gobo: Gobo,
    private readonly recorder: Recorder,
  ) {}

  async playDemo(): Promise<void> {
    this.#checkFree();
    await this.gobo.start("demo");
    this.#switched("use-demo");
  }

  async playCamera(): Promise<void> {
    this.#checkFree();
    await this.gobo.start("camera", { mirror: true });
    this.#switched("use-camera");
  }

  async playFile(file: File): Promise<void> {
    this.#checkFree();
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

  #checkFree(): void {
    if (this.recorder.isRunning) throw new Error("a recording has one frame size; stop it before changing the source");
  }

  #switched(button: string, close?: () => void): void {
    this.#close?.();
    this.#close = close;
    press(button);
  }
}
