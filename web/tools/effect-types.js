// node tools/effect-types.js FOLDER: prints src/effects.ts, from the parameter tables of the engine built there.
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const built = resolve(process.argv[2], "gobo-engine");
const { default: createModule } = await import(pathToFileURL(`${built}.js`));
const code = await WebAssembly.compile(await readFile(`${built}.wasm`));
const module = await createModule({
  instantiateWasm: (imports, receive) => receive(new WebAssembly.Instance(code, imports)),
});
const reply = module._gobo_call(module.stringToNewUTF8('{"call": "builtins"}'));
const { effects, layerParams } = JSON.parse(module.UTF8ToString(reply)).result;

const plain = {
  bool: "boolean",
  event: "boolean",
  int: "number | Modulator",
  float: "number | Modulator",
  color: "Color",
  point: "Point | Modulator",
};

function typeOf({ type, choices = [] }) {
  const names = choices.map((choice) => JSON.stringify(choice));
  // The intersection keeps the names in an editor's suggestions.
  if (type === "text" || type === "file") return names.length > 0 ? `${names.join(" | ")} | (string & {})` : "string";
  return plain[type] ?? names.join(" | ");
}

function comment(text) {
  return `/** ${text.replaceAll("*/", "* /")} */`;
}

function field(param) {
  const range = "min" in param ? ` From ${param.min} to ${param.max}${param.unit ? ` ${param.unit}` : ""}.` : "";
  const about = comment(`${param.help}.${range} Default: ${JSON.stringify(param.default)}`);
  return `    ${about}\n    ${param.name}?: ${typeOf(param)};\n`;
}

function entry({ name, description, params }) {
  const fields = params.length > 0 ? `{\n${params.map(field).join("")}  }` : "object";
  return `  ${comment(description)}\n  ${name}: ${fields};\n`;
}

process.stdout.write(`// Written by scripts/web from the parameter tables.
import type { Color, Modulator, Point } from "./types.js";

/** The parameters of each built-in effect. */
export interface EffectParams {
${effects.map(entry).join("")}}

/** Those that every effect has beside its own. */
export interface LayerParams {
${layerParams.map(field).join("").replace(/^ {2}/gm, "")}}
`);
