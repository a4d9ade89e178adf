import { check, isBytes, isRecord, isText } from "./checks.js";
import type { Engine } from "./engine.js";
import { GoboError, UsageError } from "./errors.js";
import type { GlCanvas } from "./gl-canvas.js";

export type Contents = string | BufferSource | Blob;

/** Null for a file that is not there. */
export type FileSet = Map<string, Uint8Array | null>;

/** BasicHost::max_asset_mebibytes, checked here before a large file is read. */
const maxMebibytes = 256;

export function bytesOf(contents: string | BufferSource): Uint8Array {
  check(isText(contents) || isBytes(contents), "a shader or preset is text or bytes; for a Blob, await its text()");
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  if (ArrayBuffer.isView(contents)) return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  return new Uint8Array(contents);
}

export async function readAll(files: Record<string, Contents>): Promise<FileSet> {
  check(isRecord(files), 'files are an object of names and contents, such as { "ink.hex": blob }');
  const read: FileSet = new Map();
  for (const [name, contents] of Object.entries(files)) {
    const known = contents instanceof Blob || isText(contents) || isBytes(contents);
    check(known, `'${name}' must be a Blob, bytes or text; for a Response, await its blob()`);
    const blob = new Blob([contents]);
    if (blob.size > maxMebibytes * 2 ** 20) {
      throw new GoboError(`'${name}' is past the limit of ${String(maxMebibytes)} MiB for a file that an effect reads`);
    }
    read.set(name, bytesOf(await blob.arrayBuffer()));
  }
  return read;
}

/** The files that effects and presets can name. They are in the page's memory, and nowhere else. */
export class Files {
  /** It grows with each write. */
  revision = 0;
  readonly #revisions = new Map<string, number>();

  constructor(
    private readonly engine: Engine,
    private readonly glCanvas: GlCanvas,
  ) {}

  /** Gives what undoes it. */
  write(files: FileSet): FileSet {
    const { FS } = this.engine.module;
    const before: FileSet = new Map();
    for (const [name, bytes] of files) {
      try {
        if (name.split("/").some((part) => part === "" || part === "..")) throw new RangeError(name);
        const old = this.#read(name);
        if (bytes) {
          FS.mkdirTree(`/files/${name.slice(0, name.lastIndexOf("/") + 1)}`);
          FS.writeFile(name, bytes);
        } else if (old) {
          FS.unlink(name);
        }
        before.set(name, old);
        if (bytes ?? old) this.#revisions.set(name, ++this.revision);
      } catch {
        this.write(before);
        throw new UsageError(`'${name}' cannot name a file; give one such as head.glb or textures/skin.png`);
      }
    }
    return before;
  }

  changedSince(revision: number): FileSet {
    const names = [...this.#revisions].filter(([, written]) => written > revision);
    return new Map(names.map(([name]) => [name, this.#read(name)]));
  }

  #read(name: string): Uint8Array | null {
    const { FS } = this.engine.module;
    return FS.analyzePath(name).exists ? FS.readFile(name) : null;
  }

  /** Has the browser decode the pictures in these files, which have been written. */
  async decode(files: FileSet): Promise<void> {
    const { engine, glCanvas } = this;
    for (const [name, bytes] of files) {
      engine.call("forget", { name });
      if (!bytes) continue;
      for (const [index, region] of engine.call("listPictures", { name }).entries()) {
        const options = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;
        // Most files are not pictures. An effect that needs this one to be will say so.
        const bitmap = await createImageBitmap(new Blob([engine.copy(region)]), options).catch(() => null);
        if (!bitmap) continue;
        try {
          await glCanvas.live();
          glCanvas.upload(bitmap, { width: bitmap.width, height: bitmap.height }, true);
          engine.call("keepPicture", { name, index });
        } finally {
          bitmap.close();
        }
      }
      engine.call("dropListed");
    }
  }
}
