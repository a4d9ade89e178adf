// Runs on the audio thread, and posts the sound to the page in blocks of interleaved stereo.
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: typeof AudioWorkletProcessor): void;

const blockFrames = 256;

registerProcessor(
  "gobo-tap",
  class extends AudioWorkletProcessor {
    #block = new Float32Array(2 * blockFrames);
    #filled = 0;
    #isWanted = true;

    constructor() {
      super();
      this.port.onmessage = () => (this.#isWanted = false);
    }

    process(inputs: Float32Array[][]): boolean {
      const [left = [], right = left] = inputs[0] ?? [];
      for (let i = 0; i < left.length; ++i) {
        this.#block[this.#filled++] = left[i] ?? 0;
        this.#block[this.#filled++] = right[i] ?? 0;
        if (this.#filled < this.#block.length) continue;
        this.port.postMessage(this.#block);
        this.#filled = 0;
      }
      return this.#isWanted;
    }
  },
);

export {};
