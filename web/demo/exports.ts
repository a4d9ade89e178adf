import { zipSync } from "fflate";
import { Gobo } from "gobo";
import { byId, download, make, onClick, say } from "./page.js";
import type { Player } from "./player.js";
import type { WorkKeeper } from "./work.js";

/** Saves the result and the preset. Those that the preview cannot give come from a second Gobo. */
export class Exports {
  #stopper: AbortController | undefined;

  constructor(
    private readonly gobo: Gobo,
    private readonly work: WorkKeeper,
    private readonly player: Player,
  ) {}

  offer(): void {
    onClick("export", () => this.#savePreset());
    onClick("snapshot", () => this.#saveSnapshot());
    onClick("export-video", () => this.#toggleVideo());
  }

  async #savePreset(): Promise<void> {
    const preset = new File([this.gobo.exportPreset()], "gobo.toml", { type: "application/toml" });
    const files = [preset, ...this.work.files()];
    const entries = await Promise.all(
      files.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())] as const),
    );
    if (files.length === 1) download(preset, preset.name);
    else download(new Blob([zipSync(Object.fromEntries(entries)).slice()]), "gobo.zip");
  }

  async #withCopy<Result>(use: (copy: Gobo, canvas: HTMLCanvasElement) => Promise<Result>): Promise<Result> {
    const [{ chain }, files, canvas] = [this.gobo, this.work.files(), make("canvas")];
    const copy = await Gobo.create(canvas);
    try {
      await copy.addFiles(Object.fromEntries(files.map((file) => [file.name, file])));
      copy.setChain(chain);
      copy.pointer = this.gobo.pointer;
      copy.controls.bpm = this.gobo.controls.bpm;
      await copy.ready();
      return await use(copy, canvas);
    } finally {
      copy.dispose();
    }
  }

  async #saveSnapshot(): Promise<void> {
    const { shrunk, time } = this.player;
    const atFullSize = (media: TexImageSource) =>
      this.#withCopy((copy) => {
        copy.render(media, { time });
        return copy.snapshot();
      });
    download(await (shrunk ? atFullSize(shrunk) : this.gobo.snapshot()), "gobo.png");
  }

  async #toggleVideo(): Promise<void> {
    const file = this.player.videoFile;
    this.#stopper?.abort();
    if (this.#stopper || !file) return;
    const { signal } = (this.#stopper = new AbortController());
    const button = byId("export-video", HTMLButtonElement);
    const showProgress = (share: number) => (button.textContent = `Cancel ${(100 * share).toFixed(0)}%`);
    button.ariaPressed = "true";
    showProgress(0);
    try {
      const { renderVideo } = await import("./video-export.js");
      const result = await this.#withCopy((copy, canvas) => renderVideo(file, copy, canvas, showProgress, signal));
      download(result, result.name);
      say("Every frame is exported");
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.#stopper = undefined;
      Object.assign(button, { ariaPressed: "false", textContent: "Export video" });
    }
  }
}
