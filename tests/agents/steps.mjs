// What the scenarios do and expect, in any agent.

import assert from "node:assert/strict";

import { until } from "./waiting.mjs";

/**
 * @typedef {import("./stage.mjs").Stage} Stage
 * @typedef {import("./dialects.mjs").Call} Call
 */

/** For what should follow at once from something that has been seen to happen. */
const SOON_MS = 10_000;

/**
 * A shell call that the agent would ask about.
 * @param {Stage} stage
 * @param {string} command
 */
export function asking({ driver }, command) {
  return (driver.askingShell ?? driver.shell)(command);
}

/**
 * @param {Stage} stage
 * @param {string} toml
 */
export function setRules(stage, toml) {
  stage.write(".config/agent-interact/rules.toml", `${toml}\n`);
}

/**
 * @param {Stage} stage
 * @param {string} what
 * @param {() => unknown} check
 */
export function withoutPrompt(stage, what, check) {
  return until(what, () => {
    const { ended } = stage.terminal;
    assert(!stage.person.prompt, `we prompted: ${stage.person.prompt?.screen.title}`);
    assert(!stage.asksItself, "the agent prompted");
    const value = check();
    assert(value || !ended, `the agent ended before ${what}`);
    return value;
  });
}

/** @param {Stage} stage */
export function finishUnasked(stage) {
  return withoutPrompt(stage, "the last result", () => stage.model.finished);
}

/**
 * Waits for the last result, with no key pressed and no more prompts of ours. The agent's own may still be fading.
 * @param {Stage} stage
 */
export function finishAnswered(stage) {
  const check = () => {
    assert(!stage.person.prompt, "we prompted again");
    return stage.model.finished;
  };
  return until("the call's result", check, SOON_MS).catch((error) => {
    throw stage.asksItself ? new Error("the agent prompted too") : error;
  });
}

/** @param {Stage} stage */
export function ourPrompt(stage) {
  const check = () => {
    assert(!stage.model.finished, "the call ended with no prompt of ours");
    return stage.person.prompt;
  };
  return until("our prompt", check, SOON_MS).catch((error) => {
    throw stage.asksItself ? new Error("only the agent prompted") : error;
  });
}

/** @param {Stage} stage */
export function promptGoes(stage) {
  return until("our prompt to go", () => !stage.person.prompt, SOON_MS);
}

/**
 * @param {Stage} stage
 * @param {Call} call
 * @param {string} words
 */
export function assertResult(stage, call, words) {
  const result = stage.model.result(call);
  assert(result?.includes(words), `no "${words}" in the result: ${result}`);
}
