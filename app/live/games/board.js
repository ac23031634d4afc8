// What the board games share. The host joins this file and the game's own into one script, in that order, after the
// markup (host/src/server/service/live_document.rs). The function is on `window` because the linter and the type check give each
// file a scope of its own.

/** @param {BoardRules} rules */
window.playBoardGame = function ({ game, size, run, marks, pieces, words, digits = false }) {
  const lang = navigator.language.startsWith("zh") ? "zh" : "en";
  const text = {
    ...words[lang],
    ...{
      en: {
        turn: { user: "Your turn", agent: "Agent is thinking…" },
        end: { user: "You win!", agent: "The agent wins", draw: "It’s a draw" },
        restart: "New game", empty: "empty", last: "last move", won: "winning line", unsent: "Could not send",
        cell: "Row {row}, column {col}",
      },
      zh: {
        turn: { user: "轮到你了", agent: "对方思考中…" },
        end: { user: "你赢了！", agent: "对方获胜", draw: "平局" },
        restart: "新的一局", empty: "空位", last: "最新一步", won: "获胜连线", unsent: "发送失败",
        cell: "第 {row} 行，第 {col} 列",
      },
    }[lang],
  };
  /** @type {Record<string, [number, number]>} */
  const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  const DIRECTIONS = [[0, 1], [1, 0], [1, 1], [1, -1]];
  const centre = Math.floor(size / 2);
  /** @type {Pos[]} */
  const positions = Array.from({ length: size * size }, (_, i) => [Math.floor(i / size), i % size]);

  const root = /** @type {HTMLElement} */ (document.querySelector(".game"));
  const element = (/** @type {string} */ selector) => /** @type {Element} */ (root.querySelector(selector));
  root.insertAdjacentHTML("afterbegin", `<div class="bar"><span class="badge" aria-hidden="true"></span>
    <p id="status" role="status" aria-live="polite"></p><button id="restart" type="button"></button></div>`);
  root.insertAdjacentHTML("beforeend", '<p class="help"></p>');
  element(".board").insertAdjacentHTML("beforeend", `<div class="cells" role="group"></div>
    <div class="overlay"><svg class="layer result" viewBox="-.5 -.5 ${size} ${size}" aria-hidden="true"></svg></div>`);
  const [badge, status, restart, grid, overlay] = [".badge", "#status", "#restart", ".cells", ".result"].map(element);

  let board = emptyBoard();
  /** @type {Pos | null} */
  let last = null;
  /** @type {Pos} */
  let cursor = [centre, centre];

  /** @returns {string[][]} */
  function emptyBoard() {
    return Array.from({ length: size }, () => Array(size).fill(""));
  }

  /** @param {unknown} pos @returns {pos is Pos} */
  function onBoard(pos) {
    return Array.isArray(pos) && pos.length === 2 && pos.every((n) => Number.isInteger(n) && n >= 0 && n < size);
  }

  /** @param {string} mark @returns {Side} */
  function sideOf(mark) {
    return mark === marks.agent ? "agent" : "user";
  }

  /** @returns {Outcome | null} */
  function outcome() {
    for (const [row, col] of positions) {
      const mark = board[row][col];
      if (!mark) continue;
      for (const [down, right] of DIRECTIONS) {
        /** @type {Pos[]} */
        const line = [];
        for (let r = row, c = col; board[r]?.[c] === mark; r += down, c += right) line.push([r, c]);
        if (line.length >= run) return { winner: sideOf(mark), line };
      }
    }
    return board.flat().includes("") ? null : { winner: "draw", line: [] };
  }

  /** Read off the board, so that a restored game cannot disagree with it. @returns {Side | "none"} */
  function turn() {
    if (outcome()) return "none";
    return board.flat().filter(Boolean).length % 2 ? "agent" : "user";
  }

  /** @param {Side} side @param {unknown} pos @returns {string | null} Why the move was refused, if it was. */
  function place(side, pos) {
    const now = turn();
    if (now === "none") return "game over";
    if (now !== side) return "not your turn";
    if (!onBoard(pos)) return "out of bounds";
    if (board[pos[0]][pos[1]]) return "cell occupied";
    board[pos[0]][pos[1]] = marks[side];
    last = pos;
    return null;
  }

  /** @param {boolean} wake @param {object} fields */
  function send(wake, fields) {
    nimble.sendMessage(wake, structuredClone({ game, ...fields })).catch(() => { status.textContent = text.unsent; });
  }

  /** @returns {void} */
  function reportEnd() {
    const end = outcome();
    if (end) send(false, { type: "game_over", winner: end.winner, board });
  }

  /** @param {Pos} pos */
  function userMove(pos) {
    if (place("user", pos)) return;
    render();
    send(true, { board, last_move: pos, turn: turn() });
    reportEnd();
  }

  /** @param {any} message */
  function onMessage(message) {
    if (message?.type !== "move") return;
    const reason = place("agent", message.pos);
    if (reason) return send(true, { type: "invalid_move", reason, board, turn: turn() });
    render();
    reportEnd();
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    if (key === "Tab") root.classList.remove("pointing");
    if (Object.hasOwn(STEPS, key)) {
      const next = [cursor[0] + STEPS[key][0], cursor[1] + STEPS[key][1]];
      moveCursor(onBoard(next) ? next : cursor).focus();
    } else if (digits && /^[1-9]$/.test(key)) {
      moveCursor(positions[Number(key) - 1]).focus();
      userMove(cursor);
    } else if ((key === "Enter" || key === " ") && event.target !== restart) {
      if (!event.repeat) userMove(cursor);
    } else {
      return;
    }
    root.classList.remove("pointing");
    event.preventDefault();
  }

  /** @param {Pos} pos @returns {HTMLButtonElement} The cell under the cursor. */
  function moveCursor(pos) {
    cursor = pos;
    const current = cells[pos[0] * size + pos[1]];
    for (const cell of cells) {
      cell.classList.toggle("cursor", cell === current);
      cell.tabIndex = cell === current ? 0 : -1;
    }
    return current;
  }

  /** @param {Side} side @returns {string} */
  function piece(side) {
    return `<svg class="${side}" viewBox="0 0 100 100" aria-hidden="true">${pieces[side]}</svg>`;
  }

  /** @param {Pos} pos @returns {string} */
  function describe([row, col]) {
    const mark = board[row][col];
    const where = text.cell.replace("{row}", String(row + 1)).replace("{col}", String(col + 1));
    return `${where}: ${mark ? text[sideOf(mark)] : text.empty}`;
  }

  /** @returns {void} */
  function render() {
    const end = outcome();
    const now = turn();
    const line = end?.line ?? [];
    root.dataset.turn = now;
    root.dataset.winner = end?.winner ?? "";
    positions.forEach(([row, col], i) => {
      const cell = cells[i];
      const mark = board[row][col];
      const isLast = cell.classList.toggle("last", last?.[0] === row && last[1] === col);
      const won = cell.classList.toggle("win", line.some(([r, c]) => r === row && c === col));
      if (cell.dataset.mark !== mark) cell.innerHTML = piece(sideOf(mark));
      cell.dataset.mark = mark;
      cell.setAttribute("aria-disabled", String(now !== "user" || mark !== ""));
      const label = [describe([row, col]), isLast && text.last, won && text.won];
      cell.setAttribute("aria-label", label.filter(Boolean).join(", "));
    });
    const ends = line.length ? [line[0], line[line.length - 1]].map(([row, col]) => `${col} ${row}`) : null;
    overlay.innerHTML = ends ? `<path class="strike" pathLength="1" d="M${ends.join("L")}"/>` : "";
    if (end) {
      badge.innerHTML = end.winner === "draw" ? "" : piece(end.winner);
      status.textContent = text.end[end.winner];
    } else if (now !== "none") {
      badge.innerHTML = piece(now);
      status.textContent = text.turn[now];
    }
    if (last) {
      const spoken = status.appendChild(document.createElement("span"));
      spoken.className = "spoken";
      spoken.textContent = ` (${describe(last)})`;
    }
  }

  /** @param {ReturnType<Nimble["history"]>} history */
  function restore(history) {
    for (const { from, payload } of history) {
      if (from === "agent" && payload?.type === "move") place("agent", payload.pos);
      if (from !== "page" || payload?.game !== game || !Array.isArray(payload.board)) continue;
      board = structuredClone(payload.board);
      last = payload.type === "restart" ? null : payload.last_move ?? last;
    }
  }

  const cells = positions.map((pos) => {
    const cell = grid.appendChild(document.createElement("button"));
    cell.type = "button";
    cell.className = "cell";
    [cell.dataset.row, cell.dataset.col] = pos.map(String);
    cell.addEventListener("focus", () => moveCursor(pos));
    cell.addEventListener("click", () => {
      // WebKit does not always focus a clicked button.
      moveCursor(pos).focus();
      userMove(pos);
    });
    return cell;
  });
  restart.addEventListener("click", () => {
    board = emptyBoard();
    last = null;
    render();
    // Focus leaves the button, or the next Enter would restart again.
    moveCursor([centre, centre]).focus();
    send(true, { type: "restart", board, turn: "user" });
  });
  root.addEventListener("pointermove", () => root.classList.add("pointing"));
  document.addEventListener("keydown", onKey);

  root.lang = lang;
  root.style.setProperty("--size", String(size));
  element(".help").textContent = text.help;
  restart.textContent = text.restart;
  grid.setAttribute("aria-label", text.title);
  restore(nimble.history());
  moveCursor(cursor);
  render();
  nimble.setMessageHandler(onMessage);
};
