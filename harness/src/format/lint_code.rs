//! Every kind of finding of `lint`. What each means is in the catalogue of words.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter};

use crate::words::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Severity {
    /// Something is lost, or the client's answer cannot be known.
    Error,
    /// It loads, and does not do what its author meant.
    Warning,
    Note,
}

/// The stable name of a kind of finding. Errors come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[derive(Serialize, Deserialize, JsonSchema, Display, EnumIter, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[expect(missing_docs, reason = "`m2parity lint --list` says what each means")]
#[rustfmt::skip]
pub enum Code {
    // Errors
    LoadFails, Undefined, Unreadable, Script, NativePlayers, NoRaces, SoundsLost, MissingFile,
    MissingClip, MissingMode, UnopenedQuote,
    // Warnings
    NoPlayers, CopiesDiffer, Bom, OddHighByte, UnclosedQuote, GroupHeader, BareKey, Unbalanced,
    UnreadText, UnreadEntry, BadNumber, HiddenSpheres, NoBody, MissingEffect, NoProjectile,
    MissingAudio, MissingEmotions, MissingRace, LateEvent, LateSamples, UntestedSweep, LoopOrder,
    LateLoop, ComboOrder, LateCombo, ComboStep, NoWait, NoRun, NoStandUp, NoAccumulation,
    WrongAccumulation, HorseLacks, HiddenVariant, WeightsOver, WeightsShort, SkippedRow, ShortRow,
    // Notes
    BlankRow, Duration, NoMotions, NewerFolder, AssumedFlags, NotShipped,
}

impl Code {
    const FIRST_WARNING: Self = Self::NoPlayers;
    const FIRST_NOTE: Self = Self::BlankRow;

    pub(crate) fn severity(self) -> Severity {
        if self < Self::FIRST_WARNING {
            Severity::Error
        } else if self < Self::FIRST_NOTE {
            Severity::Warning
        } else {
            Severity::Note
        }
    }

    /// What happens in the game.
    pub(crate) fn consequence(self, language: Language) -> &'static str {
        language.text(&format!("lint-code.{self}.consequence"))
    }

    pub(crate) fn fix(self, language: Language) -> &'static str {
        language.text(&format!("lint-code.{self}.fix"))
    }
}
