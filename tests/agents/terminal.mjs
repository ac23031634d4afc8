// A program in a tmux server of its own, so that it has exactly the environment that it is given.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync } from "node:fs";

import { until } from "./waiting.mjs";

export class Terminal {
  #folder = mkdtempSync("/tmp/terminal-");
  #env;
  #isClosed = false;

  /**
   * @param {string[]} command
   * @param {{cwd: string, env: Record<string, string>}} options
   */
  constructor(command, { cwd, env }) {
    this.#env = env;
    // The terminal outlives the program, as a person's does, so that quitting sends no hang-up.
    const shell = ["bash", "-c", 'trap : INT; "$@"; touch "$0/ended"; exec sleep infinity', this.#folder];
    this.#tmux("new-session", "-d", "-x", "160", "-y", "60", "-c", cwd, ...shell, ...command);
  }

  get screen() {
    return this.#isClosed ? "" : this.#tmux("capture-pane", "-p", "-J");
  }

  get ended() {
    return this.#isClosed || existsSync(`${this.#folder}/ended`);
  }

  /** Closes the terminal, as one closes its tab. */
  hangUp() {
    this.#tmux("kill-server");
    this.#isClosed = true;
  }

  /** @param {RegExp} pattern */
  shows(pattern) {
    return until(`${pattern} in the terminal`, () => pattern.test(this.screen));
  }

  /** @param {...string} keys As tmux names them. */
  press(...keys) {
    this.#tmux("send-keys", ...keys);
  }

  /** @param {string} line */
  async enter(line) {
    this.#tmux("send-keys", "-l", line);
    await until("the typed line to show", () => this.screen.includes(line));
    this.press("Enter");
  }

  #tmux(...words) {
    const server = ["-u", "-f", "/dev/null", "-S", `${this.#folder}/socket`];
    return execFileSync("tmux", [...server, ...words], { env: this.#env, encoding: "utf8" });
  }
}
