// TypeScript refuses these mistakes. Plain JavaScript needs to be told of them.
import { UsageError } from "./errors.js";

export function check(holds: boolean, rule: string): void {
  if (!holds) throw new UsageError(rule);
}

export const isText = (value: unknown): boolean => typeof value === "string";
export const isFlag = (value: unknown): boolean => value === undefined || typeof value === "boolean";

export const isObject = (value: unknown): boolean => value === Object(value) && !Array.isArray(value);

/** An object as `{ … }` makes one, and not a list, a Map or a promise. */
export const isRecord = (value: unknown): boolean => Object.prototype.toString.call(value) === "[object Object]";

export const isBytes = (value: unknown): boolean => ArrayBuffer.isView(value) || value instanceof ArrayBuffer;

export function isListOf(value: unknown, isItem: (item: unknown) => boolean): boolean {
  return Array.isArray(value) && value.every(isItem);
}

export function hasNumbers(value: unknown, ...keys: string[]): boolean {
  return isObject(value) && keys.every((key) => Number.isFinite((value as Record<string, unknown>)[key]));
}
