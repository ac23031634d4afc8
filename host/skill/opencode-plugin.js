// Puts OpenCode's tool calls to `agent-interact hook opencode`: each one for the rules, and again if OpenCode asks.

import { spawn } from 'node:child_process';

const PROGRAM = '{{program}}';
/** Our own commands that only show something. */
const OWN_COMMANDS = ['{{patterns}}'];

/**
 * @typedef {{decision?: 'allow' | 'deny', input?: object, message?: string}} Outcome
 * @typedef {{tool: string, args: object, outcome: Outcome}} Call
 * @typedef {{tool: string, sessionID: string, callID: string}} CallName
 * @typedef {{id: string, sessionID: string, permission: string, tool?: {callID: string}}} Question
 */

/**
 * @param {object} event
 * @param {AbortSignal} [signal] Ends the hook, and so its prompt.
 * @returns {Promise<Outcome>} No decision if the hook cannot be run, as with any agent's.
 */
function runHook(event, signal) {
  return new Promise((resolve) => {
    const hook = spawn(PROGRAM, ['hook', 'opencode'], { stdio: ['pipe', 'pipe', 'ignore'], signal });
    let output = '';
    hook.stdout.setEncoding('utf8').on('data', (text) => (output += text));
    hook.on('error', () => resolve({}));
    hook.on('close', (status) => resolve(status === 0 && output ? JSON.parse(output) : {}));
    hook.stdin.on('error', () => {}).end(JSON.stringify(event));
  });
}

/** @param {{client: any, directory: string}} context */
export async function AgentInteract({ client, directory }) {
  /** @type {Map<string, Call>} The calls that are under way, by session and id. */
  const calls = new Map();
  /** @type {Map<string, AbortController>} OpenCode's questions that a hook of ours waits on, by id. */
  const questions = new Map();
  /** @type {Set<string>} Their turns are part of another's. */
  const subagents = new Set();
  /** @type {string[]} */
  let servers = [];

  /** @type {(name: string, session: string, call?: Omit<Call, 'outcome'>) => object} */
  const eventOf = (name, session, call) => ({
    hook_event_name: name,
    session_id: session,
    cwd: directory,
    tool_name: call?.tool,
    tool_input: call?.args,
    mcp_servers: servers,
  });

  /**
   * One call may raise several questions, as for its folder and then its command. One answer serves them all.
   * @param {Question} question
   */
  async function answer({ id, sessionID, permission, tool }) {
    const call = calls.get(`${sessionID} ${tool?.callID}`);
    // That the model is going round in circles is not for a rule to answer.
    if (!call || permission === 'doom_loop') return;
    if (call.outcome.decision !== 'allow') {
      const waiting = new AbortController();
      questions.set(id, waiting);
      call.outcome = await runHook(eventOf('PermissionRequest', sessionID, call), waiting.signal);
      questions.delete(id);
    }
    const { decision, message } = call.outcome;
    if (!decision) return;
    // The client's own method for this takes no message.
    const body = decision === 'allow' ? { reply: 'once' } : { reply: 'reject', message };
    await client._client.post({ url: `/permission/${id}/reply`, body });
  }

  return {
    /** @param {{mcp?: object, permission?: {bash?: string | Record<string, string>}}} config */
    async config({ mcp, permission }) {
      servers = Object.keys(mcp ?? {}).map((name) => name.replace(/[^\w-]/g, '_'));
      // `opencode run` refuses whatever would ask, before a plugin can reply. The last pattern that fits counts.
      const bash = typeof permission?.bash === 'string' ? { '*': permission.bash } : permission?.bash;
      if (permission && bash?.['*'] === 'ask') {
        permission.bash = { '*': 'ask', ...Object.fromEntries(OWN_COMMANDS.map((pattern) => [pattern, 'allow'])), ...bash };
      }
    },

    /** @param {{sessionID: string}} message */
    async 'chat.message'({ sessionID }) {
      if (!subagents.has(sessionID)) await runHook(eventOf('UserPromptSubmit', sessionID));
    },

    /** @type {(name: CallName, output: {args: object}) => Promise<void>} */
    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      const outcome = await runHook(eventOf('PreToolUse', sessionID, { tool, args }));
      if (outcome.decision === 'deny') throw new Error(outcome.message);
      Object.assign(args, outcome.input);
      calls.set(`${sessionID} ${callID}`, { tool, args, outcome });
    },

    /** @type {(name: CallName, result: {output?: string, content?: object[]}) => Promise<void>} */
    async 'tool.execute.after'({ sessionID, callID }, result) {
      const note = calls.get(`${sessionID} ${callID}`)?.outcome.message;
      calls.delete(`${sessionID} ${callID}`);
      if (note && result.content) result.content.push({ type: 'text', text: note });
      else if (note) result.output = `${result.output ?? ''}\n\n${note}`;
    },

    /** @param {{event: {type: string, properties: any}}} notice */
    async event({ event: { type, properties } }) {
      if (type === 'session.created' && properties.info.parentID) subagents.add(properties.info.id);
      if (type === 'permission.asked') await answer(properties);
      if (type === 'permission.replied') questions.get(properties.requestID)?.abort();
      if (type === 'session.idle') {
        for (const key of calls.keys()) if (key.startsWith(`${properties.sessionID} `)) calls.delete(key);
        await runHook(eventOf('Stop', properties.sessionID));
      }
    },
  };
}
