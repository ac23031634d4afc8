/** @type {import("./stage.mjs").Driver} */
export default {
  configure(stage) {
    Object.assign(stage.env, { GEMINI_API_KEY: "a-key-for-the-mock-model", GOOGLE_GEMINI_BASE_URL: stage.model.url });
    stage.write(".gemini/settings.json", {
      security: { auth: { selectedType: "gemini-api-key" } },
      model: { name: "gemini-2.5-pro" },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      tools: { useRipgrep: false },
    });
    stage.write(".gemini/trustedFolders.json", { [stage.project]: "TRUST_FOLDER" });
  },
  command: ({ print, permissive }, task) => [
    "gemini",
    ...(permissive ? ["--approval-mode", "yolo"] : []),
    ...[print ? "-p" : "-i", task],
  ],
  restrict(stage, program) {
    const rule = ['toolName = "run_shell_command"', `commandPrefix = "${program}"`, 'decision = "deny"', "priority = 100"];
    stage.write(".gemini/policies/own.toml", `[[rule]]\n${rule.join("\n")}\n`);
    return [];
  },
  ownPrompt: /Allow once/,
  async quit(terminal) {
    terminal.press("C-c");
    await terminal.shows(/Ctrl\+C again/);
    terminal.press("C-c");
  },
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
  mcp: (tool, input) => ({ name: `mcp_agent-interact_${tool}`, input }),
  readSkill: (stage, reference) => [
    { name: "activate_skill", input: { name: "agent-interact" } },
    { name: "read_file", input: { file_path: `${stage.home}/.agents/skills/agent-interact/${reference}` } },
  ],
  cannot: {
    plan: "only Claude Code's plan is made a review",
    "file-option": "no option denies it a file",
    "own-answer": "it shows no prompt of its own while a hook waits",
    "workdir-deny": "a call may name no folder outside the project",
    sandbox: "its sandbox is off by default, and this driver does not set one up",
  },
};
