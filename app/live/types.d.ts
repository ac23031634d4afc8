/** Left, top, width and height, in CSS pixels. */
type Box = [number, number, number, number];
type Length = number | string | null | undefined;

/** What an agent's page is given, as the global `nimble`. */
interface Nimble {
  readonly callbackId: string;
  sendMessage(createEventTrigger: boolean, payload: unknown): Promise<{ status: "ok"; callback_id: string }>;
  setMessageHandler(handler: ((message: any) => unknown) | null): void;
  resize(width: Length, height: Length): void;
  setFullscreen(enabled: boolean): void;
  getConfig(): NimbleConfig;
  history(): { from: "page" | "agent"; payload: any }[];
}

interface NimbleConfig {
  callbackId: string;
  width: number;
  height: number;
  x: number;
  y: number;
  coord: { x: number; y: number };
  scale: number;
  fullscreen: boolean;
}

/** What the host tells the runtime as it starts. */
interface Start {
  callbackId: string;
  /** What the agent has asked for. */
  width: number | null;
  /** The agent's messages up to this one are in `history`, and are not given again. */
  handled: number;
  history: ReturnType<Nimble["history"]>;
  /** The page's one script runs as a function's body. */
  asFunction: boolean;
  /** The line of each script element. */
  scriptLines: number[];
  messageBytes: number;
  unacknowledged: number;
}

declare var nimble: Nimble;

/** Set by the window program, in a window's shell alone. */
declare var nativeWindow: { movable: boolean; passThrough: boolean } | undefined;
declare var ipc: { postMessage(text: string): void };

/** The name and the text of each field that was typed into. */
type Typed = [string, string][];

type ToShell =
  | { kind: "typed"; typed: Typed }
  | { kind: "hello" }
  | { kind: "say"; id: number; wakes: boolean; json: string }
  | { kind: "handled"; seq: number }
  | { kind: "held"; url: string }
  | { kind: "size"; width: number; height: number; insists: boolean }
  | { kind: "fullscreen"; on: boolean }
  | { kind: "passThrough"; holes: Box[]; solids: Box[] };

type ToRuntime =
  | { kind: "leave" }
  | { kind: "typed"; typed: Typed }
  | { kind: "line"; seq: number; payload: unknown }
  | { kind: "said"; id: number; error: string | null }
  | { kind: "pose"; scale: number; fullscreen: boolean };

type FromHost =
  | { kind: "welcome"; title: string; page: string; port: number; words: Record<string, string>; limits: Record<string, number> }
  | { kind: "line"; seq: number; payload: any }
  | { kind: "said"; token: string; error: string | null }
  | { kind: "held"; sites: string[] }
  | { kind: "allowed"; error: string | null }
  | { kind: "reload" }
  | { kind: "closed" | "elsewhere" };
