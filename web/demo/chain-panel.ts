import type { Effect, Gobo, ParamInfo, Params } from "gobo";
import { control } from "./controls.js";
import type { Library } from "./library.js";
import { attempt, byId, make } from "./page.js";

/** The chain as a list of cards, each with its effect's controls. */
export class ChainPanel {
  /** A tweak is a change of one value. */
  onchange?: (isTweak?: boolean) => void;
  readonly #list = byId("chain", HTMLOListElement);

  constructor(
    private readonly gobo: Gobo,
    private readonly library: Library,
  ) {}

  setChain(chain: Effect[]): void {
    this.gobo.setChain(chain);
    this.show();
  }

  /** Adds effects and switches the others off, so that they are seen alone and nothing is lost. */
  solo(...effects: Effect[]): void {
    this.setChain([...this.gobo.chain.map((other) => ({ ...other, enabled: false })), ...effects]);
    this.showLast();
  }

  /** Scrolls the side panel alone: on a phone, the page stays at the gallery. */
  showLast(): void {
    const card = this.#list.lastElementChild;
    if (card instanceof HTMLElement) this.#list.parentElement?.scrollTo({ top: card.offsetTop - 10 });
  }

  /** Switches an effect on, with these values. */
  turnOn(index: number, params: Params = {}): void {
    const { chain } = this.gobo;
    Object.assign(chain[index] ?? {}, { enabled: true, params: { ...chain[index]?.params, ...params } });
    this.setChain(chain);
  }

  /** Call it when the chain has changed by some other way. */
  show(isTweak = false): void {
    this.#list.replaceChildren(...this.gobo.chain.map((effect, index, all) => this.#card(effect, index, all.length)));
    this.onchange?.(isTweak);
  }

  /** The cards are made again, so the keyboard is put back: on the same control of card `then`, or else on that card. */
  async #edit(then: number, control: string | null, change: (chain: Effect[]) => unknown): Promise<void> {
    await attempt(() => {
      const { chain } = this.gobo;
      change(chain);
      this.setChain(chain);
    });
    const card = this.#list.children[then] ?? this.#list.lastElementChild;
    const target = (control === null ? null : card?.querySelector(`[name="${control}"]`)) ?? card;
    (target instanceof HTMLElement ? target : byId("show-chain", HTMLElement)).focus();
  }

  #card(effect: Effect, index: number, count: number): HTMLElement {
    const { gobo } = this;
    const { description, params } = gobo.describe(effect.name);
    const enabled = make("input", { type: "checkbox", name: "enabled", checked: effect.enabled });
    enabled.onchange = () =>
      this.#edit(index, "enabled", (chain) => Object.assign(chain[index] ?? {}, { enabled: enabled.checked }));

    const button = (symbol: string, title: string, onclick: () => unknown) =>
      make("button", { name: symbol, title, ariaLabel: title, onclick }, symbol);
    // A button that is really disabled would lose the keyboard.
    const mover = (symbol: string, where: string, to: number) => {
      const isPossible = to >= 0 && to < count;
      const move = () =>
        isPossible && this.#edit(to, symbol, (chain) => chain.splice(to, 0, ...chain.splice(index, 1)));
      return Object.assign(button(symbol, `Move ${effect.name} ${where}`, move), { ariaDisabled: String(!isPossible) });
    };
    const title = make(
      "div",
      { className: "title" },
      make("label", {}, enabled, effect.name),
      mover("↑", "earlier", index - 1),
      mover("↓", "later", index + 1),
      button("×", `Remove ${effect.name}`, () => this.#edit(index, null, (chain) => chain.splice(index, 1))),
    );
    const values = effect.params as Params;
    const row = (param: ParamInfo) =>
      control(param, {
        value: values[param.name] ?? param.default,
        set: (value) => {
          gobo.set(index, { [param.name]: value });
          showMask();
          this.onchange?.(true);
        },
        addFile: (file, others) => this.library.add([file], others),
      });
    const ours = (name: string) => (params.some((own) => own.name === name) ? `layer.${name}` : name);
    const layer = make("details", {}, make("summary", {}, "Mix, blend and mask"));
    layer.ontoggle = () => {
      const rows = layer.open ? gobo.layerParams.map((param) => row({ ...param, name: ours(param.name) })) : [];
      layer.replaceChildren(...[...layer.children].slice(0, 1), ...rows);
    };

    const masks = Object.entries({ none: "Everything", person: "Me", background: "Background" });
    const choices = masks.map(([mask, text]) => {
      const params = () => ({ ...gobo.chain[index]?.params, [ours("mask")]: mask, [ours("mask_invert")]: undefined });
      const onclick = () => this.#edit(index, mask, (chain) => Object.assign(chain[index] ?? {}, { params: params() }));
      return make("button", { onclick, name: mask, value: mask }, text);
    });
    const showMask = () => {
      Object.assign(values, gobo.chain[index]?.params);
      for (const choice of choices) choice.ariaPressed = String(choice.value === (values[ours("mask")] ?? "none"));
    };
    showMask();
    const applyTo = make(
      "div",
      { className: "apply-to", role: "group", ariaLabel: "Apply to" },
      "Apply to",
      ...choices,
    );
    return make(
      "li",
      { tabIndex: -1 },
      title,
      make("p", { className: "hint" }, description),
      applyTo,
      ...params.map(row),
      layer,
    );
  }
}
