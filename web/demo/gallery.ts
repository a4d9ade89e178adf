import { type Effect, Gobo, type LayerParams } from "gobo";
import type { ChainPanel } from "./chain-panel.js";
import { attempt, byId, make } from "./page.js";

const thumbnail = { width: 384, height: 216 };

/** A tile for each effect and preset, pictured by the engine itself. */
export class Gallery {
  readonly #picks = new Map<string, HTMLElement>();
  readonly #pictures: { canvas: HTMLCanvasElement; load: (painter: Gobo) => void }[] = [];

  constructor(
    private readonly gobo: Gobo,
    panel: ChainPanel,
  ) {
    for (const { name, description } of gobo.effects) {
      // Over the whole picture, these two would show nothing.
      const masked = (params: LayerParams) =>
        (name === "erase" || name === "overlay" ? { name, params } : { name }) as Effect;
      const effect = masked({ mask: "background" });
      // A tile is too small to need the whole lightmap.
      const pictured: Effect =
        name === "skin" ? { name, params: { lightmap: 192 } } : masked({ mask: "ellipse", mask_invert: true });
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
      this.#picks.set(name, pick);
      byId("effects", HTMLElement).append(make("li", {}, pick, stack));
    }
    for (const { name, description } of gobo.presets) {
      const pick = this.#tile(name, description, (painter) => {
        painter.loadPreset(name);
      });
      pick.onclick = () =>
        attempt(() => {
          gobo.switchLook(name);
          panel.show();
        });
      byId("presets", HTMLElement).append(make("li", {}, pick));
    }
  }

  /** Marks the effects that are in the chain. */
  mark(): void {
    const used = new Set<string>(this.gobo.chain.map((effect) => effect.name));
    for (const [name, pick] of this.#picks) pick.ariaPressed = String(used.has(name));
  }

  /** One tile at a time, so that the video goes on meanwhile. */
  async paint(): Promise<void> {
    // The demo scene has nobody in it, so the tiles go without the model.
    const painter = await Gobo.create(make("canvas"), { personModel: null });
    try {
      for (const { canvas, load } of this.#pictures) {
        await new Promise(requestAnimationFrame);
        load(painter);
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
    this.#pictures.push({ canvas, load });
    return make("button", { className: "pick", title }, canvas, make("span", {}, name));
  }
}
