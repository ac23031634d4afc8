// The official MCP SDK as a client of `agent-interact mcp`, driven a JSON line at a time.
// In: {id, method, params}, or {abort: id}. Out: {id, result}, {id, error} or {id, progress}.
const { createInterface } = require('node:readline');
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');

async function main() {
  const [command, ...args] = process.argv.slice(2);
  const client = new Client({ name: 'claude-code', version: '1.0.0' });
  await client.connect(new StdioClientTransport({ command, args, env: process.env }));
  const say = (line) => console.log(JSON.stringify(line));
  const aborts = new Map();
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method, params, abort } = JSON.parse(line);
    if (abort !== undefined) {
      aborts.get(abort).abort();
      continue;
    }
    aborts.set(id, new AbortController());
    const options = { signal: aborts.get(id).signal, onprogress: (progress) => say({ id, progress }) };
    const call = method === 'callTool' ? client.callTool(params, undefined, options) : client[method](params, options);
    call.then(
      (result) => say({ id, result }),
      (error) => say({ id, error: error.message }),
    );
  }
  await client.close();
}

main();
