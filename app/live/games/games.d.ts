type Side = "user" | "agent";
/** Row and column, counted from 0. */
type Pos = [number, number];
type Outcome = { winner: Side | "draw"; line: Pos[] };

interface BoardRules {
  /** The name in every message. */
  game: string;
  /** Cells along one edge. */
  size: number;
  /** Pieces in a row that win. */
  run: number;
  /** The values in a message's `board`. */
  marks: Record<Side, string>;
  /** SVG markup for a view box of 100 by 100. */
  pieces: Record<Side, string>;
  words: Record<"en" | "zh", Record<Side | "title" | "help", string>>;
  /** Whether the keys 1 to 9 place a piece. */
  digits?: boolean;
}

/** Plays a game of "so many in a row" inside `.game`. Set by board.js. */
declare var playBoardGame: (rules: BoardRules) => void;
