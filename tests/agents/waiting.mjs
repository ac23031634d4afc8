import { setTimeout as pause } from "node:timers/promises";

const LIMIT_MS = 30_000;

/**
 * Gives the first truthy value of `check`. What `check` throws ends the wait.
 * @template T
 * @param {string} what
 * @param {() => T} check
 * @returns {Promise<NonNullable<T>>}
 */
export async function until(what, check, limitMs = LIMIT_MS) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const value = check();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await pause(40);
  }
}
