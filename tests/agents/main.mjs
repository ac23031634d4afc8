// Plays the scenarios, one at a time, and prints the table. Usage: node main.mjs --only [SCENARIO] NAME-VERSION...

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { parseArgs } from "node:util";

import { scenarios } from "./scenarios.mjs";

const STAGES = "/mnt/stages";
const LIMIT_MS = 180_000;

const { values, positionals: releases } = parseArgs({ options: { only: { type: "string" } }, allowPositionals: true });
if (values.only && !Object.hasOwn(scenarios, values.only)) {
  console.error(`The scenarios are: ${Object.keys(scenarios).join(", ")}`);
  process.exit(2);
}

function row(agent, version, scenario, result) {
  console.log(`${agent.padEnd(10)}${version.padEnd(10)}${scenario.padEnd(18)}${result}`);
}

/** In a process namespace of its own, whose end takes every daemon with it. */
function play(release, scenario) {
  const namespace = ["--pid", "--fork", "--kill-child", "--mount-proc"];
  // Node would not reap orphans, as the first process must.
  const first = ["bash", "-c", 'mount -t tmpfs empty /tmp && "$@"; exit $?', "first"];
  const { status, stdout, stderr, error } = spawnSync(
    "unshare",
    [...namespace, ...first, "node", `${import.meta.dirname}/play.mjs`, release, scenario],
    { encoding: "utf8", timeout: LIMIT_MS, killSignal: "SIGKILL" },
  );
  for (const folder of readdirSync(STAGES)) rmSync(`${STAGES}/${folder}`, { recursive: true });
  if (values.only) process.stderr.write(stderr ?? "");
  const remark = (error?.message ?? stdout).split("\n")[0].slice(0, 160);
  if (status === 0) return remark ? `ok: ${remark}` : "ok";
  process.exitCode = 1;
  return `FAILED: ${remark}`;
}

row("Agent", "Version", "Scenario", "Result");
for (const release of releases) {
  const [agent, version] = release.split("-");
  if (!existsSync(`${import.meta.dirname}/${agent}.mjs`)) {
    row(agent, version, "", "FAILED: it has no driver");
    process.exitCode = 1;
    continue;
  }
  const { cannot } = (await import(`./${agent}.mjs`)).default;
  for (const scenario of values.only ? [values.only] : Object.keys(scenarios)) {
    const reason = cannot[scenario] ?? cannot[scenario.split("-")[0]];
    row(agent, version, scenario, reason ? `not possible: ${reason}` : play(release, scenario));
  }
}
if (process.exitCode && !values.only) console.error("\nWith --only SCENARIO, a failure also shows the agent's terminal.");
