export type * from "./effects.js";
export { GoboError, UsageError } from "./errors.js";
export type { Contents } from "./files.js";
export type { Framing } from "./framing.js";
export { Gobo, type CreateOptions, type RenderOptions, type StartOptions } from "./gobo.js";
export { scatter, type ScatterOptions } from "./scatter.js";
export type { Picture, Source } from "./sources.js";
export type * from "./types.js";
