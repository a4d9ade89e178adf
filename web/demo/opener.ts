import type { Effect, Gobo } from "gobo";
import type { ChainPanel } from "./chain-panel.js";
import { unzipped } from "./drops.js";
import { type Editor, shaderName } from "./editor.js";
import { type Library, partsOf } from "./library.js";
import { say } from "./page.js";
import type { Player } from "./player.js";

/** The effect and the parameter that each kind of file is for. */
const uses = [
  [/\.(obj|gltf|glb)$/i, "skin", "mesh"],
  [/\.(gpl|hex|pal|act|aco|ase|txt|lmp)$/i, "dither", "palette"],
  [/\.(ttf|otf|ttc|bdf|pcf)$/i, "ascii", "font"],
  [/\.cube$/i, "lut", "file"],
] as const;

const isPreset = (file: File) => /\.toml$/i.test(file.name);
const isShader = (file: File) => /\.(fs|frag|glsl|isf|json)$/i.test(file.name);
const isMedia = (file: File) => /^(image|video)\//.test(file.type);

/** A preset has the paths of another machine. Each means the file whose own path ends most like it. */
function fileFor(path: string, files: File[]): File | undefined {
  const wanted = partsOf(path).reverse();
  const likeness = (file: File) => {
    const own = partsOf(file.name).reverse();
    const apart = own.findIndex((part, index) => part !== wanted[index]);
    return apart < 0 ? own.length : apart;
  };
  const most = Math.max(1, ...files.map(likeness));
  const [file, rival] = files.filter((each) => likeness(each) === most);
  if (file && rival) throw new Error(`'${path}' could be '${file.name}' or '${rival.name}'; leave one of them out`);
  return file;
}

/** Puts each file that the user gives to the use that its name suggests. */
export class Opener {
  constructor(
    private readonly gobo: Gobo,
    private readonly library: Library,
    private readonly panel: ChainPanel,
    private readonly editor: Editor,
    private readonly player: Player,
  ) {}

  /** A picture or video that nothing else names becomes the source, once the look is in place. */
  async open(given: File[]): Promise<void> {
    const files = await unzipped(given);
    const preset = files.find(isPreset);
    const used = preset ? await this.#import(preset, files) : await this.#useEach(files);
    const left = files.filter((file) => !used.includes(file));
    const source = left.find(isMedia) ?? (used.length === 0 ? left[0] : undefined);
    if (source) await this.player.playFile(source);
    const unused = left.filter((file) => file !== source).map(({ name }) => name);
    if (unused.length > 0) say(`Not used: ${unused.slice(0, 5).join(", ")}${unused.length > 5 ? ", …" : ""}`);
  }

  /** The first file is taken for a preset, whatever its name, if there is no other. */
  async importPreset(files: File[]): Promise<void> {
    if (files.some(({ name }) => /\.(toml|zip)$/i.test(name))) await this.open(files);
    else if (files[0]) await this.#import(files[0], files);
  }

  /** These two give the files that they have used. */
  async #import(preset: File, files: File[]): Promise<File[]> {
    const others = files.filter((file) => file !== preset);
    const named = new Set<File>();
    // One byte more than the limit is enough to be refused.
    const bytes = await preset.slice(0, 2 ** 20 + 1).arrayBuffer();
    const text = new TextDecoder().decode(bytes).replace(/"[^"\n]+"|'[^'\n]+'/g, (quoted) => {
      const path = quoted.slice(1, -1);
      const file = fileFor(path, others) ?? fileFor(path, this.library.files);
      if (file) named.add(file);
      return file ? JSON.stringify(file.name) : quoted;
    });
    const edited = [...named].find(({ name }) => name === shaderName);
    const wanted = [...named].filter((file) => file !== edited);
    const added = await this.library.add(
      wanted,
      others.filter((file) => file !== edited),
      await edited?.text(),
    );
    if (edited) await this.editor.open(edited);
    this.gobo.importPreset(named.size > 0 ? text : bytes, preset.name.replace(/.*\//, ""));
    this.panel.show();
    return [preset, ...named, ...added];
  }

  async #useEach(files: File[]): Promise<File[]> {
    const used: File[] = [];
    const fresh: Effect[] = [];
    for (const [kind, name, param] of uses) {
      // A font or a mesh often comes with a .txt that is no palette.
      const fits = files.filter((each) => kind.test(each.name) && !used.includes(each));
      const file = fits.find((each) => !/(readme|licen[cs]e|ofl)[^/]*$/i.test(each.name));
      if (!file) continue;
      used.push(...(await this.library.add([file], files)));
      const index = this.gobo.chain.findIndex((effect) => effect.name === name);
      if (index < 0) fresh.push({ name, params: { [param]: file.name } });
      else this.panel.turnOn(index, { [param]: file.name });
    }
    if (fresh.length > 0) this.panel.solo(...fresh);
    const shader = files.find((file) => isShader(file) && !used.includes(file));
    if (!shader) return used;
    // The editor holds one text, so a shader that has a vertex shader runs as a file.
    if (files.some(({ name }) => name === shader.name.replace(/\.\w+$/, ".vs"))) {
      used.push(...(await this.library.add([shader], files)));
      this.panel.solo({ name: shader.name } as Effect);
      return used;
    }
    used.push(
      shader,
      ...(await this.library.add(
        [],
        files.filter((file) => file !== shader),
        await shader.slice(0, 2 ** 20).text(),
      )),
    );
    await this.editor.open(shader);
    return used;
  }
}
