// The script's side of timeline.rs and its neighbours.

export type Fields = Record<string, unknown>;

export interface PackedColumn {
  gaps: number[];
  bits?: number[];
  thousandths?: (number | null)[];
  plain?: unknown[];
}

export interface Bar {
  motion: string;
  once: boolean;
  entry: number;
  exit: number | null;
  completed: boolean;
  file: string | null;
}

export interface Band {
  kind: string;
  from: number;
  to: number | null;
  label: string;
}

export interface Track {
  columns: Record<string, PackedColumn | null>;
  normalised: PackedColumn | null;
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

export interface Lane {
  name: string | null;
  peer: string | null;
  actor: string | null;
  race: number | null;
  steps: Step[];
  golden: Track;
  subject: Track | null;
  differing: Record<string, number[]>;
}

export interface Outcome {
  id: string;
  title: string;
  status: string;
  golden: { kind: string; source: string } | null;
  error?: { file?: string; line?: number; cause: string };
  lacks?: string;
  not_looked_at?: string[];
  // The first divergence.
  tick?: number;
  actor?: string;
  what?: string;
  expected?: string | null;
  actual?: string | null;
}

export interface Timeline {
  outcome: Outcome;
  origin: string;
  yaml: string;
  ticks: number;
  deltas: number[];
  has_golden: boolean;
  has_subject: boolean;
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
