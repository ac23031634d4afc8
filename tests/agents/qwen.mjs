const shell = (command) => ({ name: "run_shell_command", input: { command, is_background: false } });

/** @type {import("./stage.mjs").Driver} */
export default {
  configure(stage) {
    Object.assign(stage.env, {
      OPENAI_BASE_URL: `${stage.model.url}/v1`,
      OPENAI_API_KEY: "a-key-for-the-mock-model",
      OPENAI_MODEL: "mock",
    });
    stage.write(".qwen/settings.json", {
      security: { auth: { selectedType: "openai" } },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      memory: { enableManagedAutoMemory: false },
      ui: { enableFollowupSuggestions: false },
    });
  },
  restrict(stage, program) {
    stage.edit(".qwen/settings.json", (settings) => (settings.permissions.ask = [`Bash(${program} *)`]));
    return [];
  },
  denyReading: (file) => ["--exclude-tools", `Read(./${file})`],
  // The default mode, auto, has a model judge each call.
  command: ({ print, permissive }, task) => [
    ...["qwen", "--approval-mode", permissive ? "yolo" : "default"],
    ...[print ? "-p" : "-i", task],
  ],
  ownPrompt: /allow once/i,
  quit: (terminal) => terminal.hangUp(),
  shell,
  write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
  mcp: (tool, input) => ({ name: `mcp__agent-interact__${tool}`, input }),
  readSkill: (stage, reference) => [
    { name: "skill", input: { skill: "agent-interact" } },
    { name: "read_file", input: { file_path: `${stage.home}/.agents/skills/agent-interact/${reference}` } },
  ],
  cannot: {
    plan: "only Claude Code's plan is made a review",
    "skill-print": "it has no shell under -p, so only the MCP tools serve there",
    "own-answer": "it shows no prompt of its own while a hook waits",
    "workdir-deny": "a call may name no folder outside the project",
    sandbox: "its sandbox is off by default, and this driver does not set one up",
  },
};
