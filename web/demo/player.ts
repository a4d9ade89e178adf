import type { Gobo } from "gobo";
import { byId, complain, make, press } from "./page.js";
import type { Recorder } from "./recorder.js";
import type { Sound } from "./sound.js";

/** Photos are often many times larger than a screen, and effects are measured in pixels. */
const longestSide = 1920;

interface OpenFile {
  close?: () => void;
  video?: HTMLVideoElement;
  file?: File;
  shrunk?: TexImageSource;
}

/** Chooses the source. One that fails to open leaves the last one running. */
export class Player {
  /** The source, if it is larger than its preview. */
  shrunk: TexImageSource | undefined;
  videoFile: File | undefined;
  /** That of the last frame, in seconds. */
  time = 0;
  #close: (() => void) | undefined;
  #counted = { frames: 0, since: 0 };

  constructor(
    private readonly gobo: Gobo,
    private readonly recorder: Recorder,
    private readonly sound: Sound,
  ) {
    gobo.onframe = (time) => {
      this.time = time;
      this.#countFrame();
    };
    gobo.onerror = (error) => {
      recorder.stop();
      void this.#switched(undefined);
      complain(error);
    };
  }

  async playDemo(): Promise<void> {
    this.#checkFree();
    await this.gobo.start("demo");
    await this.#switched("use-demo");
  }

  async playCamera(): Promise<void> {
    this.#checkFree();
    await this.gobo.start("camera", { mirror: true });
    await this.#switched("use-camera");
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
    let isShrunk;
    try {
      await (media instanceof HTMLVideoElement ? media.play() : media.decode()).catch(() => undefined);
      const [width, height] =
        media instanceof HTMLVideoElement ? [media.videoWidth, media.videoHeight] : [media.width, media.height];
      const size =
        width >= height ? { width: Math.min(width, longestSide) } : { height: Math.min(height, longestSide) };
      isShrunk = Math.max(width, height) > longestSide;
      await this.gobo.start(media, { size });
    } catch (error) {
      close();
      throw error instanceof DOMException ? error : new Error(`${file.name}: ${(error as Error).message}`);
    }
    const video = media instanceof HTMLVideoElement ? media : undefined;
    await this.#switched("use-file", { close, video, file: video && file, shrunk: isShrunk ? media : undefined });
  }

  #checkFree(): void {
    if (this.recorder.isRunning) throw new Error("a recording has one frame size; stop it before changing the source");
  }

  #countFrame(): void {
    const now = performance.now();
    const seconds = (now - this.#counted.since) / 1000;
    ++this.#counted.frames;
    if (seconds < 1) return;
    const { width, height } = byId("picture", HTMLCanvasElement);
    const rate = Math.round(this.#counted.frames / seconds);
    byId("rate", HTMLElement).textContent = `${String(width)} × ${String(height)}, ${String(rate)} fps`;
    this.#counted = { frames: 0, since: now };
  }

  /** With no button, the source has stopped. */
  async #switched(button: string | undefined, { close, video, file, shrunk }: OpenFile = {}): Promise<void> {
    this.#close?.();
    [this.#close, this.videoFile, this.shrunk] = [close, file, shrunk];
    this.#counted = { frames: 0, since: performance.now() };
    byId("rate", HTMLElement).textContent = button ? "" : "Stopped";
    byId("stage", HTMLElement).classList.toggle("stopped", !button);
    byId("record", HTMLButtonElement).disabled = !button;
    const exporter = byId("export-video", HTMLElement);
    exporter.hidden = !file && exporter.ariaPressed !== "true";
    await this.sound.setClip(video);
    press(byId("sources", HTMLElement), button);
  }
}
