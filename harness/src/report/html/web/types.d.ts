// The script's side of timeline.rs and its neighbours.

export type Fields = Record<string, unknown>;

export interface PackedColumn {
  gaps: number[];
  bits?: number[];
  points?: [number[], number[], number[]];
  thousandths?: (number | null)[];
  plain?: unknown[];
}

/** The ticks from `from` up to `to`, or to the trace's end. */
export interface Stretch {
  from: number;
  to: number | null;
}

export interface Bar {
  motion: string;
  once: boolean;
  entry: number;
  exit: number | null;
  completed: boolean;
  file: string | null;
}

export interface Band extends Stretch {
  kind: string;
  label: string;
}

export interface Track {
  columns: Record<string, PackedColumn | null>;
  normalised: PackedColumn | null;
  presence: Stretch[];
  bars: Bar[];
  bands: Band[];
  records: [number, Fields][];
}

export interface Step extends Fields {
  tick: number;
  until?: number;
  every?: number;
  do: string;
}

export interface Difference {
  tick: number;
  until: number;
  is_cause?: boolean;
  /** A state field's name, or a record's type. */
  signal: string;
  /** Where it is between records: their places in the golden's track and the subject's. */
  records?: [number | null, number | null];
  wrong_field?: string;
}

export interface Cause {
  tick: number;
  actor: string | null;
  signal: string;
  says: string;
  /** The rank of the finding that explains it. */
  finding: number | null;
  /** It shows only against our engine with the subject's known mistakes. */
  is_hidden: boolean;
  readings: [Fields | null, Fields | null];
  /** The key in which the readings differ, if not in all. */
  wrong_key: string | null;
}

export interface Lane {
  name: string | null;
  peer: string | null;
  actor: string | null;
  race: number | null;
  is_horse: boolean;
  /** Each sphere's x, y and radius. */
  body: [number, number, number][];
  steps: Step[];
  golden: Track;
  subject: Track | null;
  differences: Difference[];
}

export interface Timeline {
  id: string;
  title: string;
  status: string;
  /** Why it was judged in part, or not at all. */
  remark: string | null;
  origin: string;
  source: string | null;
  yaml: string;
  ticks: number;
  deltas: number[];
  has_golden: boolean;
  has_subject: boolean;
  is_game: boolean;
  /** Nothing for a case without root motion. */
  map: { blocked: [number, number, number, number][] } | null;
  causes: Cause[];
  lanes: Lane[];
}

/** One of the traces that a timeline shows. */
export interface Side {
  key: "golden" | "subject";
  label: string;
}

/** The ticks in view, and the pixels that they take. */
export interface Scale {
  from: number;
  to: number;
  width: number;
  x(tick: number): number;
}

/** One line of a lane. */
export interface Row {
  name: string;
  /** The marks that it may hold. */
  kinds: string[];
  /** Nothing for a row that is about both traces. */
  side?: Side;
  top: number;
  height: number;
}

/** In centimetres, on the axes of packets: y grows down the screen. */
export type Point = [number, number];
