/** @param {string} gradient The id of the stone's fill. @returns {string} */
function stone(gradient) {
  return `<circle class="shade" cx="53" cy="55" r="45"/>
    <circle class="stone" cx="50" cy="50" r="45" fill="url(#${gradient})" stroke="#1a243340" stroke-width="2"/>
    <circle class="dot" cx="50" cy="50" r="13"/>`;
}

nimble.resize(480, "auto");
window.playBoardGame({
  game: "gomoku",
  size: 15,
  run: 5,
  marks: { user: "B", agent: "W" },
  pieces: { user: stone("slate"), agent: stone("shell") },
  words: {
    en: {
      title: "Gomoku", user: "your black stone", agent: "agent’s white stone",
      help: "Five in a row wins · Click, or use arrows and Enter",
    },
    zh: { title: "五子棋", user: "你的黑子", agent: "对方的白子", help: "五子连线获胜 · 点击落子，或用方向键加回车" },
  },
});
