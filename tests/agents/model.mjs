// A model that makes a fixed list of tool calls, one a turn, and keeps what it is sent.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

import { dialects } from "./dialects.mjs";

/** @typedef {import("./dialects.mjs").Call} Call */

export class Model {
  /** @type {string[]} The body of each turn's request. */
  turns = [];
  /** Whether each call of the script has had its result. */
  finished = false;
  url = "";
  /** @type {{call: Call, id: string}[]} */
  #script = [];
  /** @type {Map<string, unknown>} */
  #results = new Map();
  #ids = 0;

  static async start() {
    const model = new Model();
    const server = createServer(async (request, response) => model.#serve(request.url, await text(request), response));
    await once(server.listen(0, "127.0.0.1"), "listening");
    model.url = `http://127.0.0.1:${server.address().port}`;
    return model;
  }

  /** @param {Call[]} calls */
  play(calls) {
    this.#script = calls.map((call) => ({ call, id: `call_${++this.#ids}` }));
    this.turns = [];
    this.finished = false;
  }

  /**
   * What the agent gave back for a call, as JSON, or undefined if nothing yet.
   * @param {Call} call
   */
  result(call) {
    return JSON.stringify(this.#results.get(this.#script.find((step) => step.call === call)?.id));
  }

  #serve(path, raw, response) {
    const dialect = dialects.find((candidate) => candidate.path.test(path));
    if (!dialect || !raw) return response.writeHead(404).end();
    const body = JSON.parse(raw);
    const reply = dialect.isTurn(body) ? this.#turn(raw, dialect.results(body)) : { text: "A title" };
    const events = dialect.events(reply, `reply_${++this.#ids}`);
    if (path.includes(":generateContent")) {
      return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(events[0]));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  }

  #turn(raw, results) {
    this.turns.push(raw);
    for (const [id, result] of results) {
      // Gemini CLI puts the tool's name before the id.
      this.#results.set(/call_\d+$/.exec(id)?.[0] ?? id, result);
    }
    const next = this.#script.find((step) => !this.#results.has(step.id));
    this.finished = !next;
    return next ?? { text: "That is all." };
  }
}
