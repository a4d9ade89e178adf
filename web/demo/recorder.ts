import type { Gobo } from "gobo";
import { byId, complain, download } from "./page.js";

/** Records the result until it is toggled again, and then saves it. */
export class Recorder {
  #running: MediaRecorder | undefined;

  constructor(private readonly gobo: Gobo) {}

  toggle(): void {
    if (this.#running) {
      this.#running.stop();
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
    button.textContent = running ? "Stop and save" : "Record";
  }
}
