import type { Effect, Gobo, Params } from "gobo";
import { createStore, getMany, setMany } from "idb-keyval";

const store = createStore("gobo", "files");

/** The kinds of file that name others. */
const namesOthers = /\.(obj|mtl|gltf|fs|frag|glsl|isf|json)$/i;
const mostText = 2 ** 20;

/** The folders and the name, in lower case. */
export function partsOf(path: string): string[] {
  return path.toLowerCase().split(/[/\\]+/);
}

function isNamedIn(text: string, path: string): boolean {
  const name = partsOf(path).at(-1) ?? "";
  return text.includes(name) || text.includes(encodeURI(name).toLowerCase());
}

/** The palettes, fonts, meshes and shaders that the user has given. A File's name may have folders in it. */
export class Library {
  readonly #files = new Map<string, File>();
  /** The start of each that may name others, in lower case. */
  readonly #texts = new WeakMap<File, string>();
  /** What the browser has under each name. */
  readonly #stored = new Map<string, File>();

  constructor(private readonly gobo: Gobo) {}

  has(name: string): boolean {
    return this.#files.has(name);
  }

  get files(): File[] {
    return [...this.#files.values()];
  }

  /** Adds the `wanted` files, and those `offered` that they or `text` name. Gives all that it has added. */
  async add(wanted: File[], offered: File[] = [], text = ""): Promise<File[]> {
    for (const file of [...wanted, ...offered].filter(({ name }) => namesOthers.test(name)))
      this.#texts.set(file, (await file.slice(0, mostText).text()).toLowerCase());
    const files = this.#withCompanions(wanted, offered, text);
    await this.gobo.addFiles(Object.fromEntries(files.map((file) => [file.name, file])));
    for (const file of files) this.#files.set(file.name, file);
    return files;
  }

  /** `text` is that of the editor's shader. */
  neededBy(chain: Effect[], text: string): File[] {
    const values = chain.flatMap(({ name, params }) => [name, ...Object.values((params ?? {}) as Params)]);
    const all = this.files;
    return this.#withCompanions(
      all.filter(({ name }) => values.includes(name)),
      all,
      text,
    );
  }

  /** Keeps them in the browser, for a later visit. */
  async store(files: File[]): Promise<void> {
    const fresh = files.filter((file) => this.#stored.get(file.name) !== file);
    for (const file of fresh) this.#stored.set(file.name, file);
    // As bytes, since a File cannot be read once it has changed on the disk.
    const entries = await Promise.all(
      fresh.map(async (file) => [file.name, await file.arrayBuffer()] as [string, ArrayBuffer]),
    );
    if (entries.length > 0) await setMany(entries, store);
  }

  /** One that is no longer there is left out, and the effect that needs it will say so. */
  async recall(names: string[]): Promise<void> {
    const lacking = names.filter((name) => !this.has(name));
    if (lacking.length === 0) return;
    const contents = await getMany<ArrayBuffer | undefined>(lacking, store);
    const files = contents.flatMap((bytes, index) => (bytes ? [new File([bytes], lacking[index] ?? "")] : []));
    for (const file of await this.add(files)) this.#stored.set(file.name, file);
  }

  #withCompanions(first: File[], offered: File[], text: string): File[] {
    const found = new Set([...first, ...offered.filter(({ name }) => isNamedIn(text.toLowerCase(), name))]);
    for (const file of found) {
      const vertex = file.name.replace(/\.(fs|frag|glsl|isf)$/i, ".vs");
      for (const other of offered) {
        if (other.name === vertex || isNamedIn(this.#texts.get(file) ?? "", other.name)) found.add(other);
      }
    }
    return [...found];
  }
}
