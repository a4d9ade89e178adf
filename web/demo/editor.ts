import type { Gobo } from "gobo";
import type { ChainPanel } from "./chain-panel.js";
import { byId, download, make, onClick, showPanel } from "./page.js";

export const shaderName = "custom.fs";

const starter = `/*{
  "DESCRIPTION": "A wall of coloured lamps",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "pitch", "TYPE": "float",
     "DEFAULT": 12, "MIN": 3, "MAX": 40}
  ]
}*/

void main() {
  vec2 cell = gl_FragCoord.xy / pitch;
  vec2 middle = (floor(cell) + 0.5) * pitch;
  vec3 ink = IMG_PIXEL(inputImage, middle).rgb;
  float light = dot(ink, vec3(0.3, 0.6, 0.1));
  float radius = 0.62 * sqrt(light);
  float inside = radius - length(fract(cell) - 0.5);
  float cover = clamp(inside * pitch + 0.5, 0.0, 1.0);
  gl_FragColor = vec4(sqrt(ink) * cover, 1.0);
}
`;

/** Compiles as the user types. While the text has an error, the last good shader goes on. */
export class Editor {
  /** Typing is a tweak. */
  onchange?: (isTweak?: boolean) => void;
  /** The last text that compiled. */
  running = "";
  readonly #code = byId("code", HTMLTextAreaElement);
  readonly #lines = byId("lines", HTMLOListElement);
  #badLine = 0;
  #waiting = 0;
  #error = "";

  constructor(
    private readonly gobo: Gobo,
    private readonly panel: ChainPanel,
  ) {
    this.#code.value = starter;
    this.#number();
    this.#code.onscroll = () => (this.#lines.scrollTop = this.#code.scrollTop);
    this.#code.oninput = () => {
      this.#number();
      clearTimeout(this.#waiting);
      this.#waiting = setTimeout(() => {
        this.#compile(true);
      }, 400);
      this.onchange?.(true);
    };
    onClick("run-shader", () => {
      this.#compile(false);
    });
    onClick("save-shader", () => {
      download(new Blob([this.#code.value]), shaderName);
    });
    onClick("go-to-error", () => {
      const lines = this.#code.value.split("\n");
      const start = lines.slice(0, this.#badLine - 1).reduce((sum, line) => sum + line.length + 1, 0);
      this.#code.focus();
      this.#code.setSelectionRange(start, start + (lines[this.#badLine - 1]?.length ?? 0));
      this.#lines.children[this.#badLine - 1]?.scrollIntoView({ block: "nearest" });
      this.#code.scrollTop = this.#lines.scrollTop;
    });
  }

  async open(file: File): Promise<void> {
    if (file.size > 2 ** 20) throw new Error(`'${file.name}' is past the limit of 1 MiB for a shader`);
    const text = await file.text();
    if (text.includes("\0")) throw new Error(`'${file.name}' is not UTF-8 text; save it as UTF-8`);
    showPanel("editor");
    this.#code.value = text;
    this.#compile(false);
  }

  get text(): string {
    return this.#code.value;
  }

  /** Brings back an earlier `text` and `running`. The chain is left as it is. */
  restore(text: string, running: string): void {
    clearTimeout(this.#waiting);
    this.#code.value = text;
    this.#markError("");
    if (running && running !== this.running) this.gobo.addShader(shaderName, running);
    this.running = running;
  }

  /** Call it when the chain has changed. */
  showState(): void {
    const uses = this.gobo.chain.filter(({ name }) => name === shaderName);
    const isOn = uses.some(({ enabled }) => enabled);
    const state =
      isOn && this.text === this.running
        ? `Running as ${shaderName}`
        : isOn
          ? "An earlier text is running"
          : uses.length > 0
            ? `${shaderName} is switched off; Run switches it on`
            : "";
    Object.assign(byId("verdict", HTMLElement), {
      className: this.#error ? "bad" : "",
      textContent: this.#error || state,
    });
  }

  #number(): void {
    const count = this.#code.value.split("\n").length;
    const lines = document.createDocumentFragment();
    for (let line = 1; line <= count; ++line) {
      lines.append(make("li", { className: line === this.#badLine ? "bad" : "" }, String(line)));
    }
    this.#lines.replaceChildren(lines);
    this.#lines.scrollTop = this.#code.scrollTop;
  }

  #markError(message: string): void {
    this.#error = message;
    this.#badLine = Number(/^custom\.fs:(\d+):/.exec(message)?.[1] ?? 0);
    byId("go-to-error", HTMLElement).hidden = this.#badLine === 0;
    this.#number();
  }

  /** Typing leaves the shader off, if the user has switched it off. Run does not. */
  #compile(isTyped: boolean): void {
    clearTimeout(this.#waiting);
    try {
      this.gobo.addShader(shaderName, this.text);
      this.running = this.text;
      this.#markError("");
      const index = this.gobo.chain.findIndex(({ name }) => name === shaderName);
      if (index < 0) this.panel.solo({ name: shaderName });
      else if (isTyped) this.panel.show(true);
      else this.panel.turnOn(index);
    } catch (error) {
      this.#markError((error as Error).message);
      this.onchange?.(isTyped);
    }
  }
}
