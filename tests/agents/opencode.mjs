const SETTINGS = ".config/opencode/opencode.json";
const shell = (command, more) => ({ name: "bash", input: { command, description: "A step", ...more } });

/** @type {import("./stage.mjs").Driver} */
export default {
  configure(stage) {
    // With any plugin, it first tries for over a minute to install that plugin's types.
    Object.assign(stage.env, { OPENCODE_DISABLE_AUTOUPDATE: "1", OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_offline: "true" });
    const options = { baseURL: `${stage.model.url}/v1`, apiKey: "a-key-for-the-mock-model" };
    stage.write(SETTINGS, {
      model: "mock/mock",
      provider: { mock: { npm: "@ai-sdk/openai-compatible", options, models: { mock: { tool_call: true } } } },
      // By default it asks about nothing in the project.
      permission: { bash: "ask", edit: "ask" },
    });
  },
  beforeStart(stage, { permissive }) {
    if (permissive) stage.edit(SETTINGS, (settings) => (settings.permission = {}));
  },
  command: ({ print }, task) => (print ? ["opencode", "run", task] : ["opencode", "--prompt", task]),
  restrict(stage, program) {
    stage.edit(SETTINGS, (settings) => (settings.permission.bash = { "*": "ask", [`${program} *`]: "deny" }));
    return [];
  },
  ownPrompt: /Permission required/,
  quit: (terminal) => terminal.hangUp(),
  shell,
  shellIn: (command, workdir) => shell(command, { workdir }),
  write: (filePath, content) => ({ name: "write", input: { filePath, content } }),
  mcp: (tool, input) => ({ name: `agent-interact_${tool}`, input }),
  readSkill: (stage, reference) => [
    { name: "skill", input: { name: "agent-interact" } },
    { name: "read", input: { filePath: `${stage.home}/.agents/skills/agent-interact/${reference}` } },
  ],
  cannot: {
    plan: "only Claude Code's plan is made a review",
    "file-option": "no option denies it a file",
    edits: "the reply to its question takes no changed input",
    sandbox: "it has no sandbox",
  },
};
