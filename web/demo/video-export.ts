import type { Gobo } from "gobo";
import * as media from "mediabunny";

/** Gives modulators the file's sound, up to each time in turn. */
async function followSound(input: media.Input, gobo: Gobo): Promise<(seconds: number) => Promise<void>> {
  const track = await input.getPrimaryAudioTrack();
  const samples = track && (await track.canDecode()) ? new media.AudioSampleSink(track).samples() : undefined;
  let heard = -Infinity;
  return async (seconds) => {
    while (heard < seconds) {
      const sample = (await samples?.next())?.value;
      if (!sample) return;
      const floats = new Float32Array(sample.numberOfFrames * sample.numberOfChannels);
      sample.copyTo(floats, { planeIndex: 0, format: "f32" });
      gobo.controls.addAudio(floats, sample.numberOfChannels, sample.sampleRate);
      heard = sample.timestamp + sample.duration;
      sample.close();
    }
  };
}

/** False too for a file that only the browser itself can read. */
export async function hasUnplayableSound(file: File): Promise<boolean> {
  const input = new media.Input({ source: new media.BlobSource(file), formats: media.ALL_FORMATS });
  const track = await input.getPrimaryAudioTrack().catch(() => null);
  const type = track && `audio/mp4; codecs="${(await track.getCodecParameterString()) ?? ""}"`;
  const isUnplayable = track && type && !(await track.canDecode()) && !new Audio().canPlayType(type);
  input.dispose();
  return Boolean(isUnplayable);
}

/** Puts every frame through `gobo`, which draws on `canvas`, however long that takes. The sound is kept. */
export async function renderVideo(
  file: File,
  gobo: Gobo,
  canvas: HTMLCanvasElement,
  onprogress: (share: number) => void,
  signal: AbortSignal,
): Promise<File> {
  const input = new media.Input({ source: new media.BlobSource(file), formats: media.ALL_FORMATS });
  try {
    const video = await input.getPrimaryVideoTrack();
    if (!video || !("VideoEncoder" in window)) throw new Error(`this browser cannot export '${file.name}'; use Record`);
    // H.264 takes only even sides.
    const even = (side: number) => Math.max(2, side - (side % 2));
    const size = { width: even(await video.getDisplayWidth()), height: even(await video.getDisplayHeight()) };
    const format = (await media.canEncodeVideo("avc", size))
      ? new media.Mp4OutputFormat()
      : new media.WebMOutputFormat();
    const output = new media.Output({ format, target: new media.BufferTarget() });
    const hear = await followSound(input, gobo);
    const upright = new OffscreenCanvas(size.width, size.height);
    const context = upright.getContext("2d");
    const process = async (sample: media.VideoSample) => {
      await hear(sample.timestamp + sample.duration);
      if (context) sample.drawWithFit(context, { fit: "cover" });
      let isDrawn = false as boolean;
      gobo.onframe = () => (isDrawn = true);
      gobo.render(upright, { time: sample.timestamp, alpha: false });
      if (!isDrawn) throw new Error("the browser has taken the graphics away; export again");
      return canvas;
    };
    const conversion = await media.Conversion.init({
      input,
      output,
      showWarnings: false,
      video: {
        process,
        processedWidth: size.width,
        processedHeight: size.height,
        // Fine patterns need far more than the usual: half a bit a pixel, at 30 frames a second.
        quality: new media.Quality({ bitrate: Math.max(4e6, 15 * size.width * size.height) }),
      },
    });
    const [lost] = conversion.discardedTracks;
    if (lost) throw new Error(`this browser cannot export the ${lost.track.type} of '${file.name}'; use Record`);
    conversion.onProgress = onprogress;
    signal.throwIfAborted();
    signal.addEventListener("abort", () => void conversion.cancel());
    await conversion.execute();
    return new File([output.target.buffer ?? ""], `gobo${format.fileExtension}`, { type: format.mimeType });
  } finally {
    input.dispose();
  }
}
