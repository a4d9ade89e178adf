import type { Effect, Gobo } from "gobo";
import type { ChainPanel } from "./chain-panel.js";
import { type Editor, shaderName } from "./editor.js";
import type { Library } from "./library.js";
import { chainInLink, linkTo } from "./link.js";
import { attempt, byId, complain, onClick } from "./page.js";

/** All that the user has made. Browsers store this, so every later version must read it. */
interface Work {
  version: 1;
  chain: Effect[];
  /** The editor's text, and the last of that which compiled. */
  text: string;
  shader: string;
  /** The names under which the library has stored what those need. */
  files: string[];
}

/** What an entry of the tab's history holds. */
interface Entry {
  work: Work;
  /** A link that was opened or copied. A change leaves it in the history. */
  isLink: boolean;
}

const storageKey = "gobo.work";
/** Stored work whose place another tab or a link has taken. Undo reaches it on the next visit. */
const displacedKey = "gobo.displaced";
const mostSteps = 200;
const mostDisplaced = 20;
const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const displacedWork = () => JSON.parse(localStorage.getItem(displacedKey) ?? "[]") as Work[];

/** Keeps the work through reloads and later visits, in the tab's history, and as steps to undo. */
export class WorkKeeper {
  #work: Work | undefined;
  readonly #past: Work[] = [];
  readonly #future: Work[] = [];
  /** A step's own files, since a later one may have others of the same names. */
  readonly #filesOf = new WeakMap<Work, File[]>();
  /** What this tab has last stored, or has gone on from. */
  #stored: string | null = null;
  #isLink = false;
  #isRestoring = false;
  #tweakedAt = -Infinity;
  #waiting = 0;

  constructor(
    private readonly gobo: Gobo,
    private readonly library: Library,
    private readonly panel: ChainPanel,
    private readonly editor: Editor,
  ) {
    onClick("undo", () => this.#step(this.#past, this.#future));
    onClick("redo", () => this.#step(this.#future, this.#past));
    window.onpopstate = () =>
      attempt(async () => {
        await this.#followAddress();
        this.#try(() => {
          this.#store();
        });
      });
    document.addEventListener("keydown", (event) => {
      // A text field has an undo of its own.
      const isTyping = document.activeElement?.matches("textarea, [type=text], [type=number]");
      if (isTyping || !(event.ctrlKey || event.metaKey) || !/^[zy]$/i.test(event.key)) return;
      event.preventDefault();
      byId(event.shiftKey || event.key === "y" ? "redo" : "undo", HTMLButtonElement).click();
    });
  }

  /** The tab's own work comes first, then a link's, and then that of the last visit. */
  async start(): Promise<void> {
    this.#work = this.#present();
    await attempt(async () => {
      this.#stored = localStorage.getItem(storageKey);
      this.#past.push(...displacedWork());
      const stored = JSON.parse(this.#stored ?? "null") as Work | null;
      if (stored && history.state === null) await this.#restore(stored);
    });
    await this.#followAddress().catch(complain);
    if (this.#stored !== JSON.stringify(this.#work)) this.#stored = null;
  }

  /** Call it after each change. Tweaks in quick succession, as of a slider, are one step. */
  note(isTweak = false): void {
    const [last, work] = [this.#work, this.#present()];
    if (!last || this.#isRestoring) return;
    const had = this.#filesOf.get(last);
    if (same(work, last) && this.#filesOf.get(work)?.every((file) => had?.includes(file))) return;
    if (!isTweak || performance.now() - this.#tweakedAt > 1000) this.#past.push(last);
    this.#tweakedAt = isTweak ? performance.now() : -Infinity;
    this.#past.splice(0, this.#past.length - mostSteps);
    this.#future.length = 0;
    this.#work = work;
    this.#keep(last);
  }

  /** Puts the chain's link in the address. */
  link(): void {
    const link = linkTo(this.gobo, this.library);
    this.#isLink = true;
    history.replaceState(this.#entry(), "", link);
  }

  /** The files that the chain needs, the editor's shader among them. */
  files(): File[] {
    const { chain } = this.gobo;
    const text = chain.some(({ name }) => name === shaderName) ? this.editor.running : "";
    return [...this.library.neededBy(chain, text), ...(text ? [new File([text], shaderName)] : [])];
  }

  #present(): Work {
    const { chain } = this.gobo;
    const { text, running: shader } = this.editor;
    const files = this.library.neededBy(chain, shader);
    const work: Work = { version: 1, chain, text, shader, files: files.map(({ name }) => name) };
    this.#filesOf.set(work, files);
    return work;
  }

  #entry(): Entry {
    return { work: this.#present(), isLink: this.#isLink };
  }

  /** An address that has a link goes on standing for the chain. */
  #address(): string {
    const plain = location.pathname + location.search;
    try {
      return location.hash ? linkTo(this.gobo, this.library) : plain;
    } catch {
      return plain;
    }
  }

  #keep(before: Work): void {
    this.#showSteps();
    if (this.#isLink && !same(before.chain, this.#work?.chain)) {
      this.#isLink = false;
      history.pushState(this.#entry(), "", this.#address());
    }
    // Browsers allow only a few changes of the history in a second. The first and the last are made.
    const write = () => {
      history.replaceState(this.#entry(), "", this.#address());
      this.#store();
    };
    const isWaiting = this.#waiting !== 0;
    clearTimeout(this.#waiting);
    this.#waiting = setTimeout(() => {
      this.#waiting = 0;
      if (isWaiting) this.#try(write);
    }, 200);
    if (!isWaiting) this.#try(write);
  }

  #store(): void {
    this.library.store(this.#filesOf.get(this.#present()) ?? []).catch(complain);
    const [found, work] = [localStorage.getItem(storageKey), JSON.stringify(this.#work)];
    if (found !== null && found !== this.#stored && found !== work) {
      const displaced = [...displacedWork(), JSON.parse(found) as Work];
      localStorage.setItem(displacedKey, JSON.stringify(displaced.slice(-mostDisplaced)));
    }
    localStorage.setItem(storageKey, (this.#stored = work));
  }

  #try(write: () => void): void {
    try {
      write();
    } catch {
      complain("this browser will not store your work; export a preset to keep it");
    }
  }

  #showSteps(): void {
    byId("undo", HTMLElement).ariaDisabled = String(this.#past.length === 0);
    byId("redo", HTMLElement).ariaDisabled = String(this.#future.length === 0);
  }

  async #step(from: Work[], to: Work[]): Promise<void> {
    const [before, wanted] = [this.#work, from.pop()];
    if (!before || !wanted) return;
    await this.#restore(wanted);
    to.push(before);
    this.#keep(before);
  }

  async #followAddress(): Promise<void> {
    clearTimeout(this.#waiting);
    this.#waiting = 0;
    const before = this.#present();
    const entry = history.state as Entry | null;
    const chain = entry ? undefined : chainInLink(this.gobo);
    const wanted = entry?.work ?? (chain && { ...before, chain });
    if (wanted) await this.#restore(wanted);
    if (wanted && !same(before, this.#work)) this.#past.push(before);
    this.#isLink = entry?.isLink ?? chain !== undefined;
    history.replaceState(this.#entry(), "");
    this.#showSteps();
  }

  /** If it fails, the chain is as it was, and the editor has the text all the same. */
  async #restore(work: Work): Promise<void> {
    if ((work.version as number) !== 1) throw new Error("your work was stored by a newer Gobo; reload the page");
    const replaced = this.#filesOf.get(work)?.filter((file) => !this.library.files.includes(file)) ?? [];
    if (replaced.length > 0) await this.library.add(replaced);
    await this.library.recall(work.files);
    const { chain } = this.gobo;
    this.#isRestoring = true;
    try {
      if (work.shader !== this.editor.running) {
        // The values that are set now may not suit that shader.
        this.gobo.setChain(chain.filter(({ name }) => name !== shaderName));
      }
      this.editor.restore(work.text, work.shader);
      this.gobo.setChain(work.chain);
    } catch (error) {
      this.gobo.setChain(chain);
      throw error;
    } finally {
      this.panel.show();
      this.#isRestoring = false;
      this.#tweakedAt = -Infinity;
      this.#work = this.#present();
    }
  }
}
