//! Fuzzes the reader that the variable READER names.

#![no_main]

#[path = "../tests/cli/readers.rs"]
mod readers;

use std::sync::LazyLock;

static READER: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("READER").expect("READER names a reader");
    readers::ALL
        .iter()
        .find(|(known, _)| *known == name)
        .expect("READER names a reader")
        .1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| READER(input));
