// The JSON that passes between the page and the engine. src/api/board and src/page write it.

export type GameName = "checkers" | "gomoku" | "backgammon";
export type Side = 0 | 1;
export type Pair<T> = [T, T];
/** Rule settings by name. One that is left out has its default. */
export type Rules = Record<string, string>;
/** A position as numbers to draw. boards/cells.ts has each game's layout. */
export type Cells = number[];

/** A position, and the way to it. */
export interface Place {
  game: GameName;
  rules: Rules;
  start: string;
  moves: string[];
}

/** Always from the first player's view. `share` runs from 0, a loss, to 1, a win. */
export type Score = { share: number } & (
  | { kind: "estimate" | "equity"; value: number }
  | { kind: "win" | "table"; winner: Side; plies: number | null }
  | { kind: "draw" }
  // The share is the chance of winning a backgammon match.
  | { kind: "match" }
);

export interface Ending {
  winner: Side | null;
  points: number;
  reason: string;
}

export interface Move {
  move: string;
  /** The squares or points that it touches. */
  path: number[];
}

export type Severity = "inaccuracy" | "mistake" | "blunder";

/** A backgammon play or cube action, with its equity for the player who makes it. */
export interface Candidate extends Move {
  equity: number;
  /** Win, gammon, backgammon, lose a gammon, lose a backgammon. */
  chances?: number[];
  /** In Nactation. */
  name?: string;
  /** The standard error of a rollout. */
  error?: number;
}

export interface Fault {
  severity: Severity;
  kind: string;
  loss: number;
  better: Ply[];
  betterScore: Score;
  candidates?: Candidate[];
  position?: string;
}

export interface Ply extends Move {
  /** The cells that it changes: an index, its new value, and so on. */
  change: number[];
  /** A throw of the dice, or the choice to throw and not double. */
  kind?: "throw" | "roll";
  comment?: string;
  marks?: string;
  millis?: number;
  /** How the game stands after it, by the review or by the engine that played it. */
  score?: Score;
  luck?: number;
  fault?: Fault;
  imposed?: boolean;
  alternatives?: Ply[][];
}

/** A backgammon play under way. The first is the one with no man moved. */
export interface Stage {
  change: number[];
  steps: { from: number; to: number; die: number; next: number }[];
  /** The play, once it is whole. */
  move?: string;
}

export interface Choice {
  move: string;
  label: string;
}

/** What may be done in a position. */
export interface View {
  position: string;
  /** The cells at the start, and the moves that were asked for. */
  cells: Cells;
  plies: Ply[];
  /** Moves that are made on the board, and those that are buttons. */
  moves: Move[];
  choices: Choice[];
  stages?: Stage[];
  /** The throws that can come, where one is due. */
  throws: string[];
  /** The only move, where it moves nothing. */
  pass: string | null;
  /** The seat that acts. Seat 0 has the first player's colour unless `swapped`. */
  seat: Side;
  swapped: boolean;
  prompt: string | null;
  /** The name of the opening. */
  name: string | null;
  /** In gomoku, the colour of the next stone: in an opening it need not be the player's own. */
  stone?: Side;
  ending: Ending | null;
}

/** A row of a table with a column for each player. */
export interface Figure {
  label: string;
  values: Pair<string>;
}

/** A recorded game. */
export interface Sheet extends Omit<Place, "moves"> {
  cells: Cells;
  players: Pair<string>;
  ending: Ending | null;
  tags: Pair<string>[];
  comment: string;
  plies: Ply[];
  /** The rest is there once it has been reviewed. */
  reviewed?: boolean;
  score?: Score;
  notes?: string[];
  figures?: Figure[];
  /** Best play from a set-up position. */
  solution?: Ply[];
}

/** A game's line in a list. */
export interface Heading {
  label: string;
  players: Pair<string>;
  result: string;
  about: string;
  moves: number;
  /** The place in the list of the first game of its match. */
  group: number;
  error?: string;
}

/** The figures of a run of games between two players. */
export interface MatchReport {
  group: number;
  games: number;
  players: Pair<string>;
  figures: Figure[];
}

export interface Line {
  score: Score;
  plies: Ply[];
  candidate: Candidate | null;
}

export interface Analysis {
  lines: Line[];
  depth: number;
  nodes: number;
  seconds: number;
  source: string | null;
  warnings: string[];
}

export interface TableValue {
  result: "win" | "draw" | "loss";
  mtc: number | null;
}

export type Probe =
  | { known: false; reason: string }
  | { known: true; value: TableValue; tooSlow: boolean; moves: (Move & TableValue)[] };

export interface Sequence {
  ends: Pair<number>;
  name: string;
  shape: string;
}

export interface Chain {
  delay: boolean;
  moves: Move[];
  donors: Sequence[];
  acceptor: Sequence;
  joint: Move;
  verdict: "proved" | "refuted" | "unsettled";
}

export interface Threats {
  signs: { point: number; sign: string }[];
  chains: Chain[];
}

export interface Proof {
  verdict: "proved" | "refuted" | "unsettled";
  plies: Ply[];
  /** How many moves the tree has; `null` if it is too large, so that only its main line is given. */
  size: number | null;
}

export interface Cube {
  action: string;
  rows: { label: string; equity: number; best: boolean }[];
}

export interface Assessment {
  chances: number[];
  equity: number;
  cube: Cube | null;
  race: {
    pips: Pair<number>;
    pipples: Pair<number>;
    wastage: Pair<number>;
    win: number;
    misfit: string | null;
  } | null;
}

export interface Rollout {
  trials: number;
  candidates: Candidate[];
  cube: Cube | null;
}

export interface Entrant {
  name: string;
  limits: string;
  /** Wins, draws and losses: in all, and against each entrant. */
  record: number[];
  against: number[][];
  /** `null` stands for a figure that the games so far do not bound. */
  rating: number | null;
  elo: number | null;
  error: number | null;
  superiority: number | null;
  points: Pair<number | null> | null;
  forfeits: number;
  millis: number;
  /** Games, Elo and its error. */
  trail: [number, number | null, number | null][];
}

export interface Event {
  title: string;
  terms: string;
  unit: string;
  played: number;
  scheduled: number;
  state: "running" | "finished" | "stopped";
  entrants: Entrant[];
  sprt: { llr: number; limits: Pair<number>; bounds: string; verdict: string | null } | null;
  /** The order of a Swiss event: a row of headings, and one for each engine. */
  swiss: string[][] | null;
  /** Whether a report leaves later games out. */
  isCut?: boolean;
  forfeits: string[];
  playing: { label: string; sheet: Sheet }[];
}

export interface Setting {
  name: string;
  help: string;
  value: string;
  /** Whether it says how a position stands, or only how a game begins. */
  forPositions: boolean;
  kind: "choice" | "number" | "switch";
  choices?: string[];
  range?: Pair<number>;
}

export interface GameInfo {
  settings: Setting[];
  levels: string[];
}

/** A file's name and its bytes in base64. */
export interface Upload {
  name: string;
  data: string;
}

/** A game to write: its result is given where the moves do not bring it about. */
export interface Played extends Omit<Place, "game" | "moves"> {
  players: Pair<string>;
  ending: Ending | null;
  plies: Written[];
}

export interface Written {
  move: string;
  comment?: string;
  marks?: string;
  alternatives?: Written[][];
}

export interface Habit {
  kind: string;
  decisions: number;
  equity_lost: number;
  pr: number | null;
  errors: number;
}

/** One player's backgammon matches in a folder, as `trilude study --json` gives them. */
export interface Profile {
  player: string;
  pr: number | null;
  checker_pr: number | null;
  cube_pr: number | null;
  decisions: number;
  matches: {
    file: string;
    date: string | null;
    opponent: string;
    won: boolean | null;
    pr: number | null;
    running_pr: number | null;
    decisions: number;
  }[];
  by_position: Habit[];
  by_decision: Habit[];
  quiz: { file: string; position: string; move: string; loss: number }[];
  warnings: string[];
}

/** A move that a file has in a position. */
export interface Continuation extends Move {
  games: number;
  /** The first player's wins, the draws and the losses. */
  results: number[];
  /** What a library says of it, and writes on its point. */
  comment?: string;
  label?: string;
  isMarked?: boolean;
  /** Whether the file reaches the position after it only by another order of moves. */
  isTransposition?: boolean;
  /** The points that come to the same in a symmetric position. */
  twins?: number[];
}

export interface Progress {
  done: number;
  total: number;
}

interface Ask<Request, Answer, News = never> {
  request: Request;
  answer: Answer;
  news: News;
}

type Nothing = Record<string, never>;
type OfGame = Pick<Place, "game">;
type Setup = Pick<Place, "game" | "rules">;
type OfFile = OfGame & { file: Upload };

export interface Asks {
  // Answered by src/api/board, for the game that each names.
  describe: Ask<Setup, GameInfo>;
  begin: Ask<Setup & { seed: number }, Place>;
  next: Ask<
    Place & { seed: number; ending: Ending },
    { score: Pair<number>; start: string | null }
  >;
  read: Ask<Setup & { text: string }, Place>;
  compose: Ask<Setup & { cells: Cells }, Place>;
  /** With `strict`, the last move is the user's own, and a foul is refused. */
  view: Ask<Place & { from: number; strict?: boolean }, View>;
  move: Ask<Place & { level: string; seed: number; clock?: Pair<number>; hint?: boolean }, Move>;
  /** A draw, or to resign a game, a gammon or a backgammon; 0 is a forfeit. `null` declines. */
  offer: Ask<Place & { side: Side; resign?: number }, Ending | null>;
  judge: Ask<Place & { move: string }, { loss: number; severity: Severity | null; better: Move }>;
  analyse: Ask<Place & { lines: number; deep: boolean }, Analysis, Analysis>;
  probe: Ask<Place, Probe>;
  threats: Ask<Place & { side: Side }, Threats>;
  prove: Ask<Place & { fours: boolean }, Proof>;
  assess: Ask<Place, Assessment>;
  rollout: Ask<Place & { trials: number }, Rollout, Rollout>;
  write: Ask<OfGame & { games: Played[] }, { extension: string; text: string }>;
  list: Ask<OfFile, Heading[]>;
  sheet: Ask<OfFile & { index: number }, Sheet>;
  review: Ask<
    OfFile & { index: number },
    MatchReport | null,
    Progress | { index: number; sheet: Sheet }
  >;
  played: Ask<Place & { file: Upload }, { comments: string[]; moves: Continuation[] }>;
  identify: Ask<{ file: Upload }, { game: GameName; isLibrary: boolean }>;

  // Answered by whatever hosts the page: src/serve has files for them.
  hello: Ask<Nothing, { given: "file" | "event" | "matches" | null }>;
  load: Ask<OfGame, unknown>;
  save: Ask<OfGame & { saved: unknown }, null>;
  file: Ask<Nothing, Upload>;
  event: Ask<{ from: number }, { event: Event; from: number; headings: Heading[] }>;
  eventGame: Ask<{ index: number }, Sheet>;
  study: Ask<{ player: string | null }, { profile: Profile; players: string[] }, Progress>;
}
