import type { Effect, Gobo, ParamInfo, Params } from "gobo";
import { control } from "./controls.js";
import { attempt, byId, make } from "./page.js";

/** The chain as a list of cards, each with its effect's controls. */
export class ChainPanel {
  onchange?: () => void;
  /** The files that the user has given, which a link cannot carry. */
  readonly fileNames = new Set<string>();
  readonly #list = byId("chain", HTMLOListElement);

  constructor(private readonly gobo: Gobo) {}

  setChain(chain: Effect[]): void {
    this.gobo.setChain(chain);
    this.show();
  }

  /** Adds an effect and switches the others off, so that it is seen alone and nothing is lost. */
  solo(effect: Effect): void {
    this.setChain([...this.gobo.chain.map((other) => ({ ...other, enabled: false })), effect]);
    this.showLast();
  }

  /** Scrolls the side panel alone: on a phone, the page stays at the gallery. */
  showLast(): void {
    const card = this.#list.lastElementChild;
    if (card instanceof HTMLElement) this.#list.parentElement?.scrollTo({ top: card.offsetTop - 10 });
  }

  async addFiles(files: File[]): Promise<void> {
    await this.gobo.addFiles(Object.fromEntries(files.map((file) => [file.name, file])));
    for (const file of files) this.fileNames.add(file.name);
  }

  /** Call it when the chain has changed by some other way. */
  show(): void {
    this.#list.replaceChildren(...this.gobo.chain.map((effect, index, all) => this.#card(effect, index, all.length)));
    this.onchange?.();
  }

  /** The cards are made again, so the keyboard is put back at the one that is `then`. */
  async #edit(then: number, change: (chain: Effect[]) => unknown): Promise<void> {
    await attempt(() => {
      const { chain } = this.gobo;
      change(chain);
      this.setChain(chain);
    });
    const card = this.#list.children[then] ?? this.#list.lastElementChild;
    (card?.querySelector("input") ?? byId("show-chain", HTMLElement)).focus();
  }

  #card(effect: Effect, index: number, count: number): HTMLElement {
    const { gobo } = this;
    const { description, params } = gobo.describe(effect.name);
    const enabled = make("input", { type: "checkbox", checked: effect.enabled });
    enabled.onchange = () =>
      this.#edit(index, (chain) => Object.assign(chain[index] ?? {}, { enabled: enabled.checked }));

    const button = (symbol: string, title: string, onclick: () => unknown, disabled = false) =>
      make("button", { title, ariaLabel: title, onclick, disabled }, symbol);
    const move = (to: number) => () => this.#edit(to, (chain) => chain.splice(to, 0, ...chain.splice(index, 1)));
    const title = make(
      "div",
      { className: "title" },
      make("label", {}, enabled, effect.name),
      button("↑", `Move ${effect.name} earlier`, move(index - 1), index === 0),
      button("↓", `Move ${effect.name} later`, move(index + 1), index === count - 1),
      button("×", `Remove ${effect.name}`, () => this.#edit(index, (chain) => chain.splice(index, 1))),
    );
    const values = effect.params as Params;
    const row = (param: ParamInfo) =>
      control(param, {
        value: values[param.name] ?? param.default,
        set: (value) => {
          gobo.set(index, { [param.name]: value });
          showMask();
          this.onchange?.();
        },
        addFiles: (files) => this.addFiles(files),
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
      const onclick = () => this.#edit(index, (chain) => Object.assign(chain[index] ?? {}, { params: params() }));
      return make("button", { onclick, value: mask }, text);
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
    return make("li", {}, title, make("p", { className: "hint" }, description), applyTo, ...params.map(row), layer);
  }
}
