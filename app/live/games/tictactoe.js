window.playBoardGame({
  game: "tictactoe",
  size: 3,
  run: 3,
  digits: true,
  marks: { user: "X", agent: "O" },
  pieces: {
    user:
      '<path class="mark" pathLength="1" d="M30 30 70 70"/>' +
      '<path class="mark" pathLength="1" d="M70 30 30 70"/>',
    agent: '<circle class="mark" pathLength="1" cx="50" cy="50" r="23"/>',
  },
  words: {
    en: { title: "Tic-tac-toe", user: "your X", agent: "agent’s O", help: "Click, press 1–9, or arrows and Enter" },
    zh: { title: "井字棋", user: "你的 X", agent: "对方的 O", help: "点击格子、按 1–9，或用方向键加回车" },
  },
});
