import { check } from "./checks.js";
import { GoboError } from "./errors.js";
import { openDevice, whenAborted } from "./sources.js";

/** "mic" asks for the microphone, and lets go of it when it is no longer listened to. */
export type AudioSource = "mic" | MediaStream | AudioNode;

type Take = (samples: Float32Array, rate: number) => void;

/** What suits a call would flatten music. */
const unprocessed = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

/** Keeps a microphone joined to `to`. If it goes, that same one is opened again when it is back. */
async function followMicrophone(context: AudioContext, to: AudioNode, signal: AbortSignal): Promise<void> {
  let track: MediaStreamTrack | undefined;
  const open = async (deviceId?: string) => {
    const stream = await openDevice("microphone", {
      audio: { ...unprocessed, deviceId: deviceId && { exact: deviceId } },
    });
    const [opened] = stream.getAudioTracks();
    if (signal.aborted || track?.readyState === "live") return opened?.stop();
    track = opened;
    context.createMediaStreamSource(stream).connect(to);
  };
  whenAborted(signal, () => track?.stop());
  await open();
  const id = track?.getSettings().deviceId;
  const reopen = () => {
    if (track?.readyState === "ended") open(id).catch(() => undefined);
  };
  navigator.mediaDevices.addEventListener("devicechange", reopen, { signal });
}

/** Gives `take` the source's sound until `signal` aborts. The result has that sound too, to be recorded. */
export async function listen(source: AudioSource, take: Take, signal: AbortSignal): Promise<MediaStream> {
  const isNode = source instanceof AudioNode;
  const hasSound = source instanceof MediaStream && source.getAudioTracks().length > 0;
  check(isNode || hasSound || source === "mic", 'listen takes "mic", a MediaStream with sound, an AudioNode or null');
  if (!isSecureContext) throw new GoboError("sound needs a secure page; serve this one over HTTPS or on localhost");
  const context = isNode ? (source.context as AudioContext) : new AudioContext({ latencyHint: "interactive" });
  if (!isNode) whenAborted(signal, () => void context.close());
  await context.audioWorklet.addModule(new URL("./audio-worklet.js", import.meta.url));
  signal.throwIfAborted();

  const input = new GainNode(context, { channelCount: 2, channelCountMode: "explicit" });
  const tap = new AudioWorkletNode(context, "gobo-tap");
  const recorded = context.createMediaStreamDestination();
  tap.port.onmessage = ({ data }: MessageEvent<Float32Array>) => {
    take(data, context.sampleRate);
  };
  // Some browsers run only the nodes that lead to the speakers. It gives them silence.
  input.connect(tap).connect(context.destination);
  input.connect(recorded);
  whenAborted(signal, () => {
    tap.port.onmessage = null;
    tap.port.postMessage("end");
    tap.disconnect();
    input.disconnect();
  });
  if (source === "mic") await followMicrophone(context, input, signal);
  else (isNode ? source : context.createMediaStreamSource(source)).connect(input);
  signal.throwIfAborted();
  // It waits for a click if the page has had none.
  if (!isNode) context.resume().catch(() => undefined);
  return recorded.stream;
}
