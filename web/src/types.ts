import type { EffectParams, LayerParams } from "./effects.js";

/** Hex, such as "ff8800" or "#ff8800cc". */
export type Color = string;

/** From 0 to 1, from the top left. */
export type Point = readonly [x: number, y: number];

/** In the place of a number, point or colour: "0..1:sine:2s", "8..24:bass", or keyframes such as "32@0s,8@2s". */
export type Modulator = `${string}..${string}:${string}` | `${string}@${string}`;

export type Value = boolean | number | string | Point;
export type Params = Record<string, Value | undefined>;

export type EffectName = keyof EffectParams;

/** The name under which a shader was added. */
export type ShaderName = `${string}.${"fs" | "frag" | "glsl" | "isf" | "json"}`;

/** One effect of a chain. One that is not enabled is checked and keeps its place, but is passed by. */
export type Effect =
  | { [Name in EffectName]: { name: Name; params?: EffectParams[Name] & LayerParams; enabled?: boolean } }[EffectName]
  | { name: ShaderName; params?: Params; enabled?: boolean };

export interface ParamInfo {
  name: string;
  /** For a control, where the name is not plain enough. */
  label?: string;
  type: "bool" | "int" | "float" | "choice" | "color" | "text" | "file" | "point" | "event";
  default: Value;
  /** On the desktop, when text is the only output. */
  default_for_text?: Value;
  min?: number;
  max?: number;
  /** For text and files, these are names that are known beside whatever else it takes. */
  choices?: string[];
  unit?: string;
  help: string;
}

export interface EffectInfo {
  name: EffectName | ShaderName;
  description: string;
  /** The heading that it is listed under. */
  group: string;
  params: ParamInfo[];
  /** Of a shader. */
  path?: string;
}

export interface PresetInfo {
  name: string;
  description: string;
}

export interface Size {
  width: number;
  height: number;
}

/** The mouse or a finger over the picture, from 0 to 1 from its top left. */
export interface Pointer {
  x: number;
  y: number;
  pressed?: boolean;
}
