import { zipSync } from "fflate";
import { Gobo } from "gobo";
import { byId, complain, download, make, onClick, say } from "./page.js";
import type { Player } from "./player.js";
import type { Recorder } from "./recorder.js";
import type { WorkKeeper } from "./work.js";

/** Saves the result and the preset. A whole video comes from a second Gobo, while the preview goes on. */
export class Exports {
  #stopper: AbortController | undefined;

  constructor(
    private readonly gobo: Gobo,
    private readonly work: WorkKeeper,
    private readonly player: Player,
    private readonly recorder: Recorder,
  ) {}

  offer(): void {
    onClick("export", () => this.#savePreset());
    onClick("snapshot", () => this.#saveSnapshot());
    onClick("export-video", () => this.#toggleVideo());
    onClick("record", () => this.#toggleRecording());
    window.onbeforeunload = (event) => {
      if (this.recorder.isRunning || this.#stopper) event.preventDefault();
    };
  }

  async #toggleRecording(): Promise<void> {
    const file = this.recorder.isRunning ? undefined : this.player.videoFile;
    this.recorder.toggle();
    if (file && (await (await import("./video-export.js")).hasUnplayableSound(file)))
      complain(`this browser cannot play the sound of '${file.name}', so Record leaves it out; Export video keeps it`);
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
    // This Gobo has the sound and the earlier frames. The preview's next frame brings its own size back.
    if (shrunk && !this.recorder.isRunning) this.gobo.render(shrunk, { time });
    download(await this.gobo.snapshot(), "gobo.png");
    if (shrunk && this.recorder.isRunning) say("The snapshot has the recording's size; stop that for the full size");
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
