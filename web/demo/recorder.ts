import type { Gobo } from "gobo";
import { byId, complain, download } from "./page.js";

/** Records the result until it is toggled again, and then saves it. */
export class Recorder {
  #running: MediaRecorder | undefined;
  #ticking = 0;

  constructor(private readonly gobo: Gobo) {}

  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  /** What has been recorded is saved. */
  stop(): void {
    this.#running?.stop();
  }

  toggle(): void {
    if (this.#running) {
      this.stop();
      return;
    }
    const stream = this.gobo.captureStream();
    // Fine patterns need far more than a browser's default.
    const recorder = new MediaRecorder(stream, { videoBitsPerSecond: 12e6 });
    recorder.ondataavailable = ({ data }) => {
      if (data.size === 0) complain("nothing was recorded; let it run for longer");
      else download(data, data.type.includes("mp4") ? "gobo.mp4" : "gobo.webm");
    };
    recorder.onerror = () => {
      complain("the browser has stopped the recording");
    };
    recorder.onstop = () => {
      for (const track of stream.getTracks()) track.stop();
      this.#show(undefined);
    };
    recorder.start();
    this.#show(recorder);
  }

  #show(running: MediaRecorder | undefined): void {
    this.#running = running;
    const button = byId("record", HTMLButtonElement);
    button.ariaPressed = String(running !== undefined);
    button.ariaLabel = running ? "Stop and save" : null;
    const began = Date.now();
    const tick = () => {
      const seconds = Math.round((Date.now() - began) / 1000);
      const clock = `${String(Math.floor(seconds / 60))}:${String(seconds % 60).padStart(2, "0")}`;
      button.textContent = running ? `Stop ${clock}` : "Record";
    };
    tick();
    clearInterval(this.#ticking);
    if (running) this.#ticking = setInterval(tick, 1000);
  }
}
