// The page's end of the console: what it sends, and its handler.
/* global toShell */
/* exported makeConsole */

/** @param {Start} start */
function makeConsole({ callbackId, handled, messageBytes, unacknowledged }) {
  const REPORTS = 20;
  /** @type {Map<number, (error: string | null) => void>} */
  const unanswered = new Map();
  /** @type {{seq: number, payload: unknown}[]} */
  const waiting = [];
  /** @type {Set<string>} */
  const reported = new Set();
  /** @type {((message: unknown) => unknown) | null} */
  let handler = null;
  let [sent, lastSeq] = [0, handled];

  /** Puts a fault in the console, once. @param {object} fault @param {boolean} wakes */
  function report(fault, wakes = false) {
    const json = JSON.stringify(fault);
    if (reported.size > REPORTS || reported.has(json)) return;
    reported.add(json);
    const last = JSON.stringify({ type: "script-error", message: `Only the first ${REPORTS} faults are reported.` });
    toShell({ kind: "say", id: 0, wakes, json: reported.size > REPORTS ? last : json });
  }

  function deliver() {
    for (let line; handler && (line = waiting.shift());) {
      // Before the handler, so that no reply is on record without the message that it answers being so too.
      toShell({ kind: "handled", seq: line.seq });
      try {
        handler(line.payload);
      } catch (error) {
        reportError(error);
      }
    }
  }

  /** @type {Nimble["sendMessage"]} */
  function sendMessage(wakes, payload) {
    return new Promise((resolve, reject) => {
      const json = JSON.stringify(payload) ?? "null";
      const refuse = (/** @type {string} */ reason) =>
        reject(Object.assign(new Error(reason), { name: "NimbleError" }));
      const large = json.length > messageBytes / 3 && new Blob([json]).size > messageBytes;
      if (large || unanswered.size >= unacknowledged) {
        const reason = large
          ? `The message is too large: a message takes at most ${messageBytes >> 10} KiB`
          : `Too many messages at once: at most ${unacknowledged} may be on their way, so await sendMessage`;
        report({ type: "message-refused", reason });
        return refuse(reason);
      }
      unanswered.set(++sent, (error) => (error ? refuse(error) : resolve({ status: "ok", callback_id: callbackId })));
      toShell({ kind: "say", id: sent, wakes: !!wakes, json });
    });
  }

  /** @type {Nimble["setMessageHandler"]} */
  function setMessageHandler(next) {
    handler = typeof next === "function" ? next : null;
    // After the script that sets it has run to its end.
    queueMicrotask(deliver);
  }

  /** @param {ToRuntime} message */
  function hear(message) {
    if (message.kind === "said") {
      unanswered.get(message.id)?.(message.error);
      unanswered.delete(message.id);
    } else if (message.kind === "line" && message.seq > lastSeq) {
      lastSeq = message.seq;
      waiting.push(message);
      deliver();
    }
  }
  return { sendMessage, setMessageHandler, hear, report };
}
