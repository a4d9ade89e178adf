import type { ParamInfo, Point, Value } from "gobo";
import { acceptDrops } from "./drops.js";
import { attempt, chooseFiles, make } from "./page.js";

export interface Binding {
  value: Value;
  /** Throws if the value is refused. */
  set(value: Value): void;
  /** With those of the others that it names. */
  addFile(file: File, others: File[]): Promise<unknown>;
}

let made = 0;

/** Tries a value, and marks the field if it is refused. */
async function offer(field: HTMLElement, binding: Binding, value: Value): Promise<boolean> {
  const taken = await attempt(() => {
    binding.set(value);
  });
  field.ariaInvalid = String(!taken);
  return taken;
}

function slider({ name, type, min = 0, max = 1, unit }: ParamInfo, binding: Binding): HTMLElement[] {
  const step = type === "int" ? 1 : 10 ** Math.floor(Math.log10((max - min) / 100));
  const shared = { min: String(min), max: String(max) };
  const range = make("input", { type: "range", ...shared, step: String(step), value: String(binding.value) });
  const ariaLabel = unit ? `${name}, in ${unit}` : `${name}, as a number`;
  const exact = make("input", { type: "number", ...shared, step: "any", value: String(binding.value), ariaLabel });
  range.oninput = () => offer(exact, binding, (exact.value = range.value));
  exact.onchange = async () => {
    if (await offer(exact, binding, exact.value)) range.value = exact.value;
  };
  return [range, exact];
}

function color({ name }: ParamInfo, binding: Binding): HTMLElement[] {
  const hex = make("input", { type: "text", value: String(binding.value), ariaLabel: `${name}, in hex` });
  const well = make("input", { type: "color", value: hex.value.slice(0, 7) });
  // The well has no alpha, so the typed one stays.
  well.oninput = () => offer(hex, binding, (hex.value = well.value + hex.value.replace("#", "").slice(6)));
  hex.onchange = async () => {
    if (await offer(hex, binding, hex.value.trim())) well.value = `#${hex.value.trim().replace("#", "").slice(0, 6)}`;
  };
  return [well, hex];
}

function point({ name }: ParamInfo, binding: Binding): HTMLElement[] {
  const axis = (value: number, ariaLabel: string) =>
    make("input", { type: "range", min: "0", max: "1", step: "0.01", value: String(value), ariaLabel });
  const { value } = binding;
  const [across = 0, down = 0] = typeof value === "string" ? value.split(",").map(Number) : (value as Point);
  const x = axis(across, `${name}, across`);
  const y = axis(down, `${name}, down`);
  x.oninput = y.oninput = () => offer(x, binding, [x.valueAsNumber, y.valueAsNumber]);
  return [x, y];
}

/** Of an OBJ with its library and pictures, or a glTF with its buffers, the parameter names the mesh. */
function principal(files: File[]): File | undefined {
  return files.find((file) => /\.(obj|gltf|glb)$/i.test(file.name)) ?? files[0];
}

/** Gives a file parameter one of these, and shows its name in the field. */
async function useFiles(field: HTMLInputElement, binding: Binding, files: File[]): Promise<void> {
  const file = principal(files);
  if (file && (await attempt(() => binding.addFile(file, files))))
    await offer(field, binding, (field.value = file.name));
}

function text({ name, type, choices = [] }: ParamInfo, binding: Binding): HTMLElement[] {
  const field = make("input", { type: "text", value: String(binding.value), spellcheck: false });
  field.onchange = () => offer(field, binding, field.value);
  // A datalist would show only the names that begin with what is in the field.
  const names = make(
    "select",
    { className: "names", ariaLabel: `Choose ${name}` },
    ...choices.map((choice) => new Option(choice)),
  );
  names.value = field.value;
  names.onchange = () => offer(field, binding, (field.value = names.value));
  field.oninput = () => (names.value = field.value);
  const open = make("button", { ariaLabel: `Open a file for ${name}` }, "Open…");
  open.onclick = async () => useFiles(field, binding, await chooseFiles("", true));
  return [field, ...(choices.length > 0 ? [names] : []), ...(type === "file" ? [open] : [])];
}

function fields(param: ParamInfo, binding: Binding): HTMLElement[] {
  switch (param.type) {
    case "int":
    case "float":
      return slider(param, binding);
    case "color":
      return color(param, binding);
    case "point":
      return point(param, binding);
    case "text":
    case "file":
      return text(param, binding);
    case "bool": {
      const box = make("input", { type: "checkbox", checked: binding.value === true });
      box.onchange = () => offer(box, binding, box.checked);
      return [box];
    }
    case "choice": {
      const list = make("select", {}, ...(param.choices ?? []).map((choice) => new Option(choice)));
      list.value = String(binding.value);
      list.onchange = () => offer(list, binding, list.value);
      return [list];
    }
    case "event": {
      const button = make("button", {}, "Trigger");
      button.onclick = () => offer(button, binding, true);
      return [button];
    }
  }
}

function isModulator(value: Value): boolean {
  return typeof value === "string" && /\.\.|@/.test(value);
}

/** One that shows what a modulator does, for the user to change. */
function firstModulator({ type, min = 0, max = 1 }: ParamInfo, value: Value): string {
  const now = Number(value);
  const far = type === "color" ? "ff2d95" : type === "point" ? "0.8,0.5" : now - min > max - now ? min : max;
  return `${String(value).replace("#", "")}..${String(far)}:sine:4beats`;
}

/** The row for one parameter, made from its table's entry. `atRest` is its value when it no longer moves. */
export function control(param: ParamInfo, given: Binding, atRest: Value = param.default): HTMLElement {
  const binding: Binding = {
    ...given,
    set: (value) => {
      given.set(value);
      binding.value = value;
    },
  };
  const canMove = ["int", "float", "color", "point"].includes(param.type);
  const moves = canMove && isModulator(binding.value);
  const parts = moves ? text(param, binding) : fields(param, binding);
  const move = make("button", { ariaLabel: `Move ${param.name} by itself`, ariaPressed: String(moves) }, "∿");
  move.title = "Follow time or sound: FROM..TO:sine:2s, :bass, :onset or :cc:21, or VALUE@TIME,…";
  move.onclick = async () => {
    const before = binding.value;
    if (!(await offer(move, binding, moves ? atRest : firstModulator(param, before)))) return;
    const next = control(param, { ...given, value: binding.value }, moves ? atRest : before);
    row.replaceWith(next);
    next.querySelector("input")?.focus();
  };
  if (canMove) parts.push(move);
  const id = `param-${String(++made)}`;
  const title = param.unit ? `${param.help} (${param.unit})` : param.help;
  Object.assign(parts[0] ?? {}, { id, ariaDescription: title });
  const row = make(
    "div",
    { className: "param", title },
    make("label", { htmlFor: id }, param.label ?? param.name),
    make("div", {}, ...parts),
  );
  if (param.type === "file") acceptDrops(row, (files) => useFiles(parts[0] as HTMLInputElement, binding, files));
  return row;
}
