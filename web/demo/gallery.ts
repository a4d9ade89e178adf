import { type Effect, Gobo, type LayerParams } from "gobo";
import type { ChainPanel } from "./chain-panel.js";
import { attempt, byId, make } from "./page.js";

const thumbnail = { width: 384, height: 216 };

/** A tile is too small to need the whole lightmap, and with no file, lut changes nothing. */
const examples: Effect[] = [
  { name: "skin", params: { lightmap: 192 } },
  { name: "lut", params: { file: "faded.cube" } },
];
const exampleFiles = { "faded.cube": "LUT_1D_SIZE 3\n0.05 0.15 0.2\n0.65 0.5 0.4\n1 0.9 0.7\n" };

/** A tile for each effect and preset, pictured by the engine itself. */
export class Gallery {
  readonly #picks = new Map<string, HTMLElement>();
  /** The chain that each tile gives, as JSON, once that is known. */
  readonly #chains = new Map<string, string>();
  readonly #pictures: { name: string; canvas: HTMLCanvasElement; load: (painter: Gobo) => void }[] = [];

  constructor(
    private readonly gobo: Gobo,
    private readonly panel: ChainPanel,
  ) {
    for (const { name, description } of gobo.effects) {
      // Over the whole picture, these two would show nothing.
      const masked = (params: LayerParams) =>
        (name === "erase" || name === "overlay" ? { name, params } : { name }) as Effect;
      const effect = masked({ mask: "background" });
      const pictured = examples.find((each) => each.name === name) ?? masked({ mask: "ellipse", mask_invert: true });
      const pick = this.#tile(name, description, (painter) => {
        painter.setChain([pictured]);
      });
      const stack = make("button", { className: "stack", ariaLabel: `Add ${name} to the chain` }, "+");
      pick.onclick = () =>
        attempt(() => {
          gobo.switchLook([effect]);
          panel.show();
        });
      stack.onclick = () =>
        attempt(() => {
          panel.setChain([...gobo.chain, effect]);
          panel.showLast();
        });
      this.#chains.set(name, JSON.stringify([{ name, enabled: true, params: effect.params ?? {} }]));
      byId("effects", HTMLElement).append(make("li", {}, pick, stack));
    }
    for (const { name, description } of gobo.presets) {
      const pick = this.#tile(name, description, (painter) => {
        painter.loadPreset(name);
      });
      pick.onclick = () =>
        attempt(() => {
          this.pickPreset(name);
        });
      byId("presets", HTMLElement).append(make("li", {}, pick));
    }
  }

  pickPreset(name: string): void {
    this.gobo.switchLook(name);
    this.#chains.set(name, JSON.stringify(this.#look()));
    this.panel.show();
  }

  /** Lights the tile that gives what is shown, if there is one. */
  mark(): void {
    const shown = JSON.stringify(this.#look());
    for (const [name, pick] of this.#picks) pick.ariaPressed = String(this.#chains.get(name) === shown);
  }

  /** The chain without its pinned layers, which no tile changes. */
  #look(): Effect[] {
    return this.gobo.chain.filter(({ enabled, params }) => enabled && !params?.pinned);
  }

  /** One tile at a time, so that the video goes on meanwhile. */
  async paint(): Promise<void> {
    // The demo scene has nobody in it, so the tiles go without the model.
    const painter = await Gobo.create(make("canvas"), { personModel: null });
    try {
      await painter.addFiles(exampleFiles);
      for (const { name, canvas, load } of this.#pictures) {
        await new Promise(requestAnimationFrame);
        load(painter);
        if (!this.#chains.has(name)) this.#chains.set(name, JSON.stringify(painter.chain));
        this.mark();
        painter.render("demo", { size: thumbnail, time: 1.5 });
        // The page would scale it cheaply, and turn fine patterns to moiré.
        const resizeWidth = Math.round(canvas.clientWidth * devicePixelRatio) || thumbnail.width;
        const small = await createImageBitmap(painter.pixels(), { resizeWidth, resizeQuality: "high" });
        canvas.width = small.width;
        canvas.height = small.height;
        canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(small);
      }
    } finally {
      painter.dispose();
      byId("gallery", HTMLElement).ariaBusy = "false";
    }
  }

  #tile(name: string, title: string, load: (painter: Gobo) => void): HTMLButtonElement {
    const canvas = make("canvas", thumbnail);
    this.#pictures.push({ name, canvas, load });
    const pick = make("button", { className: "pick", title }, canvas, make("span", {}, name));
    this.#picks.set(name, pick);
    return pick;
  }
}
