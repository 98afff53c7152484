export type Outcome = "win" | "draw" | "loss";

export type DrawRules = "none" | "official" | "lidraughts";

/** Distances are in plies, and null for a draw or without their table. */
export interface Value {
  wdl: Outcome;
  dtw: number | null;
  dtc: number | null;
  /** These three are there only under draw rules. */
  wdl_without_rules?: Outcome | null;
  dtw_without_rules?: number | null;
  /** How many more plies of every running count could be gone, with the result the same. */
  plies_to_spare?: number | null;
}

/** Its value is for the player who makes it. Where a search gave the answer, it may be unknown. */
export interface Move extends Omit<Value, "wdl"> {
  move: string;
  /** The position after the move. */
  fen: string;
  wdl: Outcome | null;
  only_move: boolean;
}

/** The value for the side to move, and every move, best first. */
export interface Answer extends Value {
  fen: string;
  /** The rules in force. */
  draw_rules: DrawRules;
  moves: Move[];
}

/** Best play to the end, with the position after each move. */
export interface Line extends Value {
  fen: string;
  draw_rules: DrawRules;
  line: string[];
  fens: string[];
}

export interface Question {
  /** "english" if left out. */
  variant?: string;
  /** "auto" if left out: the official rules for Frisian and for a FEN that has used some of a count, and else none. */
  drawRules?: "auto" | DrawRules;
  /** Whether small missing tables are built, as they are if this is left out. */
  build?: boolean;
}

export interface Progress {
  variant: string;
  material: string;
  positions: number;
  total: number;
  seconds_left: number | null;
}

export interface Options {
  /** In Node: a folder of tables, as the program has it. Tables that are built are added to it. */
  folder?: string;
  /** In a browser: the address of a folder of tables with an index.txt, to read by range requests. */
  hosted?: string | URL;
  /** The largest build to make unasked, in the seconds that the program would take on one core. */
  buildSeconds?: number;
  onProgress?: (progress: Progress) => void;
}

export interface Tablebase {
  /** Rejects with a CrownheadError. */
  probe(fen: string, question?: Question): Promise<Answer>;
  /** Rejects with a CrownheadError. */
  line(fen: string, question?: Question): Promise<Line>;
  /** Any path of the HTTP API, such as "api/english/stats". Nothing goes over the network. */
  fetch(path: string, request?: { method?: string; body?: string }): Promise<Response>;
  /** Frees the memory. Later questions are rejected. */
  close(): void;
}

export class CrownheadError extends Error {
  private constructor();
  /** As in the HTTP API, such as "illegal_position" or "tables_missing". */
  code: string;
}

export function open(options?: Options): Promise<Tablebase>;
