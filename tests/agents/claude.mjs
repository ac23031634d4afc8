const KEY = "a-key-for-the-mock-model";

/** @type {import("./stage.mjs").Driver} */
export default {
  configure(stage) {
    Object.assign(stage.env, {
      ANTHROPIC_BASE_URL: stage.model.url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_AUTOUPDATER: "1",
    });
    stage.write(".claude.json", {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: { [stage.project]: { hasTrustDialogAccepted: true } },
    });
    stage.write(".claude/settings.json", { promptSuggestionEnabled: false });
  },
  enableSandbox(stage) {
    stage.edit(".claude/settings.json", (settings) => (settings.sandbox = { ...settings.sandbox, enabled: true }));
  },
  restrict(stage, program) {
    stage.edit(".claude/settings.json", (settings) => (settings.permissions.ask = [`Bash(${program} *)`]));
    return [];
  },
  denyReading: (file) => ["--disallowedTools", `Read(./${file})`],
  // The default mode, auto, needs a check that only Anthropic's server makes.
  command: ({ print, permissive }, task) => [
    "claude",
    ...(permissive ? ["--allowedTools", "Bash"] : []),
    ...["--permission-mode", "manual"],
    ...(print ? ["-p"] : []),
    task,
  ],
  ownPrompt: /Do you want to|Use skill/,
  quit: (terminal) => terminal.hangUp(),
  shell: (command) => ({ name: "Bash", input: { command } }),
  unsandboxedShell: (command) => ({ name: "Bash", input: { command, dangerouslyDisableSandbox: true } }),
  write: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
  mcp: (tool, input) => ({ name: `mcp__agent-interact__${tool}`, input }),
  present: (stage, plans) => ({
    calls: plans.flatMap((content) => {
      // Its first request tells the model the name of the plan's file.
      const input = {
        content,
        get file_path() {
          return stage.model.turns[0]?.match(/\/mnt\/[\w/.]+\/plans\/[\w-]+\.md/)?.[0];
        },
      };
      return [
        { name: "Write", input },
        { name: "ExitPlanMode", input: {} },
      ];
    }),
    options: ["--permission-mode", "plan"],
  }),
  readSkill: (stage, reference) => [
    { name: "Skill", input: { skill: "agent-interact" } },
    { name: "Read", input: { file_path: `${stage.home}/.claude/skills/agent-interact/${reference}` } },
  ],
  cannot: { "workdir-deny": "a call names no folder" },
};
