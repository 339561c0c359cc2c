//! Every kind of finding, with what it does in the game and how to mend it.

#![allow(missing_docs, reason = "`Code::about` describes each code")]

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter};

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

#[derive(Clone, Copy, Debug, Serialize)]
pub struct About {
    pub code: Code,
    pub severity: Severity,
    pub consequence: &'static str,
    pub fix: &'static str,
}

macro_rules! codes {
    ($($severity:ident $code:ident: $consequence:literal, $fix:literal;)*) => {
        /// The stable name of a kind of finding. Errors come first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(Serialize, Deserialize, JsonSchema, Display, EnumIter, clap::ValueEnum)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        pub enum Code {
            $($code,)*
        }

        impl Code {
            pub fn about(self) -> About {
                match self {
                    $(Self::$code => About {
                        code: self,
                        severity: Severity::$severity,
                        consequence: $consequence,
                        fix: $fix,
                    },)*
                }
            }
        }
    };
}

codes! {
    Error LoadFails:
        "The client drops the file without a word, so the motion or the race is missing.",
        "Add or mend what the message names.";
    Error Undefined:
        "The client reads uninitialised memory or crashes.",
        "Add or mend what the message names.";
    Error Unreadable:
        "Nothing that needs the file can be checked.",
        "Replace the file, or list a clip's length in clips.yaml.";
    Error Script:
        "The player races are unknown, so they are not checked.",
        "Mend the line, or give a missing constant with --define.";
    Error SoundsLost:
        "The motion plays without any of its sounds.",
        "Give SoundDataCount, and that many rows of a time and a file.";
    Error MissingFile:
        "The registration adds nothing.",
        "Add the file, or correct its name.";
    Error MissingClip:
        "The motion has length 0 and shows no animation.",
        "Add the clip, or correct MotionFileName.";
    Error MissingMode:
        "The registration adds nothing.",
        "Call RegisterMotionMode first.";
    Error UnopenedQuote:
        "The value ends at its first space, or keeps the quote, so it names the wrong thing.",
        "Add the opening quote.";

    Warning Bom:
        "The client takes the mark for text, and misreads the first line or, in UTF-16, all of \
         them.",
        "Save the file as Windows-949 or ASCII, without a byte-order mark.";
    Warning OddHighByte:
        "The byte takes the line end with it, and the next line is lost in this one.",
        "Remove the character, or put a space after it.";
    Warning UnclosedQuote:
        "The whole line is ignored.",
        "Close the quote.";
    Warning GroupHeader:
        "The line is ignored: its keys land in the enclosing group, which its closing brace ends.",
        "Give exactly one name, and put the brace on the next line.";
    Warning BareKey:
        "The group ends here, and reading stops.",
        "Give it a value or remove the line; the format has no comments.";
    Warning Unbalanced:
        "Reading stops here, and a model fails to load.",
        "Give each group one opening and one closing brace, on lines of their own.";
    Warning UnreadText:
        "The client never reads the rest of the file.",
        "Mend the line at which reading stops.";
    Warning UnreadEntry:
        "The client ignores it.",
        "Correct the count, or remove the entry.";
    Warning BadNumber:
        "The client keeps as much as reads as a number, or else 0.",
        "Write a plain number, with a point.";
    Warning HiddenSpheres:
        "AttachingData is not read, so the race cannot be hit.",
        "Give the entry its index, and a shape its Model.";
    Warning MissingEffect:
        "The event shows nothing.",
        "Add the file, or correct its name.";
    Warning MissingAudio:
        "The sound is silent.",
        "Add the file, or correct its name.";
    Warning MissingEmotions:
        "Its motions are left out of every race.",
        "Put emotion.py beside the script.";
    Warning MissingRace:
        "An actor of this race cannot be created.",
        "Add or mend its .msm, or remove the row.";
    Warning LateEvent:
        "It never fires, unless the motion is slowed, stopped by a hit or held on its last pose.",
        "Move it earlier, or lengthen the clip.";
    Warning LateSamples:
        "The motion is over before they are tested, so they hit nobody.",
        "Export the samples again from this clip.";
    Warning UntestedSweep:
        "The actor does not count as attacking, so the blade hits nobody.",
        "Set MotionType to 1 or 2, or remove AttackingData.";
    Warning LoopOrder:
        "A rewind moves the clock forward, so nothing repeats.",
        "Put LoopStartTime before LoopEndTime.";
    Warning LateLoop:
        "At normal speed the motion ends before it can rewind.",
        "Put LoopEndTime within the clip.";
    Warning ComboOrder:
        "Input is never buffered, or is refused before it can advance the combo.",
        "Order the times: PreInputTime, DirectInputTime, InputLimitTime.";
    Warning LateCombo:
        "The motion ends first, so no combo goes on from it.",
        "Put DirectInputTime within the clip.";
    Warning ComboStep:
        "The server is told of an attack, and nothing plays.",
        "Register the step and its motion, or reserve fewer steps.";
    Warning NoWait:
        "A motion that ends has nothing to return to, so the actor freezes.",
        "Register a WAIT motion.";
    Warning NoStandUp:
        "The actor snaps upright, or stays down, instead of rising.",
        "Register the matching stand-up.";
    Warning HorseLacks:
        "The horse has no animation while its rider plays this.",
        "Give the horse that motion, with as many variants as its rider.";
    Warning HiddenVariant:
        "No roll picks it, so it never plays.",
        "Make the slot's weights positive, with a sum of 100.";
    Warning WeightsOver:
        "Rolls stop at 99, so later variants play less than their weights say.",
        "Make the slot's weights sum to 100.";
    Warning WeightsShort:
        "Variant 0 takes the rolls that are left over.",
        "Make the slot's weights sum to 100.";
    Warning SkippedRow:
        "The row registers nothing.",
        "Use a type that the client knows, in capitals.";
    Warning ShortRow:
        "The row takes what it lacks from the row before.",
        "Give a mode, a type, a file and a weight.";

    Note BlankRow:
        "The row before is registered again, so its slot has one more variant and draws a roll.",
        "Remove the blank line, or the line end after the last row.";
    Note Duration:
        "The motion lasts as long as its clip, but the next attack is timed by MotionDuration.",
        "Set MotionDuration to the clip's length.";
    Note NoMotions:
        "The race stands still and cannot react.",
        "Add a motion list, unless it is scenery.";
    Note AssumedFlags:
        "What the script registers under these flags is left out.",
        "Set those that your client has with --define NAME=1.";
    Note NotShipped:
        "Files of this kind are not checked, and MotionDuration stands in for a clip's length.",
        "Unpack them too, or list the clips in clips.yaml.";
}
