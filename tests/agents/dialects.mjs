// How each model API carries a turn, a tool call and its result.

/**
 * @typedef {object} Call
 * @property {string} name
 * @property {object | string} input Text is a script for a tool that takes no JSON.
 * @property {string} [namespace]
 *
 * @typedef {{call: Call, id: string} | {text: string}} Reply
 *
 * @typedef {object} Dialect
 * @property {RegExp} path
 * @property {(body: any) => boolean} isTurn False for a request for a title or a summary.
 * @property {(body: any) => [string, unknown][]} results By call id.
 * @property {(reply: Reply, id: string) => any[]} events
 */

/** @type {Dialect} */
const messages = {
  path: /\/v1\/messages(\?|$)/,
  isTurn: (body) => body.tools?.length > 0,
  results: (body) =>
    body.messages
      .flatMap((message) => message.content)
      .filter((block) => block.type === "tool_result")
      .map((block) => [block.tool_use_id, block.content]),
  events(reply, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [block, delta, stop] =
      "call" in reply
        ? [
            { type: "tool_use", id: reply.id, name: reply.call.name, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(reply.call.input) },
            "tool_use",
          ]
        : [{ type: "text", text: "" }, { type: "text_delta", text: reply.text }, "end_turn"];
    return [
      { type: "message_start", message: { id, type: "message", role: "assistant", model: "mock", content: [], usage } },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: stop }, usage },
      { type: "message_stop" },
    ];
  },
};

/** @type {Dialect} */
const responses = {
  path: /\/v1\/responses$/,
  // A request for a title offers tools too.
  isTurn: (body) => !body.text?.format,
  results: (body) =>
    body.input.filter((item) => item.type?.endsWith("_call_output")).map((item) => [item.call_id, item.output]),
  events(reply, id) {
    let item;
    if ("call" in reply) {
      const { name, namespace, input } = reply.call;
      item =
        typeof input === "string"
          ? { type: "custom_tool_call", call_id: reply.id, namespace, name, input }
          : { type: "function_call", call_id: reply.id, namespace, name, arguments: JSON.stringify(input) };
    } else {
      item = { type: "message", role: "assistant", content: [{ type: "output_text", text: reply.text }] };
    }
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
    ];
  },
};

/** @type {Dialect} */
const gemini = {
  path: /:(streamG|g)enerateContent/,
  isTurn: (body) => body.tools?.length > 0,
  results: (body) =>
    body.contents
      .flatMap((content) => content.parts)
      .filter((part) => part.functionResponse)
      .map(({ functionResponse }) => [functionResponse.id, functionResponse.response]),
  events(reply) {
    const part =
      "call" in reply ? { functionCall: { id: reply.id, name: reply.call.name, args: reply.call.input } } : reply;
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

/** @type {Dialect} */
const chat = {
  path: /\/chat\/completions$/,
  isTurn: (body) => body.tools?.length > 0,
  results: (body) =>
    body.messages.filter((message) => message.role === "tool").map((message) => [message.tool_call_id, message.content]),
  events(reply, id) {
    const chunk = (choice) => ({ id, object: "chat.completion.chunk", model: "mock", choices: [{ index: 0, ...choice }] });
    let delta;
    if ("call" in reply) {
      const called = { name: reply.call.name, arguments: JSON.stringify(reply.call.input) };
      delta = { tool_calls: [{ index: 0, id: reply.id, type: "function", function: called }] };
    } else {
      delta = { content: reply.text };
    }
    return [
      chunk({ delta: { role: "assistant", ...delta }, finish_reason: null }),
      {
        ...chunk({ delta: {}, finish_reason: "call" in reply ? "tool_calls" : "stop" }),
        usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
      },
      "[DONE]",
    ];
  },
};

export const dialects = [messages, responses, gemini, chat];
