import { GoboError, UsageError } from "./errors.js";
import type { Size } from "./types.js";

/** One picture. "demo" is Gobo's own scene. */
export type Picture = TexImageSource | "demo";

/** Pictures to follow. "camera" asks for the webcam, and lets go of it when it is stopped. */
export type Source = Picture | MediaStream | "camera";

const stillRate = 30;

/** By tag, since an element of another frame is no instance of this one's classes. */
const kinds = /^\[object (HTML(Video|Image|Canvas)Element|OffscreenCanvas|ImageBitmap|ImageData|VideoFrame)\]$/;

export function sizeOf(picture: Picture): Size {
  if (picture === "demo") return { width: 1280, height: 720 };
  const given: unknown = picture;
  if (typeof given !== "object" || given === null || !kinds.test(Object.prototype.toString.call(given))) {
    throw new UsageError('a source is a MediaStream, video, image, canvas or VideoFrame, or "camera" or "demo"');
  }
  const [width, height] =
    "videoWidth" in picture
      ? [picture.videoWidth, picture.videoHeight]
      : "naturalWidth" in picture
        ? [picture.naturalWidth, picture.naturalHeight]
        : "displayWidth" in picture
          ? [picture.displayWidth, picture.displayHeight]
          : [picture.width, picture.height];
  if (width * height === 0) throw new UsageError("the source has no picture: it is empty, closed or still loading");
  return { width, height };
}

/** By their fields, since a worker has no HTMLVideoElement. */
export function isVideo(picture: Picture): picture is HTMLVideoElement | VideoFrame {
  return typeof picture === "object" && ("videoWidth" in picture || "displayWidth" in picture);
}

/** A video element does not say, and few videos have any. */
export function mayHaveAlpha(picture: TexImageSource): boolean {
  if ("videoWidth" in picture) return false;
  return "displayWidth" in picture ? (picture.format?.includes("A") ?? true) : true;
}

export function timeOf(picture: Picture): number {
  if (!isVideo(picture)) return 0;
  return "timestamp" in picture ? picture.timestamp / 1e6 : picture.currentTime;
}

export async function openDevice(kind: "camera" | "microphone", wanted: MediaStreamConstraints): Promise<MediaStream> {
  if (!isSecureContext) throw new GoboError(`a ${kind} needs a secure page; serve this one over HTTPS or on localhost`);
  try {
    return await navigator.mediaDevices.getUserMedia(wanted);
  } catch (cause) {
    const { name, message } = cause as Error;
    const reasons: Record<string, string> = {
      NotAllowedError: `the ${kind} was refused; allow it for this site in the browser's settings`,
      NotFoundError: `there is no ${kind}; plug one in`,
      NotReadableError: `the ${kind} cannot be read; close any other program that is using it`,
    };
    throw new GoboError(reasons[name] ?? `cannot open the ${kind}: ${message}`, { cause });
  }
}

export function whenAborted(signal: AbortSignal, action: () => void): void {
  if (signal.aborted) action();
  else signal.addEventListener("abort", action, { once: true });
}

function isLive(stream: MediaStream): boolean {
  return stream.getVideoTracks().some((track) => track.readyState === "live");
}

function videoOf(stream: MediaStream, signal: AbortSignal): HTMLVideoElement {
  const video = document.createElement("video");
  Object.assign(video, { muted: true, playsInline: true, srcObject: stream });
  // It is rejected when the source is stopped before it has begun.
  video.play().catch(() => undefined);
  // The element may miss the end, or play on while the stream has sound; and a track that is stopped sends no event.
  const watch = setInterval(() => isLive(stream) || video.dispatchEvent(new Event("ended")), 250);
  whenAborted(signal, () => {
    clearInterval(watch);
    video.srcObject = null;
  });
  return video;
}

async function loaded(video: HTMLVideoElement, signal: AbortSignal): Promise<void> {
  if (!video.src && !video.srcObject && !video.querySelector("source")) {
    throw new UsageError("this video has nothing to play; set its src or srcObject first");
  }
  if (video.readyState < video.HAVE_CURRENT_DATA && !video.error) {
    await new Promise<unknown>((resolve) => {
      for (const type of ["loadeddata", "seeked", "ended", "error"])
        video.addEventListener(type, resolve, { once: true, signal });
      whenAborted(signal, () => {
        resolve(null);
      });
    });
  }
  if (video.error) throw new GoboError("this browser cannot play the video; give it H.264 in MP4, or WebM");
}

/** Waits until the source has a picture. What it opens is closed when `signal` aborts. */
export async function open(source: Source, signal: AbortSignal): Promise<Picture> {
  if (source === "camera") {
    const stream = await openDevice("camera", { video: { width: 1280, height: 720, facingMode: "user" } });
    whenAborted(signal, () => {
      for (const track of stream.getTracks()) track.stop();
    });
    source = stream;
  }
  signal.throwIfAborted();
  const picture = source instanceof MediaStream ? videoOf(source, signal) : source;
  if (picture instanceof HTMLVideoElement) await loaded(picture, signal);
  if (source instanceof MediaStream && !signal.aborted && !isLive(source)) {
    throw new UsageError("this MediaStream has no live video track");
  }
  if (picture instanceof HTMLImageElement) {
    await picture.decode().catch((cause: unknown) => {
      throw new GoboError("this browser cannot load the image; give a PNG, JPEG or WebP file", { cause });
    });
  }
  signal.throwIfAborted();
  return picture;
}

/** Draws each new frame of a video. Anything else is drawn at a steady rate, since effects may move. */
export function follow(picture: Picture, draw: (seconds: number) => void, signal: AbortSignal): void {
  let request = 0;
  const began = performance.now();
  if (picture instanceof HTMLVideoElement) {
    const step: VideoFrameRequestCallback = (now, { mediaTime }) => {
      request = picture.requestVideoFrameCallback(step);
      // WebKit gives an empty frame when a stream ends.
      if (picture.videoWidth === 0) return;
      // Safari gives every frame of a stream the time 0.
      draw(mediaTime === 0 && picture.srcObject instanceof MediaStream ? Math.max(now - began, 0) / 1000 : mediaTime);
    };
    request = picture.requestVideoFrameCallback(step);
    whenAborted(signal, () => {
      picture.cancelVideoFrameCallback(request);
    });
    return;
  }
  let shown = 0;
  const step = (now: number) => {
    request = requestAnimationFrame(step);
    const due = Math.floor(((now - began) * stillRate) / 1000);
    if (due > shown) draw((shown = due) / stillRate);
  };
  request = requestAnimationFrame(step);
  whenAborted(signal, () => {
    cancelAnimationFrame(request);
  });
}
