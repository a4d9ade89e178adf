import type { Effect, Gobo } from "gobo";
import type { ChainPanel } from "./chain-panel.js";
import { type Editor, shaderName } from "./editor.js";
import type { Player } from "./player.js";

/** The effect and the parameter that each kind of file is for. A mesh is first, as others may come with it. */
const uses = [
  [/\.(obj|gltf|glb)$/i, "skin", "mesh"],
  [/\.(gpl|hex|pal|act|aco|ase|txt)$/i, "dither", "palette"],
  [/\.(ttf|otf|ttc)$/i, "ascii", "font"],
] as const;

const isPreset = (file: File) => /\.toml$/i.test(file.name);

/** Puts each file that the user gives to the use that its name suggests. */
export class Opener {
  constructor(
    private readonly gobo: Gobo,
    private readonly panel: ChainPanel,
    private readonly editor: Editor,
    private readonly player: Player,
  ) {}

  async open(files: File[]): Promise<void> {
    if (files.some(isPreset)) return this.importPreset(files);
    for (const [kind, effect, param] of uses) {
      const file = files.find(({ name }) => kind.test(name));
      if (!file) continue;
      await this.panel.addFiles(files);
      this.#use(effect, { [param]: file.name });
      return;
    }
    const [file] = files;
    if (file)
      await (/\.(fs|frag|glsl|isf|json)$/i.test(file.name) ? this.editor.open(file) : this.player.playFile(file));
  }

  /** A preset may come with the palettes, fonts and shaders that it names. */
  async importPreset(files: File[]): Promise<void> {
    const preset = files.find(isPreset) ?? files[0];
    if (!preset) return;
    const edited = files.find((file) => file !== preset && file.name === shaderName);
    await this.panel.addFiles(files.filter((file) => file !== preset && file !== edited));
    if (edited) await this.editor.open(edited);
    // One byte more than the limit is enough to be refused.
    this.gobo.importPreset(await preset.slice(0, 2 ** 20 + 1).arrayBuffer(), preset.name);
    this.panel.show();
  }

  #use(name: string, params: Record<string, string>): void {
    const { chain } = this.gobo;
    const index = chain.findIndex((effect) => effect.name === name);
    if (index < 0) {
      this.panel.solo({ name, params } as Effect);
    } else {
      this.gobo.set(index, params);
      this.panel.show();
    }
  }
}
