// The references: the desktop program, and FFmpeg to make and read files.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../../..");
export const program = process.env.GOBO_PROGRAM ?? join(root, "build/release/bin/gobo");

/** Where every program here runs. It is outside the checkout. */
export const folder = mkdtempSync(join(tmpdir(), "gobo-web-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export function run(command, args, cwd = folder) {
  return execFileSync(command, args, { cwd, maxBuffer: 2 ** 28, stdio: "pipe" });
}

export const gobo = (...args) => run(program, args);
export const ffmpeg = (...args) => run("ffmpeg", ["-v", "error", "-y", ...args]);

export function rgbaOf(file) {
  return ffmpeg("-i", file, "-frames:v", "1", "-f", "rawvideo", "-pix_fmt", "rgba", "-");
}

export function argumentsOf(chain) {
  return chain.flatMap(({ name, params = {} }) => [
    "-e",
    name,
    ...Object.entries(params).map((pair) => pair.join("=")),
  ]);
}

export function renderNatively(input, ...args) {
  gobo("run", input, ...args, "--backend", "cpu", "-y", "-q", "-o", "native.png");
  return rgbaOf("native.png");
}

/** The desktop's message, for arguments that it refuses. */
export function refusalOf(...args) {
  try {
    gobo("run", "demo", "--frames", "1", "-o", "null", ...args);
  } catch (error) {
    return String(error.stderr)
      .trim()
      .replace(/^gobo: /, "");
  }
  throw new Error(`the desktop program takes ${args.join(" ")}`);
}

/** A clip for the webcam that holds the demo scene's first frame. Chromium reads it as BT.709. */
export function makeCamera() {
  gobo("run", "demo", "--size", "320x180", "-y", "-q", "-o", "camera.png");
  const filter = "scale=out_color_matrix=bt709,format=yuv420p";
  ffmpeg("-loop", "1", "-r", "30", "-i", "camera.png", "-frames:v", "30", "-vf", filter, "camera.y4m");
  return join(folder, "camera.y4m");
}

/** The mean difference in levels, and the share of values more than 8 levels apart. Clear pixels have no colour. */
export function difference(a, b) {
  if (a.length !== b.length) throw new Error(`one picture has ${a.length} bytes, and the other ${b.length}`);
  let sum = 0;
  let far = 0;
  for (let i = 0; i < a.length; ++i) {
    const apart = a[i | 3] === 0 && b[i | 3] === 0 ? 0 : Math.abs(a[i] - b[i]);
    sum += apart;
    if (apart > 8) ++far;
  }
  return { mean: sum / a.length, far: far / a.length };
}
