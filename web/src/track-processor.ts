import { check } from "./checks.js";
import type { Change } from "./engine.js";
import { GoboError, UsageError } from "./errors.js";
import type { Files, FileSet } from "./files.js";
import type { StartOptions } from "./render.js";
import type { Pointer } from "./types.js";

/** What the page tells worker.ts. */
export type Order =
  | { type: "create"; code: WebAssembly.Module; modelUrl: string | null }
  | { type: "files"; files: FileSet }
  | { type: "change"; change: Change }
  | { type: "input"; name: string; picture: ImageData }
  | { type: "pointer"; pointer: Pointer | null }
  | { type: "start"; options: StartOptions; input: ReadableStream<VideoFrame>; output: WritableStream<VideoFrame> };

export type Report =
  | { type: "started" | "ended" }
  | { type: "warning"; message: string }
  | { type: "failed"; message: string; usage: boolean };

// TypeScript's library does not have these two.
declare const MediaStreamTrackProcessor: new (init: { track: MediaStreamTrack }) => {
  readable: ReadableStream<VideoFrame>;
};
declare const MediaStreamTrackGenerator: new (init: { kind: "video" }) => MediaStreamTrack & {
  writable: WritableStream<VideoFrame>;
};

/** One track on its way through a worker, which has an engine of its own and repeats each change to the page's. */
export class TrackProcessor {
  onwarning?: (message: string) => void;
  /** With the error, if a frame has failed. */
  onended?: (error?: GoboError) => void;

  readonly #worker: Worker;
  #output: MediaStreamTrack | undefined;
  /** Until the first frame has been rendered. */
  #reject: ((error: GoboError) => void) | undefined;
  #filesSent = 0;

  constructor(
    private readonly track: MediaStreamTrack,
    private readonly files: Files,
  ) {
    const isUsable = track instanceof MediaStreamTrack && track.kind === "video" && track.readyState === "live";
    check(isUsable, "process takes a live video track, such as stream.getVideoTracks()[0]");
    if (!("MediaStreamTrackGenerator" in globalThis)) {
      throw new GoboError("this browser cannot render a track in a worker; use start() and captureStream()");
    }
    this.#worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  }

  send(order: Order, transfer: Transferable[] = []): void {
    // A change may name a file that has been added since the last one.
    if (order.type === "change" && this.#filesSent < this.files.revision) {
      this.send({ type: "files", files: this.files.changedSince(this.#filesSent) });
      this.#filesSent = this.files.revision;
    }
    this.#worker.postMessage(order, transfer);
  }

  /** Gives the output once its first frame has been rendered. */
  start(options: StartOptions): Promise<MediaStreamTrack> {
    const input = new MediaStreamTrackProcessor({ track: this.track }).readable;
    const output = (this.#output = new MediaStreamTrackGenerator({ kind: "video" }));
    this.send({ type: "start", options, input, output: output.writable }, [input, output.writable]);
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      this.#worker.onerror = () => {
        this.stop(new GoboError("cannot start the package's worker.js; serve it, and allow it in the page's policy"));
      };
      this.#worker.onmessage = ({ data }: MessageEvent<Report>) => {
        if (data.type === "warning") this.onwarning?.(data.message);
        if (data.type === "ended") this.stop();
        if (data.type === "failed") this.stop(new (data.usage ? UsageError : GoboError)(data.message));
        if (data.type !== "started") return;
        this.#reject = undefined;
        resolve(output);
      };
    });
  }

  stop(error?: GoboError): void {
    this.#worker.terminate();
    this.#output?.stop();
    this.#reject?.(error ?? new GoboError("the track has ended before its first frame"));
    this.onended?.(this.#reject ? undefined : error);
  }
}
