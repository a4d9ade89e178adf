import { type AudioSource, listen } from "./audio.js";
import { check, isText } from "./checks.js";
import type { Engine } from "./engine.js";
import { GoboError } from "./errors.js";

/** The sound, tempo and controllers that modulators follow. Nothing is opened until it is asked for. */
export class Controls {
  /** For a MIDI program change, counted from 0. By default, it switches to that built-in preset. */
  onprogram?: (program: number) => void;

  #listening: AbortController | undefined;
  #opening: AbortController | undefined;
  #sound: MediaStream | undefined;
  #midi: AbortController | undefined;

  /** Each Gobo has one, as `controls`. */
  constructor(private readonly engine: () => Engine) {}

  /** Beats a minute, from 20 to 400. Taps and a MIDI clock change it too. */
  get bpm(): number {
    return this.engine().call("tempo", {}).bpm;
  }
  set bpm(bpm: number) {
    this.engine().call("tempo", { bpm: String(bpm) });
  }

  /** The first tap after a pause is the start of a bar, and the others are its beats. */
  tap(): void {
    this.engine().call("tap");
  }

  /** The sound that is being listened to, if any. */
  get sound(): MediaStream | undefined {
    return this.#sound;
  }

  /** Gives modulators and shaders this sound, in the place of the last. Null is silence. */
  async listen(source: AudioSource | null): Promise<void> {
    this.#opening?.abort();
    const stopper = (this.#opening = new AbortController());
    const take = (samples: Float32Array, rate: number) => {
      if (this.#listening === stopper) this.addAudio(samples, 2, rate);
    };
    try {
      const sound = source === null ? undefined : await listen(source, take, stopper.signal);
      this.#listening?.abort();
      [this.#listening, this.#sound, this.#opening] = [stopper, sound, undefined];
    } catch (error) {
      stopper.abort();
      throw error;
    }
  }

  /** For sound that you make yourself: the samples that lead up to the next frame, interleaved. */
  addAudio(samples: Float32Array, channels: number, sampleRate: number): void {
    check(
      samples instanceof Float32Array && [channels, sampleRate].every((n) => Number.isInteger(n) && n > 0 && n < 1e6),
      "addAudio takes a Float32Array, its number of channels and its sample rate",
    );
    this.engine().addAudio(samples, channels, sampleRate);
  }

  /** Listens to every MIDI port whose name holds this, as ports come and go. Null stops that. */
  async connectMidi(name: string | null = ""): Promise<void> {
    this.#midi?.abort();
    if (name === null) return;
    check(isText(name), "connectMidi takes part of a port's name");
    if (!("requestMIDIAccess" in navigator)) throw new GoboError("this browser has no Web MIDI; use Chrome or Firefox");
    const { signal } = (this.#midi = new AbortController());
    const access = await navigator.requestMIDIAccess().catch((cause: unknown) => {
      throw new GoboError("MIDI was refused; allow it for this site in the browser's settings", { cause });
    });
    const receive = ({ data }: MIDIMessageEvent) => {
      if (data) this.receiveMidi(data);
    };
    const isWanted = (port: MIDIPort) => (port.name ?? "").toLowerCase().includes(name.toLowerCase());
    const releaseNotes = ({ port }: MIDIConnectionEvent) => {
      const allNotesOff = [0xb0, 123, 0];
      if (port?.state === "disconnected" && isWanted(port)) this.receiveMidi(allNotesOff);
    };
    const attach = () => {
      access.inputs.forEach((port) => {
        if (signal.aborted || !isWanted(port)) return;
        port.addEventListener("midimessage", receive, { signal });
        port.open().catch(() => undefined);
      });
    };
    access.addEventListener("statechange", attach, { signal });
    access.addEventListener("statechange", releaseNotes, { signal });
    attach();
  }

  /** One whole message, such as [0xb0, 21, 127], from wherever it has come. */
  receiveMidi(bytes: ArrayLike<number>): void {
    const message = Array.from(bytes);
    check(
      message.every((byte) => Number.isInteger(byte) && byte >= 0 && byte < 256),
      "a MIDI message is a list of bytes",
    );
    const program = this.engine().call("midi", { bytes: message });
    if (program !== null) this.onprogram?.(program);
  }

  /** Sets what `osc:ADDRESS` follows, from 0 to 1. A page has no OSC, so this is for its own faders or a WebSocket. */
  set(address: string, value: number): void {
    check(isText(address) && Number.isFinite(value), 'set takes an address and a number, such as "/1/fader1", 0.5');
    this.engine().call("control", { address, value });
  }

  /** Lets go of the sound and of MIDI. */
  close(): void {
    for (const stopper of [this.#opening, this.#listening, this.#midi]) stopper?.abort();
    this.#opening = this.#listening = this.#midi = this.#sound = undefined;
  }
}
