//! Comparing two trace files without holding either in memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::Path;
use std::thread;

use super::{Comparison, Difference};
use crate::format::trace::{self, Lines, ReadAhead, Reader};
use crate::{Kind, Result};

/// Below this size, reading everything takes no time worth saving.
const LARGE: u64 = 4 << 20;
const BLOCK_BYTES: usize = 128 << 10;

impl Comparison {
    pub fn of_files(&self, golden: &Path, actual: &Path) -> Result<Option<Difference>> {
        if let Some(difference) = self.near_the_end(golden, actual) {
            return Ok(Some(difference));
        }
        let (golden, actual) = (
            trace::open(golden, Kind::Trace)?,
            trace::open(actual, Kind::Trace)?,
        );
        thread::scope(|scope| {
            self.run(
                &mut ReadAhead::new(scope, golden),
                &mut ReadAhead::new(scope, actual),
            )
        })
    }

    /// The difference between two large files that are the same bytes nearly to their end, without parsing those.
    /// Whatever would take the earlier ticks to settle, agreement included, is left to the full reading.
    fn near_the_end(&self, golden: &Path, actual: &Path) -> Option<Difference> {
        let size = |path: &Path| {
            path.metadata()
                .ok()
                .filter(|metadata| metadata.is_file())
                .map(|metadata| metadata.len())
        };
        let size = size(golden)?.max(size(actual)?);
        if size < LARGE || self.profile.has_slack() {
            return None;
        }
        let open = |path| {
            File::open(path)
                .map(|file| BufReader::with_capacity(BLOCK_BYTES, file))
                .ok()
        };
        let mut files = [open(golden)?, open(actual)?];
        let shared = shared_lines(&mut files)
            .ok()
            .filter(|&shared| shared > size / 10 * 9)?;
        files
            .iter_mut()
            .try_for_each(|file| file.seek(SeekFrom::Start(shared)).map(drop))
            .ok()?;
        let [mut golden, mut actual] = files.map(|file| Lines::new(file, Kind::Trace, None));
        let findings = self
            .walk(
                &mut Reader::new(&mut golden),
                &mut Reader::new(&mut actual),
                false,
            )
            .ok()?;
        if findings.has_one_sided_state {
            None
        } else {
            findings.into_difference()
        }
    }
}

/// The length of the whole lines with which both files begin.
fn shared_lines([a, b]: &mut [BufReader<File>; 2]) -> io::Result<u64> {
    let (mut read, mut lines_end) = (0, 0);
    loop {
        let (ours, theirs) = (a.fill_buf()?, b.fill_buf()?);
        let length = ours.len().min(theirs.len());
        let same = match ours[..length] == theirs[..length] {
            true => length,
            false => ours
                .iter()
                .zip(theirs)
                .take_while(|(ours, theirs)| ours == theirs)
                .count(),
        };
        lines_end =
            memchr::memrchr(b'\n', &ours[..same]).map_or(lines_end, |end| read + end as u64 + 1);
        if same < length || length == 0 {
            return Ok(lines_end);
        }
        read += length as u64;
        a.consume(length);
        b.consume(length);
    }
}
