const shell = (command) => ({ name: "bash", input: { command, description: "A step" } });

/** @type {import("./stage.mjs").Driver} */
export default {
  configure(stage) {
    Object.assign(stage.env, {
      COPILOT_PROVIDER_BASE_URL: `${stage.model.url}/v1`,
      COPILOT_PROVIDER_API_KEY: "a-key-for-the-mock-model",
      COPILOT_MODEL: "mock",
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
    });
    stage.write(".copilot/config.json", { trustedFolders: [stage.project], banner: "never" });
  },
  command: ({ print, permissive }, task) => ["copilot", ...(permissive ? ["--allow-all-tools"] : []), print ? "-p" : "-i", task],
  restrict: (stage, program) => [`--deny-tool=shell(${program})`],
  ownPrompt: /Do you want to/,
  quit: (terminal) => terminal.hangUp(),
  shell,
  write: (path, file_text) => ({ name: "create", input: { path, file_text } }),
  mcp: (tool, input) => ({ name: `agent-interact-${tool}`, input }),
  readSkill: (stage, reference) => [
    { name: "skill", input: { skill: "agent-interact" } },
    { name: "view", input: { path: `${stage.home}/.agents/skills/agent-interact/${reference}` } },
  ],
  cannot: {
    plan: "only Claude Code's plan is made a review",
    "file-option": "no option denies it a file",
    escape: "it gives no sign of Escape until the hook has ended",
    "own-answer": "it shows no prompt of its own while a hook waits",
    "workdir-deny": "a call names no folder",
    sandbox: "its sandbox is off by default, and this driver does not set one up",
  },
};
