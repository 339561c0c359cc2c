//! Reading JSON Lines into a trace, whole or a tick at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bstr::{ByteSlice, Finder};
use flate2::bufread::MultiGzDecoder;
use m2parity_engine::{Field, FieldVisitor, Name, Value};

use super::{Recorder, Sends, Tick, Ticks, Trace, line};
use crate::format::{files, limits};
use crate::{Error, Kind, Result};

/// As the goldens spell it. No text can hold this, since its quotes would be escaped.
static STATE_TYPE: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""type":"state""#));

const BUFFER_BYTES: usize = 64 << 10;

/// The lines of a file or a stream that are not blank, without line ends or a byte-order mark.
pub struct Lines<R> {
    input: R,
    buffer: Vec<u8>,
    /// The part of `buffer` that is the line proper.
    current: Range<usize>,
    number: usize,
    bytes: u64,
    /// What errors are, and where.
    kind: Kind,
    file: Option<PathBuf>,
}

/// Opens a trace file, which is compressed if its name ends in `.gz`.
pub fn open(path: &Path, kind: Kind) -> Result<Lines<Box<dyn BufRead + Send>>> {
    let file = BufReader::with_capacity(BUFFER_BYTES, File::open(path).map_err(Error::io(path))?);
    let input: Box<dyn BufRead + Send> =
        match path.extension().is_some_and(|extension| extension == "gz") {
            true => Box::new(BufReader::with_capacity(
                BUFFER_BYTES,
                MultiGzDecoder::new(file),
            )),
            false => Box::new(file),
        };
    Ok(Lines::new(input, kind, Some(path)))
}

impl<R: BufRead> Lines<R> {
    /// Its errors are of `kind`, and name `file`.
    pub fn new(input: R, kind: Kind, file: Option<&Path>) -> Self {
        Self {
            input,
            buffer: Vec::new(),
            current: 0..0,
            number: 0,
            bytes: 0,
            kind,
            file: file.map(Into::into),
        }
    }

    /// The source, which may have been read past the current line.
    pub fn input(&mut self) -> &mut R {
        &mut self.input
    }

    /// Counts lines and bytes from here on, as for a new file.
    pub fn restart(&mut self) {
        (self.number, self.bytes) = (0, 0);
    }

    /// The number of the line last read.
    pub fn number(&self) -> usize {
        self.number
    }

    /// An error at the line last read.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error {
            file: self.file.clone(),
            ..self.kind.error(cause).at_line(self.number.max(1))
        }
    }

    /// The line last read.
    pub fn current(&self) -> &[u8] {
        &self.buffer[self.current.clone()]
    }

    fn trim(&mut self) {
        let line = self.buffer.trim_ascii_end();
        let unmarked = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line);
        self.current = line.len() - unmarked.trim_ascii_start().len()..line.len();
    }

    /// Gives the line's length, which is past the limit if it has been cut off there.
    fn read_to_line_end(&mut self) -> io::Result<usize> {
        self.current = 0..0;
        self.buffer.clear();
        // For a short line that is at hand, `read_until` takes twice as long.
        let at_hand = self.input.fill_buf()?;
        if at_hand.is_empty() {
            return Ok(0);
        }
        if let Some(end) = at_hand.find_byte(b'\n') {
            self.buffer.extend_from_slice(&at_hand[..=end]);
            self.input.consume(end + 1);
            return Ok(end + 1);
        }
        let mut limited = (&mut self.input).take(limits::LINE_BYTES as u64 + 1);
        limited.read_until(b'\n', &mut self.buffer)
    }

    /// Moves to the next line, or says that there is none.
    pub fn advance(&mut self) -> Result<bool> {
        let began = self.bytes;
        loop {
            let read = self.read_to_line_end();
            self.number += usize::from(!matches!(read, Ok(0)));
            match read.map_err(|error| self.failed(error))? {
                0 => return Ok(false),
                length if length > limits::LINE_BYTES => {
                    return Err(self.error(format!(
                        "a line is longer than the limit of {} MiB",
                        limits::LINE_BYTES >> 20
                    )));
                }
                length => self.bytes += length as u64,
            }
            if self.bytes > limits::TRACE_BYTES {
                return Err(self.error(format!(
                    "larger than the limit of {} GiB",
                    limits::TRACE_BYTES >> 30
                )));
            }
            self.trim();
            if !self.current.is_empty() {
                if self.kind == Kind::Protocol && !self.buffer.is_ascii() {
                    self.excuse_code_page();
                }
                return Ok(true);
            }
            if self.bytes - began > limits::LINE_BYTES as u64 {
                return Err(self.error(format!(
                    "blank lines go on past the limit of {} MiB",
                    limits::LINE_BYTES >> 20
                )));
            }
        }
    }

    /// A subject's name and its error messages may be in its system's code page, such as GBK.
    /// Nothing is judged by them.
    fn excuse_code_page(&mut self) {
        let has = |key| self.buffer.contains_str(key);
        if has("\"message\"") || has("\"protocol\"") {
            self.buffer = String::from_utf8_lossy(&self.buffer).as_bytes().into();
            self.trim();
        }
    }

    /// The line last read, as text.
    pub fn text(&self) -> Result<&str> {
        str::from_utf8(self.current()).map_err(|_| {
            let cause = "this is not UTF-8 text; traces are UTF-8, and end in .gz if compressed";
            self.error(files::utf16_complaint(self.current()).unwrap_or(cause))
        })
    }

    /// A source may say what went wrong in an [`Error`] of its own.
    fn failed(&self, error: io::Error) -> Error {
        error
            .downcast()
            .unwrap_or_else(|error: io::Error| match error.kind() {
                io::ErrorKind::UnexpectedEof => self.error("the compressed file is cut short"),
                _ => self.error(error),
            })
    }
}

/// Reads one trace from lines.
pub struct Reader<'a, R> {
    lines: &'a mut Lines<R>,
    recorder: Recorder,
    fields: Vec<(Field, Value<'static>)>,
    /// Whether the `end` record has been read.
    ended: bool,
    /// Whether anything may follow it.
    is_stream: bool,
    skips_state: bool,
    /// The tick that [`Ticks::next_tick`] gives next, and how many bytes had been read when the
    /// newest began.
    next: u32,
    tick_began: u64,
}

impl<'a, R: BufRead> Reader<'a, R> {
    /// For a file, which must end with its trace.
    pub fn new(lines: &'a mut Lines<R>) -> Self {
        Self {
            lines,
            recorder: Recorder::default(),
            fields: Vec::new(),
            ended: false,
            is_stream: false,
            skips_state: false,
            next: 0,
            tick_began: 0,
        }
    }

    /// For a conversation, which goes on after the trace. A subject may also answer with `error`.
    pub fn in_stream(lines: &'a mut Lines<R>) -> Self {
        Self {
            is_stream: true,
            ..Self::new(lines)
        }
    }

    /// With this treatment of `send`s.
    pub(crate) fn with(mut self, sends: Sends) -> Self {
        self.recorder.sends = sends;
        self
    }

    /// Passes over state where it can, unparsed, for whoever wants only the other records.
    pub(crate) fn without_state(mut self) -> Self {
        self.skips_state = true;
        self
    }

    /// Numbers these actors first, in this order.
    pub(crate) fn knowing(mut self, actors: &[Name]) -> Self {
        for actor in actors {
            self.recorder.index_of(actor);
        }
        self
    }

    /// Reads up to the `end` record.
    pub fn into_trace(mut self) -> Result<Trace> {
        while !self.ended {
            self.read_line()?;
        }
        Ok(self.recorder.finish())
    }

    fn read_line(&mut self) -> Result<()> {
        if !self.lines.advance()? {
            return Err(self
                .lines
                .error("the trace is cut short: it has no `end` record"));
        }
        if self.skips_state && STATE_TYPE.find(self.lines.current()).is_some() {
            return Ok(());
        }
        let (lines, recorder) = (&*self.lines, &mut self.recorder);
        let text = lines.text()?;
        let head = line::parse(text, &mut self.fields).map_err(|cause| lines.error(cause))?;
        if head.kind == "end" {
            return self.end(head.ticks);
        }
        if head.kind == "error" && self.is_stream {
            return Err(crate::format::protocol::reported_error(text));
        }
        let (tick, latest) = (
            head.tick
                .ok_or_else(|| lines.error("the record has no `tick`"))?,
            recorder.trace.ticks,
        );
        if tick < latest {
            return Err(lines.error(format!(
                "tick {tick} comes after tick {latest}; records go in the order of their ticks"
            )));
        }
        if tick > latest {
            (recorder.trace.ticks, self.tick_began) = (tick, lines.bytes);
        }
        if tick >= limits::TICKS
            || lines.bytes - self.tick_began > limits::TICK_BYTES
            || recorder.trace.actors.len() > 2 * limits::ACTORS
        {
            let (ticks, size, actors) = (limits::TICKS, limits::TICK_BYTES >> 20, limits::ACTORS);
            return Err(lines.error(format!(
                "past the limits of {ticks} ticks, {size} MiB in one tick and {actors} actors"
            )));
        }
        if head.kind == "state" {
            let actor = recorder.index_of(
                &head
                    .actor
                    .ok_or_else(|| lines.error("a `state` needs an `actor`"))?,
            );
            let mut state = recorder.of(actor);
            self.fields
                .drain(..)
                .for_each(|(field, value)| state.field(field, value));
        } else {
            recorder.read_record(head.actor.as_deref(), &head.kind, text);
        }
        Ok(())
    }

    fn end(&mut self, ticks: Option<u32>) -> Result<()> {
        let trace = &mut self.recorder.trace;
        let ticks = ticks.filter(|&ticks| ticks <= limits::TICKS);
        let ticks = ticks.ok_or_else(|| {
            self.lines.error(format!(
                "`end` needs `ticks`, up to the limit of {}",
                limits::TICKS
            ))
        })?;
        let is_empty = trace.actors.is_empty() && trace.records.is_empty() && trace.ticks == 0;
        if ticks <= trace.ticks && !is_empty {
            return Err(self.lines.error(format!(
                "`end` says {ticks} ticks, but there is a record of tick {}",
                trace.ticks
            )));
        }
        (trace.ticks, self.ended) = (ticks, true);
        if !self.is_stream && self.lines.advance()? {
            return Err(self.lines.error("there is more after the `end` record"));
        }
        Ok(())
    }
}

impl<R: BufRead> Ticks for Reader<'_, R> {
    fn next_tick(&mut self) -> Result<Option<Tick<'_>>> {
        let (number, trace) = (self.next, &mut self.recorder.trace);
        trace
            .records
            .drain(..trace.records.partition_point(|line| line.tick < number));
        trace
            .changes
            .drain(..trace.changes.partition_point(|change| change.tick < number));
        while !self.ended && self.recorder.trace.ticks <= number {
            self.read_line()?;
        }
        self.next += 1;
        Ok((number < self.recorder.trace.ticks)
            .then(|| self.recorder.trace.tail(number).split_off()))
    }
}
