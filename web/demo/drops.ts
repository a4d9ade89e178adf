import { unzipSync } from "fflate";
import { attempt } from "./page.js";

const mostFiles = 2000;
const mostZipMebibytes = 256;

function isHidden(path: string): boolean {
  return /(^|\/)(\.|__MACOSX\/)/.test(path);
}

/** A zip has no media types. The browser tells formats apart by itself, once it knows which element to use. */
function typeOf(path: string): string {
  const extension = path.replace(/.*\./, "").toLowerCase();
  if (/^(png|jpe?g|gif|webp|avif|bmp)$/.test(extension)) return `image/${extension}`;
  return /^(mp4|m4v|mov|webm|mkv)$/.test(extension) ? `video/${extension}` : "";
}

async function walk(entry: FileSystemEntry, found: File[]): Promise<void> {
  const path = entry.fullPath.slice(1);
  if (isHidden(path)) return;
  if (found.length >= mostFiles) throw new Error(`that is past the limit of ${String(mostFiles)} files at once`);
  if (entry.isFile) {
    const file = await new Promise<File>((entry as FileSystemFileEntry).file.bind(entry));
    found.push(new File([file], path, { type: file.type }));
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = () => new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    for (const child of batch) await walk(child, found);
  }
}

/** Each zip gives way to the files in it. */
export async function unzipped(files: File[]): Promise<File[]> {
  const unzip = async (zip: File) => {
    let room = mostZipMebibytes * 2 ** 20;
    const take = (bytes: number) => {
      if ((room -= bytes) < 0) throw new Error(`it is past the limit of ${String(mostZipMebibytes)} MiB`);
      return true;
    };
    try {
      take(zip.size);
      const entries = unzipSync(new Uint8Array(await zip.arrayBuffer()), {
        filter: ({ name, originalSize }) => !name.endsWith("/") && !isHidden(name) && take(originalSize),
      });
      return Object.entries(entries).map(([name, bytes]) => new File([bytes.slice()], name, { type: typeOf(name) }));
    } catch (cause) {
      throw new Error(`cannot unzip '${zip.name}': ${(cause as Error).message}`, { cause });
    }
  };
  return (await Promise.all(files.map(async (file) => (/\.zip$/i.test(file.name) ? unzip(file) : [file])))).flat();
}

/** Gives `open` what is dropped on the target, unless something inside that takes it. Folders are gone through. */
export function acceptDrops(target: HTMLElement, open: (files: File[]) => Promise<unknown>): void {
  const mark = (isOver: boolean) => {
    for (const other of document.querySelectorAll(".dropping")) other.classList.remove("dropping");
    target.classList.toggle("dropping", isOver);
  };
  target.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    mark(true);
  };
  target.ondragleave = () => {
    mark(false);
  };
  target.ondrop = (event) => {
    mark(false);
    // These can be read only during the event.
    const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
    const dropped = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
    if (dropped.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    void attempt(async () => {
      const files: File[] = [];
      for (const [entry, file] of dropped) {
        if (entry?.isDirectory) await walk(entry, files);
        else if (file) files.push(file);
      }
      await open(files);
    });
  };
}
