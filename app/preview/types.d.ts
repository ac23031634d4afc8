/** Left, top, width and height, in CSS pixels. */
type Box = [number, number, number, number];

/** Both are as in shared/src/protocol/preview.rs. */
type ToPointer =
  | "back"
  | { find: [string, Box] }
  | { scroll: [[number, number], [number, number]] }
  | { reveal: [string, number] }
  | { track: string[] };

type FromPointer =
  | "hello"
  | "point"
  | { view: { path: string; scroll: number[]; places: (string | Box)[][] } }
  | { found: [string, { selector: string; text: string; tag: string }, Box] }
  | { error: string }
  | { held: string }
  | { outside: string };
