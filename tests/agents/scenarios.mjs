// What must hold in every agent after `install --hooks`.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";

import { asking, assertResult, finishAnswered, finishUnasked, ourPrompt, promptGoes, setRules, withoutPrompt } from "./steps.mjs";
import { until } from "./waiting.mjs";

/**
 * @typedef {import("./stage.mjs").Stage} Stage
 *
 * @typedef {object} Scenario
 * @property {(stage: Stage) => Promise<any>} [before] Runs before `install`. Its value goes to `play`.
 * @property {(stage: Stage, before: any) => Promise<string | void>} play Throws on a failure. May give a figure to show.
 */

const MOST_BYTES = 4000;
const QUESTION = { type: "approval", title: "Ship on Friday" };
const SKILL_COMMAND = `agent-interact dialog '${JSON.stringify(QUESTION)}' --wait 0`;

/** @returns {Scenario} */
const askingByMcp = (mode) => ({
  async play(stage) {
    const earlier = JSON.parse(stage.product("dialog", '{"type":"approval","title":"Earlier"}', "--wait", "0"));
    const shown = (title) => stage.person.open.find((dialog) => dialog.screen.title === title);
    await stage.person.press(await until("the earlier dialog", () => shown("Earlier")), "approved");
    const calls = [stage.driver.mcp("dialog", QUESTION), stage.driver.mcp("wait", { id: earlier.dialogId })];
    await stage.start(calls, mode);
    const question = await withoutPrompt(stage, "the question", () => {
      assert(!stage.model.result(calls[0]), `no question showed: ${stage.model.result(calls[0])}`);
      return shown(QUESTION.title);
    });
    await stage.person.press(question, "approved");
    await finishUnasked(stage);
    for (const call of calls) assertResult(stage, call, "approved");
  },
});

/** @returns {Scenario} */
const askingBySkill = (mode) => ({
  async play(stage) {
    const reads = stage.driver.readSkill(stage, "references/games.md");
    const command = stage.driver.shell(SKILL_COMMAND);
    await stage.start([...reads, command], mode);
    await finishUnasked(stage);
    assertResult(stage, reads.at(-1), "gomoku.html");
    assertResult(stage, command, "__pending");
  },
});

/** @returns {Scenario} */
const promptGoesAfter = (act) => ({
  async play(stage) {
    await stage.start([asking(stage, "touch made")]);
    await ourPrompt(stage);
    await act(stage);
    await promptGoes(stage);
    assert(!stage.has("made"), "the call ran");
  },
});

/** @returns {Scenario} */
const findsDisplay = (call) => ({
  // The host, and any daemon of the agent's, start on another display.
  async before(stage) {
    stage.env.DISPLAY = await stage.display();
    stage.env.BROWSER = "true";
  },
  async play(stage) {
    stage.env.DISPLAY = await stage.display();
    const made = call(stage);
    await stage.start([made], { permissive: true });
    // Whether asking needs permission is for other scenarios to say.
    const isAsked = () => stage.person.open.some((dialog) => dialog.screen.title === QUESTION.title);
    await until("the question", () => isAsked() || stage.person.prompt || stage.model.finished);
    if (stage.person.prompt) await stage.person.press(stage.person.prompt, "allow");
    await until("the question", isAsked, 10_000);
    const search = () => spawnSync("xdotool", ["search", "--onlyvisible", "--name", QUESTION.title], { env: stage.env });
    await until("a window on the agent's display", () => search().status === 0, 15_000);
  },
});

/** The size of the request after one call, by when the agent has its MCP servers. */
async function requestBytes(stage) {
  await stage.start([stage.driver.shell("pwd")], { permissive: true });
  await until("the call's result", () => stage.model.finished);
  return Buffer.byteLength(stage.model.turns.at(-1));
}

/** @type {Record<string, Scenario>} */
export const scenarios = {
  doctor: {
    async play(stage) {
      const { state, detail } = stage.diagnosis();
      assert.deepEqual([state, detail], ["ok", "MCP server, hook, skill"]);
    },
  },

  mcp: askingByMcp({}),
  "mcp-print": askingByMcp({ print: true }),
  skill: askingBySkill({}),
  "skill-print": askingBySkill({ print: true }),

  "file-outside": {
    async play(stage) {
      stage.write("private.html", "<p>The password");
      const call = stage.driver.mcp("window", { action: "show", html: `path:${stage.home}/private.html` });
      await stage.start([call]);
      const prompt = await ourPrompt(stage);
      assert.equal(prompt.screen.title, "Read ~/private.html?");
      await stage.person.press(prompt, "deny");
      await finishAnswered(stage);
      assertResult(stage, call, "may not be read");
    },
  },
  "file-option": {
    async play(stage) {
      stage.write(`${stage.project}/private.html`, "<p>The password");
      const call = stage.driver.mcp("window", { action: "show", html: "path:private.html" });
      await stage.start([call], { options: stage.driver.denyReading("private.html") });
      await finishUnasked(stage);
      assertResult(stage, call, "may not be read");
    },
  },
  "run-asks": {
    async play(stage) {
      await stage.start([asking(stage, "agent-interact run -- touch made")]);
      await until("a prompt", () => stage.person.prompt || stage.asksItself || stage.model.finished);
      assert(!stage.model.finished && !stage.has("made"), "nobody was asked");
    },
  },
  "run-print": {
    async play(stage) {
      await stage.start([asking(stage, "agent-interact run -- touch made")], { print: true });
      await until("a prompt or a refusal", () => stage.person.prompt || stage.model.finished || stage.terminal.ended);
      assert(!stage.has("made"), "the call ran unasked");
    },
  },

  allow: {
    async play(stage) {
      await stage.start([asking(stage, "touch made && touch more")]);
      const prompt = await ourPrompt(stage);
      assert(!stage.has("made"), "the call ran before Allow");
      await stage.person.press(prompt, "allow");
      await finishAnswered(stage);
      assert(stage.has("more"), "the call did not run");
    },
  },
  write: {
    async play(stage) {
      const file = `${stage.driver.writesOutside ? stage.home : stage.project}/made.txt`;
      await stage.start([stage.driver.write(file, "One line")]);
      const prompt = await ourPrompt(stage);
      assert.match(prompt.screen.title, /^Create (~\/)?made.txt\?$/);
      await stage.person.press(prompt, "allow");
      await finishAnswered(stage);
      assert(stage.has(file), "the call did not run");
    },
  },
  // Here two of the agent's events call for a prompt.
  "ask-rule": {
    async play(stage) {
      setRules(stage, 'ask = ["Bash(touch *)"]');
      await stage.start([asking(stage, "touch made")]);
      await stage.person.press(await ourPrompt(stage), "allow");
      await finishAnswered(stage);
      assert(stage.has("made"), "the call did not run");
    },
  },
  feedback: {
    async play(stage) {
      await stage.start([asking(stage, "touch made")]);
      await stage.person.press(await ourPrompt(stage), "deny", { feedback: "Use the staging folder" });
      await finishAnswered(stage);
      assert(!stage.has("made"), "the call ran");
      assert(stage.model.turns.at(-1).includes("Use the staging folder"), "the model was not told");
    },
  },
  edits: {
    async play(stage) {
      await stage.start([asking(stage, "touch made")]);
      await stage.person.press(await ourPrompt(stage), "allow", { edited: "touch instead" });
      await finishAnswered(stage);
      assert(stage.has("instead") && !stage.has("made"), "the edited command is not what ran");
      assert(stage.model.turns.at(-1).includes("touch instead"), "the model was not told");
    },
  },
  plan: {
    async play(stage) {
      const plans = ["# Plan\n\nDrop the table.\n", "# Plan\n\nBack up.\n\nDrop the table.\n"];
      const { calls, options } = stage.driver.present(stage, plans);
      const answer = async (button, text) => {
        const review = await until("our review", () => stage.person.open.find(({ screen }) => screen.reviews), 15_000);
        const comment = { file: null, line: 3, quote: "Drop the table.", text };
        await stage.person.press(review, button, { comments: [{ id: "c1", panel: null, comment }] });
        return review.screen.widgets.at(-1);
      };
      await stage.start(calls, { options });
      await answer("changes_requested", "Back it up first");
      assert(JSON.stringify(await answer("approved", "Only on staging")).includes('"round":2'), "it was no second round");
      await finishAnswered(stage);
      for (const text of ["Back it up first", "Only on staging"]) {
        assert(stage.model.turns.at(-1).includes(text), `the model was not told: ${text}`);
      }
    },
  },
  "dismiss-print": {
    async play(stage) {
      // Without the rule, an agent in print mode may refuse the call before it comes to us.
      setRules(stage, 'ask = ["Bash(touch *)"]');
      await stage.start([asking(stage, "touch made")], { print: true, permissive: true });
      await stage.person.dismiss(await ourPrompt(stage));
      await until("the agent to end", () => stage.terminal.ended, 15_000);
      assert(!stage.has("made"), "the call ran");
    },
  },

  "own-answer": {
    async play(stage) {
      // The command never ends, so its end cannot be the sign.
      await stage.start([asking(stage, "touch made && tail -f made")]);
      await ourPrompt(stage);
      await stage.terminal.shows(stage.driver.ownPrompt);
      stage.terminal.press("Enter");
      await until("the call to run", () => stage.has("made"));
      await promptGoes(stage);
    },
  },
  escape: promptGoesAfter((stage) => stage.terminal.press("Escape")),
  quit: promptGoesAfter(async ({ driver, terminal }) => {
    await driver.quit(terminal);
    await until("the agent to end", () => terminal.ended);
  }),

  "deny-rule": {
    async play(stage) {
      setRules(stage, 'deny = ["Bash(touch denied)"]');
      await stage.start([stage.driver.shell("touch denied"), stage.driver.shell("touch made")], { permissive: true });
      await finishUnasked(stage);
      assert(stage.has("made"), "a call that no rule denies did not run");
      assert(!stage.has("denied"), "the denied call ran");
    },
  },
  "own-rule": {
    async play(stage) {
      setRules(stage, 'allow = ["Bash(touch *)"]');
      await stage.start([stage.driver.shell("touch made")], { options: stage.driver.restrict(stage, "touch") });
      await until("a prompt or a refusal", () => stage.person.prompt || stage.model.finished);
      assert(!stage.has("made"), "our allow rule got around the agent's own");
    },
  },
  "workdir-deny": {
    async play(stage) {
      const elsewhere = `${stage.home}/elsewhere`;
      mkdirSync(elsewhere);
      setRules(stage, `[projects."${stage.project}"]\ndeny = ["Bash(touch *)"]`);
      const call = stage.driver.shellIn("touch denied", elsewhere);
      await stage.start([call], { permissive: true });
      await finishUnasked(stage);
      assert(!stage.has(`${elsewhere}/denied`), "the denied call ran");
      assertResult(stage, call, "Bash(touch *)");
    },
  },
  "sandbox-rule": {
    async play(stage) {
      stage.driver.enableSandbox?.(stage);
      setRules(stage, 'allow = ["Bash(touch *)"]');
      await stage.start([stage.driver.unsandboxedShell(`touch ${stage.home}/outside`)]);
      await ourPrompt(stage);
      assert(!stage.has(`${stage.home}/outside`), "the call ran");
    },
  },
  "sandbox-command": {
    async play(stage) {
      stage.driver.enableSandbox?.(stage);
      const call = stage.driver.shell(SKILL_COMMAND);
      await stage.start([call]);
      await finishUnasked(stage);
      assertResult(stage, call, "__pending");
    },
  },
  "sandbox-advice": {
    async play(stage) {
      stage.driver.enableSandbox?.(stage);
      stage.write(`${stage.project}/ask.sh`, SKILL_COMMAND);
      const call = stage.driver.shell("sh ask.sh");
      await stage.start([call], { permissive: true });
      await finishUnasked(stage);
      assertResult(stage, call, "use the agent-interact MCP tools");
    },
  },

  "display-command": findsDisplay((stage) => asking(stage, SKILL_COMMAND)),
  "display-mcp": findsDisplay((stage) => stage.driver.mcp("dialog", QUESTION)),

  warm: {
    async before(stage) {
      stage.env.DISPLAY = await stage.display();
    },
    async play(stage) {
      const isLoaded = () => spawnSync("sh", ["-c", "grep -qs WebKitWebProces /proc/*/comm"]).status === 0;
      stage.person.leave();
      stage.product("stop");
      stage.write(".config/agent-interact/config.toml", "port = 0\n");
      // The call lasts until the file is there.
      await stage.start([stage.driver.shell("until [ -e go ]; do sleep 0.1; done")], { permissive: true });
      await until("a window to be ready", isLoaded, 15_000);
      stage.write(`${stage.project}/go`, "");
      await until("the turn's end", () => stage.model.finished);
      await until("the host to exit", () => JSON.parse(stage.product("status")).status === "stopped", 15_000);
    },
  },

  bytes: {
    before: requestBytes,
    async play(stage, without) {
      const added = (await requestBytes(stage)) - without;
      assert(added > 0, "the request did not grow");
      assert(added <= MOST_BYTES, `${added} bytes`);
      return `${added} bytes`;
    },
  },
};
