//! Limits on cases and traces, set well above real use. docs/performance.md lists them with those
//! of the resources.

pub const TICKS: u32 = 10_000_000;
pub const ACTORS: usize = 20_000;
/// Actors × ticks, which is what a run's time and a trace's size grow with.
pub const ACTOR_TICKS: u64 = 20_000_000;
/// Steps after repeats are expanded.
pub const STEPS: u64 = 2_000_000;
pub const BLOCKED: usize = 10_000;
/// How many ticks `--rollback` may go back.
pub const ROLLBACK: u32 = 120;
/// How many ticks early or late a profile may let anything come.
pub const SLACK: u32 = 10;
pub const PEERS: usize = 64;
/// A multiplayer case's ticks, actors, and steps under `sync`.
/// Each tick may look at all that is unanswered or hidden.
pub const SESSION_TICKS: u32 = 20_000;
pub const SESSION_ACTORS: usize = 500;
pub const SESSION_STEPS: usize = 10_000;
/// Nodes × (actors + worlds) × ticks of a multiplayer case.
pub const SESSION_ACTOR_TICKS: u64 = 2_000_000;
/// A link's latency and jitter together, and a peer's lead.
pub const DELAY_TICKS: u32 = 300;
pub const OUTAGES: usize = 100;
/// One line of a trace or of the protocol, and a run of blank lines.
pub const LINE_BYTES: usize = 16 << 20;
/// The lines of one tick of a trace, which `diff` holds in memory.
pub const TICK_BYTES: u64 = 64 << 20;
/// A trace in memory. A larger one is judged, but not kept to be explained or shown.
pub const KEPT_BYTES: usize = 64 << 20;
/// A trace after decompression.
pub const TRACE_BYTES: u64 = 4 << 30;
/// The `bytes` of one step or one `send`. The longest packet, a `sync`, has a 16-bit size.
pub const WIRE_BYTES: usize = 64 << 10;
