import type { Engine } from "./engine.js";
import { GoboError } from "./errors.js";

/** A whole URL, since a worker has another base. Null goes without the model. */
export function personModelUrl(
  given: string | URL | null = new URL("./gobo-person.bin", import.meta.url),
): string | null {
  return given === null ? null : new URL(given, document.baseURI).href;
}

/** Fetches the model that finds people, and gives it to the engine. */
export async function loadPersonModel(engine: Engine, url: string): Promise<void> {
  const name = "/gobo-person.bin";
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${String(response.status)}`);
    engine.module.FS.writeFile(name, new Uint8Array(await response.arrayBuffer()));
    engine.call("takeModel", { name });
    engine.module.FS.unlink(name);
  } catch (cause) {
    const outcome = "effects that are masked by the person cover the whole picture";
    throw new GoboError(`cannot load '${url}': ${(cause as Error).message}; ${outcome}`, { cause });
  }
}
