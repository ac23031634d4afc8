// Answers as a paired page does, over its socket.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { until } from "./waiting.mjs";

/** @typedef {{id: string, revision: number, draft: object, screen: any, status: any}} Dialog */

export class Person {
  /** @type {Dialog[]} Every dialog so far, in order. */
  seen = [];
  #closed = new Set();
  #pressed = new Map();
  #welcomed = false;
  #socket;

  /** @param {import("./stage.mjs").Stage} stage */
  static async pair(stage) {
    const { url, pairingFile } = JSON.parse(stage.product("open"));
    const [, code] = /#pair=([\w-]+)/.exec(readFileSync(pairingFile, "utf8"));
    const person = new Person();
    person.#socket = new WebSocket(`ws://${new URL(url).host}/api/page`);
    person.#socket.onopen = () => person.#send({ pair: { code } });
    person.#socket.onmessage = ({ data }) => person.#receive(JSON.parse(data));
    await until("the host's welcome", () => person.#welcomed);
    return person;
  }

  get open() {
    return this.seen.filter((dialog) => !this.#closed.has(dialog.id));
  }

  /** The open permission prompt, if there is one. */
  get prompt() {
    return this.open.find((dialog) => dialog.screen.emblem === "permission");
  }

  /**
   * @param {Dialog} dialog
   * @param {string} button
   * @param {object} [entered] Fields of the draft, such as `feedback` or `edited`.
   */
  async press(dialog, button, entered = {}) {
    const { id, revision, draft } = dialog;
    this.#send({ press: { id, revision, button, draft: { ...draft, ...entered }, secrets: {} } });
    assert.equal(await until("the reply to a press", () => this.#pressed.get(id)), "taken");
    this.#closed.add(id);
  }

  /** @param {Dialog} dialog */
  async dismiss({ id, draft }) {
    this.#send({ cancel: { id, draft } });
    await until("the dismissed dialog to close", () => this.#closed.has(id));
  }

  leave() {
    this.#socket.close();
  }

  #send(message) {
    this.#socket.send(JSON.stringify(message));
  }

  #receive({ welcome, show, status, pressed, closed }) {
    if (welcome) this.#welcomed = true;
    if (pressed) this.#pressed.set(pressed.id, pressed.result);
    if (closed) this.#closed.add(closed.id);
    const change = show ?? status;
    const known = change && this.seen.find((dialog) => dialog.id === change.id);
    if (known) Object.assign(known, change);
    else if (show) this.seen.push(show);
  }
}
