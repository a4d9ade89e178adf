import type { Effect, Gobo, Params } from "gobo";

/** A link that names none is of version 1. */
const version = "2";

function checkBuiltIn(gobo: Gobo, chain: Effect[]): void {
  const other = chain.find((effect) => !gobo.effects.some(({ name }) => name === effect.name));
  if (other) throw new Error(`a link carries built-in effects only, and '${other.name}' is not one`);
}

/** The chain goes in the fragment, which a browser sends to no server. */
export function linkTo(gobo: Gobo, files: { has(name: string): boolean }): string {
  const { chain } = gobo;
  checkBuiltIn(gobo, chain);
  const file = chain.flatMap((effect) => Object.values(effect.params as Params)).find((v) => files.has(v as string));
  if (file !== undefined) throw new Error(`a link cannot carry the file '${String(file)}'; export a preset instead`);
  const fields = new URLSearchParams({ version, chain: JSON.stringify(chain) });
  return new URL(`#${fields.toString()}`, location.href).href;
}

/** Nothing, if the page's address has no chain. The engine checks what this does not. */
export function chainInLink(gobo: Gobo): Effect[] | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const text = fields.get("chain");
  if (text === null) return undefined;
  const stated = fields.get("version") ?? "1";
  if (stated !== "1" && stated !== version) throw new Error("this link is from a newer Gobo; reload the page");
  let chain: Effect[];
  try {
    chain = (JSON.parse(text) as Effect[]).map(({ name, params, enabled }) => ({ name, params, enabled }) as Effect);
  } catch {
    throw new Error("this link is cut off or damaged; ask for it again");
  }
  checkBuiltIn(gobo, chain);
  return stated === "1" ? gobo.upgradeChain(chain) : chain;
}
