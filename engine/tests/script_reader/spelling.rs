//! How a script is saved and spelt: line ends, encodings, and the two ways of reading a call.

use bstr::ByteSlice;
use m2parity_engine::resource::script::Call;

use crate::{calls, run, run_folder, run_with};

#[test]
fn line_ends_marks_and_comments_change_nothing() {
    let edited = |edit: fn(Vec<u8>) -> Vec<u8>| run_folder("tests/scripts/modded", edit).unwrap();
    let plain = edited(|bytes| bytes);
    assert_eq!(edited(|bytes| bytes.replace("\n", "\r\n")), plain);
    assert_eq!(edited(|bytes| bytes.replace("\n", "\r")), plain);
    assert_eq!(
        edited(|bytes| [b"\xEF\xBB\xBF", bytes.trim_ascii_end()].concat()),
        plain
    );
    assert_eq!(
        edited(|bytes| bytes.replace(":\n", b": # it's \xB0\xA1\xB0\n")),
        plain
    );
}

#[test]
fn a_call_alone_on_its_line_is_read_as_any_other() {
    for arguments in [
        "1",
        "010",
        "1 + x + chr.MOTION_RUN",
        "1,",
        "1, 'a', \"b\"",
        "0x10",
        "1L",
        "1.5",
        "1 .real",
        "True",
        "'a' 'b'",
        "''+'a'",
        "'a\\'",
        "x.y",
        "x, x = 1",
        "1 +",
        ", 1",
        "1)(2",
        "09",
        "99999999999999999999",
        "1,\n 2",
        "",
    ] {
        let with = |end: &str| {
            run(&format!(
                "x = 2\nrace(1){end}\nrace({arguments}){end}\nrace(3)"
            ))
        };
        assert_eq!(with(""), with(";"), "{arguments}");
    }
}

#[test]
fn strings_are_windows_949() {
    let outcome = run_with(b"chrmgr.SetPathName('\xB0\xA1/')", "", &[]);
    assert_eq!(calls(outcome), [Call::SetPathName("\u{AC00}/".into())]);
}
