#!/usr/bin/env node
// Starts the native program, which npm has installed in the package for this system.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { isatty } = require("node:tty");

const { name, optionalDependencies } = require("./package.json");

const isWindows = process.platform === "win32";
const system = `${name}-${process.platform}-${process.arch}`;

/**
 * @param {string} advice
 * @returns {never}
 */
function fail(advice) {
  console.log(JSON.stringify({ error: "agent-interact cannot be started", details: [{ path: "", message: advice }] }));
  process.exit(1);
}

/** @returns {string} */
function findProgram() {
  if (!(system in optionalDependencies)) fail(`there is no ${system}; build it from its source, with cargo`);
  try {
    return require.resolve(`${system}/bin/agent-interact${isWindows ? ".exe" : ""}`);
  } catch {
    fail(`the package ${system} is missing; install it beside ${name}, whose optional dependency it is`);
  }
}

const child = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });
// A terminal's Ctrl+C reaches the program by itself.
const sharesTerminal = isWindows || [0, 1, 2].some(isatty);
/** @type {NodeJS.Signals[]} */
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
for (const signal of signals) process.on(signal, () => (signal === "SIGINT" && sharesTerminal) || child.kill(signal));
child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => {
  // A script stops on Ctrl+C only if its command dies of that.
  if (signal && signals.includes(signal)) process.removeAllListeners(signal).kill(process.pid, signal);
  process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
});
