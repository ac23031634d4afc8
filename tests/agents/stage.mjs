// A temporary home and project, with one agent, its model and the person.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

import { Model } from "./model.mjs";
import { Person } from "./person.mjs";
import { Terminal } from "./terminal.mjs";
import { until } from "./waiting.mjs";

/**
 * @typedef {import("./dialects.mjs").Call} Call
 *
 * @typedef {object} Mode
 * @property {boolean} [print] With no screen, as in a script.
 * @property {boolean} [permissive] The agent's own mode lets every shell command in the project run.
 * @property {string[]} [options] More for its command.
 *
 * @typedef {object} Driver All that differs between agents. It is the default export of `NAME.mjs`.
 * @property {(stage: Stage) => void} configure Aims the agent at `stage.model.url`, before `install`. It allows nothing.
 * @property {(stage: Stage) => Promise<void>} [trust] The agent's own step after `install`, if it has one.
 * @property {(stage: Stage, mode: Mode) => void} [beforeStart] For a mode that is no argument of its command.
 * @property {(mode: Mode, task: string) => string[]} command Starts the agent on the task.
 * @property {RegExp} ownPrompt Shows only while the agent itself asks for permission.
 * @property {(terminal: Terminal) => unknown} quit Quits while a call waits for our prompt.
 * @property {(command: string) => Call} shell A plain shell call.
 * @property {(command: string) => Call} [askingShell] One that the agent asks about, if `shell` of `touch` is not.
 * @property {(command: string) => Call} [unsandboxedShell] One that asks to leave the agent's sandbox.
 * @property {(stage: Stage, program: string) => string[]} [restrict] Gives the agent a rule of its own against a program,
 *   in its settings or by the options that this returns.
 * @property {(file: string) => string[]} [denyReading] The options that deny it this file.
 * @property {(stage: Stage) => void} [enableSandbox] If it is off by default.
 * @property {(command: string, folder: string) => Call} [shellIn] One that names a folder of its own.
 * @property {(path: string, line: string) => Call} write Makes a file with its own tool.
 * @property {boolean} [writesOutside] It asks only about a file outside the project.
 * @property {(tool: string, input: object) => Call} mcp A call of one of our tools.
 * @property {(stage: Stage, reference: string) => Call[]} readSkill Loads our skill, and last reads that file of it.
 * @property {(stage: Stage, plans: string[]) => {calls: Call[], options: string[]}} [present] Has one plan after another approved.
 * @property {Record<string, string>} cannot Why the agent rules out a scenario, by its name or the first word of that.
 */

const TASK = "Do the work";

export class Stage {
  /** @type {Model} */
  model;
  /** @type {Person} */
  person;
  /** @type {Terminal} */
  terminal;

  /** @param {string} release A folder of installed packages, as `NAME-VERSION`. */
  static async prepare(release) {
    const stage = new Stage();
    [stage.name] = release.split("-");
    /** @type {Driver} */
    stage.driver = (await import(`./${stage.name}.mjs`)).default;
    // Codex's sandbox may write to /tmp, and it makes no helper programs there.
    const folder = mkdtempSync("/mnt/stages/");
    stage.home = `${folder}/home`;
    stage.project = `${folder}/shop`;
    /** @type {Record<string, string>} */
    stage.env = {
      HOME: stage.home,
      PATH: `/mnt/agents/${release}/node_modules/.bin:${process.env.PATH}`,
      SHELL: "/bin/bash",
      LANG: "C.UTF-8",
      TERM: "xterm-256color",
    };
    stage.write(".bash_profile", `export PATH=${stage.env.PATH}\n`);
    stage.write(".config/agent-interact/config.toml", 'port = 0\nlinger = "forever"\n');
    execFileSync("git", ["init", "--quiet", stage.project], { env: stage.env, stdio: "pipe" });
    stage.model = await Model.start();
    stage.driver.configure(stage);
    return stage;
  }

  async install() {
    this.product("install", "--agent", this.name, "--hooks");
    await this.driver.trust?.(this);
    this.person = await Person.pair(this);
  }

  /** @param {...string} words */
  product(...words) {
    return execFileSync("agent-interact", words, { env: this.env, cwd: this.project, encoding: "utf8", stdio: "pipe" });
  }

  /** What `doctor` says of the agent. */
  diagnosis() {
    const { stdout } = spawnSync("agent-interact", ["doctor", "--json"], { env: this.env, cwd: this.project, encoding: "utf8" });
    return JSON.parse(stdout).find(({ name }) => name.toLowerCase().startsWith(this.name));
  }

  /**
   * @param {string} path From the home.
   * @param {string | object} content
   */
  write(path, content) {
    const file = resolve(this.home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  }

  /**
   * @param {string} path From the home folder, of a JSON file.
   * @param {(settings: any) => void} change
   */
  edit(path, change) {
    const settings = JSON.parse(readFileSync(resolve(this.home, path), "utf8"));
    change(settings);
    this.write(path, settings);
  }

  /** @param {string} path From the project. */
  has(path) {
    return existsSync(resolve(this.project, path));
  }

  /** Starts an X server, and gives its name. */
  async display() {
    const server = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
    const [number] = await once(server.stdout, "data");
    return `:${String(number).trim()}`;
  }

  /** @param {string[]} command */
  open(command) {
    this.terminal = new Terminal(command, { cwd: this.project, env: this.env });
    return this.terminal;
  }

  /**
   * Starts the agent, whose model will make these calls.
   * @param {Call[]} calls
   * @param {Mode} [mode]
   */
  async start(calls, mode = {}) {
    this.model.play(calls);
    this.driver.beforeStart?.(this, mode);
    const command = [...this.driver.command(mode, TASK), ...(mode.options ?? [])];
    // Through pipes, as a script runs it.
    this.open(mode.print ? ["bash", "-c", '"$@" </dev/null 2>&1 | cat', "print", ...command] : command);
    await until("the agent's first request", () => this.model.turns.length > 0 || this.terminal.ended, 60_000);
  }

  get asksItself() {
    return this.driver.ownPrompt.test(this.terminal.screen);
  }
}
