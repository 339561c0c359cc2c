//! Why a world or a game refuses its input, or cannot go on.

use self::limits::*;
use crate::resource::ResourceError;
use crate::{BadArgument, Name, UnknownName, Verb};

/// The limits of a run. Past one, the tick ends with a [`Fault`] that names it.
pub mod limits {
    /// The most frames that one actor may catch up in one tick: 77 hours' worth, and the most
    /// that a trace holds exactly.
    pub const MAX_CATCH_UP: u32 = 1 << 24;
    /// The most motions that one actor may have queued.
    pub const MAX_QUEUE: usize = 1000;
    /// The most clips with a travel that one actor may be fading out at once.
    pub const MAX_LAYERS: usize = 1000;
    /// The most commands that one character may have waiting for their time.
    pub const MAX_COMMANDS: usize = 10_000;
    /// The most projectiles in flight.
    pub const MAX_PROJECTILES: usize = 10_000;
    /// After tick 0, the packets that wait must have fewer bytes than this, as in the client.
    pub const MAX_WAITING_BYTES: usize = 8192;
    /// How far from main a character may be, in centimetres.
    pub const MAX_DISTANCE: f32 = 19_000.0;
}

/// Why a spawn or a step was refused, or a tick cannot go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each has its message")]
pub enum Fault {
    #[error(transparent)]
    Resource(#[from] ResourceError),
    #[error(transparent)]
    Argument(#[from] BadArgument),
    #[error(transparent)]
    UnknownActor(UnknownName),
    #[error(transparent)]
    NotCovered(#[from] NotCovered),
    #[error("`{0}` needs an `actor`")]
    NoActor(Verb),
    #[error("`{0}` is the player's input, and takes no `actor`")]
    InputWithActor(Verb),
    #[error("`{0}` is a step of `level: {level}`", level = .0.level())]
    OtherLevel(Verb),
    #[error("`{0}` cannot spawn in a game, whose characters come by `gc_add`")]
    SpawnInGame(Name),
    #[error("a game needs exactly one character with `main: true`")]
    NotOneMain,
    #[error("main must be added in tick 0")]
    MainAbsent,
    #[error("there is already an actor `{0}`")]
    DuplicateActor(Name),
    #[error("the pack has no race {race} that loads{}", nearest_race(*.nearest))]
    UnknownRace { race: u32, nearest: Option<u32> },
    #[error(
        "`{0}` would catch up more than the limit of {MAX_CATCH_UP} frames in one tick; \
         lower its speed"
    )]
    TooManyFrames(Name),
    #[error("`{0}` would have more than the limit of {MAX_QUEUE} motions queued")]
    QueueTooLong(Name),
    #[error("`{0}` would be fading out more than the limit of {MAX_LAYERS} clips at once")]
    TooManyLayers(Name),
    #[error("`{0}` would have more than the limit of {MAX_COMMANDS} commands waiting")]
    TooManyCommands(Name),
    #[error("more than the limit of {MAX_PROJECTILES} projectiles would be in flight")]
    TooManyProjectiles,
}

fn nearest_race(nearest: Option<u32>) -> String {
    nearest.map_or_else(String::new, |race| {
        format!("; the nearest that it names is {race}")
    })
}

/// Something of which no golden says what the client does.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each has its message")]
pub enum NotCovered {
    #[error("`gc_remove` of main is not covered")]
    RemovingMain,
    #[error("`gc_fishing` for main is not covered; give it to another `pc`")]
    MainFishing,
    #[error("main cannot attack `{0}`, so `click_actor` on it is not covered; use `select`")]
    ClickOnFriend(Name),
    #[error("`select` needs an actor other than main, or null")]
    SelectingMain,
    #[error("`{0}` is more than {MAX_DISTANCE} from main, which is not covered; keep it nearer")]
    TooFar(Name),
    #[error("`{0}` would cross the whole view in one tick, which is not covered; slow it down")]
    TooFast(Name),
    #[error("`{0}` is added while it is still leaving, which is not covered; wait 0.7 s for it")]
    AddingLeaver(Name),
    #[error(
        "{MAX_WAITING_BYTES} bytes or more of packets wait at once, which is not covered; \
         the client handles three packets in a tick, so spread them out"
    )]
    TooManyPackets,
    #[error(
        "`{0}` gets combo input in a combo whose motion never started, which crashes the client"
    )]
    ComboWithoutData(Name),
}

/// A fault, and where in a tick it arose.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{fault}")]
pub struct TickError {
    /// The place, among the tick's items, of the one at fault. Nothing if no single one is.
    pub item: Option<usize>,
    /// What went wrong.
    pub fault: Fault,
}

impl Fault {
    pub(crate) fn in_item(self, item: usize) -> TickError {
        TickError {
            item: Some(item),
            fault: self,
        }
    }
}

impl From<Fault> for TickError {
    fn from(fault: Fault) -> Self {
        Self { item: None, fault }
    }
}
