(() => {
  /** @typedef {"absent" | "present" | "correct"} State */
  const LENGTH = 5;
  const ATTEMPTS = 6;
  /** @type {State[]} Best first, as a key shows the best that its letter has scored. */
  const STATES = ["correct", "present", "absent"];
  const lang = navigator.language.startsWith("zh") ? "zh" : "en";
  const text = {
    en: {
      waiting: "Waiting for a word…", playing: "Guess {} of 6", solved: "Solved in {}!", answer: "The word was {}",
      short: "Five letters, please", unsent: "Could not send", hint: "Hint: {}", restart: "New word", row: "Guess {}",
      help: "Green: right spot. Yellow: elsewhere in the word.", idle: "The agent is choosing five letters for you.",
      correct: "right spot", present: "wrong spot", absent: "not in the word", empty: "empty",
      keys: "Keyboard", Enter: "Enter", Backspace: "Delete",
    },
    zh: {
      waiting: "等待出题…", playing: "第 {} 次，共 6 次", solved: "第 {} 次猜中了！", answer: "答案是 {}",
      short: "请输入五个字母", unsent: "发送失败", hint: "提示：{}", restart: "换一题", row: "第 {} 次猜测",
      help: "绿色：位置正确。黄色：词中有，但在别处。", idle: "对方正在挑选一个五个字母的单词。",
      correct: "位置正确", present: "位置不对", absent: "词中没有", empty: "空格",
      keys: "键盘", Enter: "确定", Backspace: "删除",
    },
  }[lang];
  const [root, status, restart, hintLine, tiles, keyboard] =
    [".game", "#status", "#restart", "#hint", "#tiles", "#keys"]
      .map((selector) => /** @type {HTMLElement} */ (document.querySelector(selector)));

  /** @type {{guess: string, result: State[]}[]} */
  let board = [];
  let answer = "";
  let hint = "";
  let draft = "";
  let revealed = false;

  /** @type {(template: string, value: string | number) => string} */
  const fill = (template, value) => template.replace("{}", () => String(value));
  /** @type {(word: unknown) => boolean} */
  const isWord = (word) => typeof word === "string" && /^[A-Za-z]{5}$/.test(word);
  /** @type {() => boolean} */
  const solved = () => board.at(-1)?.guess === answer;
  /** @type {(letter: string, state?: State) => string} */
  const describe = (letter, state) => (state ? `${letter}, ${text[state]}` : letter || text.empty);
  /** @type {(key: string) => string} */
  const keyName = (key) => (key === "Enter" || key === "Backspace" ? text[key] : key);

  /** @returns {"waiting" | "playing" | "over"} */
  function phase() {
    if (!answer) return "waiting";
    return revealed || solved() || board.length === ATTEMPTS ? "over" : "playing";
  }

  /** @param {{word: string, hint?: unknown}} puzzle An empty word means waiting for one. */
  function begin(puzzle) {
    answer = puzzle.word.toUpperCase();
    hint = typeof puzzle.hint === "string" ? puzzle.hint.trim() : "";
    board = [];
    draft = "";
    revealed = false;
  }

  /** @param {string} guess @returns {State[]} */
  function score(guess) {
    const spare = [...answer].filter((letter, i) => letter !== guess[i]);
    return [...guess].map((letter, i) => {
      if (letter === answer[i]) return "correct";
      if (!spare.includes(letter)) return "absent";
      spare.splice(spare.indexOf(letter), 1);
      return "present";
    });
  }

  /** @param {boolean} wake @param {object} fields */
  function send(wake, fields) {
    nimble.sendMessage(wake, structuredClone({ game: "wordle", ...fields }))
      .catch(() => { status.textContent = text.unsent; });
  }

  /** @param {string} key A capital letter, `Enter` or `Backspace`. */
  function press(key) {
    if (phase() !== "playing") return;
    // A button left in focus would take the next Enter or Space.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    if (key === "Enter") return submit();
    draft = key === "Backspace" ? draft.slice(0, -1) : (draft + key).slice(0, LENGTH);
    render();
  }

  /** @returns {void} */
  function submit() {
    if (draft.length < LENGTH) {
      status.textContent = text.short;
      tiles.children[board.length].classList.add("shake");
      return;
    }
    const entry = { guess: draft, result: score(draft) };
    board.push(entry);
    draft = "";
    render();
    send(true, {
      type: "guess", ...entry, solved: solved(), finished: phase() === "over",
      attempts_used: board.length, attempts_left: ATTEMPTS - board.length, board,
    });
  }

  /** @param {any} message */
  function onMessage(message) {
    if (message?.type === "set-word") {
      const { word = "" } = message;
      const got = typeof word === "string" ? word : JSON.stringify(word);
      if (!isWord(word)) return send(true, { type: "error", reason: "word must be exactly 5 letters A-Z", got });
      begin(message);
      render();
    } else if (message?.type === "reveal") {
      if (!answer) return send(true, { type: "error", reason: "no word is set", got: "" });
      revealed = true;
      draft = "";
      render();
      send(false, { type: "revealed", answer, attempts_used: board.length, board });
    }
  }

  /** @param {ReturnType<Nimble["history"]>} history */
  function restore(history) {
    for (const { from, payload } of history) {
      const kind = `${from} ${payload?.type}`;
      if (kind === "agent set-word" && isWord(payload.word)) begin(payload);
      if (kind === "agent reveal") revealed = true;
      if (kind === "page restart_request") begin({ word: "" });
      // The count leaves out a late guess at the old word that crossed a new set-word on its way.
      if (kind === "page guess" && answer && payload.attempts_used === board.length + 1) {
        board.push({ guess: payload.guess, result: score(payload.guess) });
      }
    }
  }

  /** Leaves equal text alone, so that a live region does not repeat itself. @param {Node} node @param {string} words */
  function write(node, words) {
    if (node.textContent !== words) node.textContent = words;
  }

  /** @param {HTMLElement} element @param {string} name @param {State} [state] */
  function paint(element, name, state) {
    if (state) element.dataset.state = state;
    else delete element.dataset.state;
    element.setAttribute("aria-label", describe(name, state));
  }

  /** @returns {void} */
  function render() {
    const now = root.dataset.phase = phase();
    [...tiles.children].forEach((row, r) => {
      const current = row.classList.toggle("current", now === "playing" && r === board.length);
      [.../** @type {HTMLCollectionOf<HTMLElement>} */ (row.children)].forEach((tile, c) => {
        const letter = (current ? draft : board[r]?.guess)?.[c] ?? "";
        write(tile, letter);
        paint(tile, letter, board[r]?.result[c]);
      });
    });
    for (const button of /** @type {NodeListOf<HTMLElement>} */ (keyboard.querySelectorAll(".key"))) {
      const key = /** @type {string} */ (button.dataset.key);
      const seen = board.flatMap(({ guess, result }) => result.filter((_, i) => guess[i] === key));
      paint(button, keyName(key), STATES.find((state) => seen.includes(state)));
      button.setAttribute("aria-disabled", String(now !== "playing"));
    }
    write(hintLine, hint ? fill(text.hint, hint) : answer ? text.help : text.idle);
    let headline = now === "waiting" ? text.waiting : fill(text.playing, board.length + 1);
    if (now === "over") headline = solved() ? fill(text.solved, board.length) : fill(text.answer, answer);
    const latest = board.at(-1);
    const spoken = latest ? ` (${latest.result.map((state, i) => describe(latest.guess[i], state)).join("; ")})` : "";
    if (status.textContent === headline + spoken) return;
    status.textContent = headline;
    add(status, "span", { className: "spoken", textContent: spoken });
  }

  /** @param {Element} parent @param {string} tag @param {object} [properties] @returns {HTMLElement} */
  function add(parent, tag, properties) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
  }

  for (let r = 0; r < ATTEMPTS; r++) {
    const row = add(tiles, "div", { className: "row", role: "group", ariaLabel: fill(text.row, r + 1) });
    row.addEventListener("animationend", () => row.classList.remove("shake"));
    for (let c = 0; c < LENGTH; c++) {
      add(row, "div", { className: "tile", role: "img" }).style.setProperty("--col", String(c));
    }
  }
  for (const keys of [[..."QWERTYUIOP"], [..."ASDFGHJKL"], ["Enter", ..."ZXCVBNM", "Backspace"]]) {
    const row = add(keyboard, "div");
    for (const key of keys) {
      const textContent = key === "Backspace" ? "⌫" : keyName(key);
      const button = add(row, "button", { className: "key", type: "button", tabIndex: -1, textContent });
      button.dataset.key = key;
      button.addEventListener("click", () => press(key));
    }
  }
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = /^[A-Za-z]$/.test(event.key) ? event.key.toUpperCase() : event.key;
    if (!/^([A-Z]|Enter|Backspace)$/.test(key) || (key === "Enter" && event.target === restart)) return;
    event.preventDefault();
    if (key !== "Enter" || !event.repeat) press(key);
  });
  restart.addEventListener("click", () => {
    restart.blur();
    begin({ word: "" });
    render();
    send(true, { type: "restart_request" });
  });

  root.lang = lang;
  restart.textContent = text.restart;
  keyboard.setAttribute("aria-label", text.keys);
  restore(nimble.history());
  render();
  nimble.setMessageHandler(onMessage);
})();
