/** Something failed. The message names the cause and, where there is one, the remedy. */
export class GoboError extends Error {
  override name = "GoboError";
}

/** The request itself is wrong: an unknown name, or a value out of range. */
export class UsageError extends GoboError {
  override name = "UsageError";
}
