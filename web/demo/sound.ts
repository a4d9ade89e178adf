import type { Gobo } from "gobo";
import { byId, onClick } from "./page.js";

/** What modulators follow and recordings get: the microphone while that is on, and otherwise the clip's sound. */
export class Sound {
  #context: AudioContext | undefined;
  #clip: AudioNode | undefined;
  #isMicOn = false;

  constructor(private readonly gobo: Gobo) {
    onClick("mic", async () => {
      await gobo.controls.listen(this.#isMicOn ? (this.#clip ?? null) : "mic");
      this.#isMicOn = !this.#isMicOn;
      byId("mic", HTMLButtonElement).ariaPressed = String(this.#isMicOn);
    });
    // A browser starts no sound before the first click or key, and a drop is neither.
    document.addEventListener("click", () => void this.#context?.resume(), { capture: true });
  }

  /** Its sound never reaches the speakers. */
  async setClip(video?: HTMLVideoElement): Promise<void> {
    this.#clip?.disconnect();
    this.#clip = undefined;
    if (video && isSecureContext) {
      const context = (this.#context ??= new AudioContext());
      this.#clip = context.createMediaElementSource(video);
      // A muted video gives the node silence, and one that is not muted may play only after a click.
      const unmute = () => (video.muted = context.state !== "running");
      context.onstatechange = unmute;
      unmute();
    }
    if (!this.#isMicOn) await this.gobo.controls.listen(this.#clip ?? null);
  }
}
