// Text reaches the page only as text nodes and properties, never as HTML.

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

let fading = 0;

/** Bad news stays until the next action, a click on it, or Escape. */
export function say(text: string, bad = false): void {
  const message = byId("message", HTMLElement);
  message.textContent = text;
  message.className = bad ? "bad" : "";
  clearTimeout(fading);
  if (text && !bad) fading = setTimeout(say, 5000, "");
}

export function complain(error: unknown): void {
  // One source has overtaken another.
  if (error instanceof DOMException && error.name === "AbortError") return;
  const message = error instanceof Error ? error.message : String(error);
  const forPage = message
    .replace("with addFiles or addShader", "with Open…, or by dropping it together with its preset")
    .replace("gobo.effects lists", "the gallery shows");
  say(forPage, true);
}

/** Does what the user asked for, and shows why if it fails. */
export async function attempt(action: () => unknown): Promise<boolean> {
  say("");
  try {
    await action();
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

export function onClick(id: string, action: () => unknown): void {
  byId(id, HTMLButtonElement).onclick = () => attempt(action);
}

/** Marks this button of the group, and no other. */
export function press(group: HTMLElement, id: string | undefined): void {
  for (const button of group.children) button.ariaPressed = String(button.id === id);
}

export function showPanel(panel: "chain" | "editor"): void {
  press(byId("panels", HTMLElement), `show-${panel}`);
  for (const id of ["chain", "editor"]) byId(id, HTMLElement).hidden = id !== panel;
}

export function chooseFiles(accept: string, multiple = false): Promise<File[]> {
  return new Promise((resolve) => {
    const input = make("input", { type: "file", accept, multiple });
    input.onchange = input.oncancel = () => {
      resolve([...(input.files ?? [])]);
    };
    input.click();
  });
}

export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}
