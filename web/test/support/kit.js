// Runs in the page.
import { Gobo } from "../../dist/index.js";

export * from "../../dist/index.js";

export function newCanvas() {
  return document.body.appendChild(document.createElement("canvas"));
}

export async function create(chain = []) {
  const canvas = newCanvas();
  const gobo = Object.assign(await Gobo.create(canvas), { canvas });
  gobo.setChain(chain);
  return gobo;
}

export const blob = async (name) => (await fetch(`/${name}`)).blob();
export const picture = async (name) => createImageBitmap(await blob(name), { premultiplyAlpha: "none" });

/** It shows the demo scene. Only Chromium's own can be made to, so elsewhere it is a canvas. */
export async function camera() {
  if ("chrome" in globalThis) return navigator.mediaDevices.getUserMedia({ video: true });
  const scene = await picture("camera.png");
  const canvas = Object.assign(newCanvas(), { width: scene.width, height: scene.height });
  const paint = () => canvas.getContext("2d").drawImage(scene, 0, 0);
  paint();
  setInterval(paint, 1000 / 30);
  return canvas.captureStream();
}

export async function addFiles(gobo, names) {
  await gobo.addFiles(Object.fromEntries(await Promise.all(names.map(async (name) => [name, await blob(name)]))));
}

/** Base64, which crosses to the test far faster than an array. */
export const packed = ({ data }) => new Uint8Array(data.buffer).toBase64();

/** What the browser itself sees in a canvas, video or frame. */
export function seen(source, width = source.videoWidth ?? source.width, height = source.videoHeight ?? source.height) {
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(source, 0, 0);
  return context.getImageData(0, 0, width, height);
}

export function frames(gobo, count) {
  return new Promise((resolve, reject) => {
    const times = [];
    gobo.onerror = reject;
    gobo.onframe = (time) => {
      if (times.push(time) === count) resolve([...times]);
    };
  });
}

export const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
export const nextFrame = (video) => new Promise((resolve) => video.requestVideoFrameCallback(resolve));

export async function play(stream) {
  const video = Object.assign(document.createElement("video"), { srcObject: stream, muted: true });
  await document.body.appendChild(video).play();
  return video;
}

/** Sends the track through two RTCPeerConnections, and gives the RTCRtpReceiver. */
export async function call(track) {
  const [sender, receiver] = (globalThis.peers = [new RTCPeerConnection(), new RTCPeerConnection()]);
  track.contentHint = "detail";
  sender.addTrack(track);
  const arrived = next(receiver, "track");
  for (const [from, to] of [
    [sender, receiver],
    [receiver, sender],
  ]) {
    await from.setLocalDescription();
    while (from.iceGatheringState !== "complete") await next(from, "icegatheringstatechange");
    // Loopback alone.
    const sdp = from.localDescription.sdp.replace(/^a=candidate(?!.* 127\.0\.0\.1 ).*\r\n/gm, "");
    await to.setRemoteDescription({ type: from.localDescription.type, sdp });
  }
  return (await arrived).receiver;
}

/** "Name: message" of what `work` throws. */
export async function failure(work) {
  try {
    await work();
  } catch (error) {
    return String(error);
  }
  return "it did not fail";
}

/** Counts the calls of these methods of WebGL2, from now on. */
export function countCalls(...names) {
  const counts = {};
  for (const name of names) {
    const real = WebGL2RenderingContext.prototype[name];
    counts[name] = 0;
    WebGL2RenderingContext.prototype[name] = function (...args) {
      ++counts[name];
      return real.apply(this, args);
    };
  }
  return counts;
}
