import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { until } from "./waiting.mjs";

/** The default model calls every tool from a script. */
const script = (tool, input) => ({
  namespace: "functions",
  name: "exec",
  input: `// @exec: {"yield_time_ms": 120000}\ntext(await tools.${tool}(${JSON.stringify(input)}))`,
});
const shell = (cmd, more) => script("exec_command", { cmd, ...more });
const escalated = (cmd, more) => shell(cmd, { sandbox_permissions: "require_escalated", justification: "May I?", ...more });

/** @type {import("./stage.mjs").Driver} */
export default {
  configure(stage) {
    stage.env.MOCK_KEY = "a-key-for-the-mock-model";
    stage.write(
      ".codex/config.toml",
      `model_provider = "mock"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.mock]
name = "Mock"
base_url = "${stage.model.url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[projects."${stage.project}"]
trust_level = "trusted"
`,
    );
  },
  async trust(stage) {
    assert.equal(stage.diagnosis().state, "fail", "doctor does not see that the hooks are not trusted");
    const terminal = stage.open(["codex"]);
    await terminal.shows(/Hooks need review/);
    // It drops keys for a moment after it shows the question, and gives no sign of when that ends.
    await until("Codex to take a key", () => /› 2\. Trust all/.test(terminal.screen) || terminal.press("2"));
    terminal.press("Enter");
    const config = `${stage.home}/.codex/config.toml`;
    await until("Codex to trust the hooks", () => readFileSync(config, "utf8").includes("trusted_hash"));
  },
  // Its default mode already runs whatever stays in the sandbox.
  command: ({ print }, task) => (print ? ["codex", "exec", task] : ["codex", task]),
  restrict(stage, program) {
    stage.write(".codex/rules/own.rules", `prefix_rule(pattern = ["${program}"], decision = "forbidden")\n`);
    return [];
  },
  ownPrompt: /Would you like to|Allow the .* MCP server/,
  async quit(terminal) {
    terminal.press("C-c");
    await terminal.shows(/3\. /);
    terminal.press("3");
  },
  shell,
  askingShell: escalated,
  unsandboxedShell: escalated,
  shellIn: (command, workdir) => escalated(command, { workdir }),
  // Only outside the project does it ask.
  writesOutside: true,
  write: (path, content) => script("apply_patch", `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch`),
  mcp: (tool, input) => script(`mcp__agent_interact__${tool}`, input),
  readSkill: (stage, reference) =>
    ["SKILL.md", reference].map((file) => shell(`cat ${stage.home}/.agents/skills/agent-interact/${file}`)),
  cannot: {
    plan: "only Claude Code's plan is made a review",
    "own-answer": "it shows no prompt of its own while a hook waits",
    file: "it may read any file by itself",
    edits: "its permission hook takes no changed input",
  },
};
