use super::*;

fn lines_of(source: &[u8]) -> Vec<&[u8]> {
    lines(source).collect()
}

/// The values of a top-level key, with `|` between them.
fn values(source: &str, key: &str) -> Option<String> {
    let document = Document::parse(source.as_bytes()).unwrap();
    let entry = document.root().entry(key)?;
    Some(decode(&entry.values.join(&b'|')))
}

fn quirks(source: &[u8]) -> Vec<Quirk> {
    let document = Document::parse(source).unwrap();
    document.quirks.iter().map(|&(quirk, _)| quirk).collect()
}

#[test]
fn a_break_swallows_one_more() {
    assert_eq!(lines_of(b"a\r\nb\n\nc\rd"), [b"a", b"b", b"c", b"d"]);
    assert_eq!(lines_of(b"a\n\n\nb\n"), [&b"a"[..], b"", b"b", b""]);
}

#[test]
fn a_lone_high_byte_takes_the_break_with_it() {
    assert_eq!(lines_of(b"\xB0\xA1\nb"), [&b"\xB0\xA1"[..], b"b"]);
    assert_eq!(lines_of(b"\xB0\nb"), [b"\xB0\nb"]);
    assert_eq!(quirks(b"a \xB0\nb"), [Quirk::JoinedLine]);
}

#[test]
fn an_editors_lines_count_every_break() {
    let index = LineIndex::new(b"a\n\nb\r\nc");
    assert_eq!(
        [0, 2, 3, 6].map(|offset| index.line_at(offset)),
        [1, 2, 3, 4]
    );
    assert_eq!(LineIndex::new(b"a\rb").line_at(2), 2);
}

#[test]
fn quotes_hold_gaps_and_an_unclosed_one_loses_its_line() {
    assert_eq!(values("key\t\"a b\" c", "key").unwrap(), "a b|c");
    assert_eq!(values("key a b\"", "key").unwrap(), "a|b\"");
    assert_eq!(values("key \"a\nkey 2", "key").unwrap(), "2");
    assert_eq!(quirks(b"key \"a"), [Quirk::UnclosedQuote]);
}

#[test]
fn keys_ignore_case_and_the_first_wins() {
    assert_eq!(values("Key 1\nKEY 2", "key").unwrap(), "1");
    assert_eq!(values("// a note", "//").unwrap(), "a|note");
    assert_eq!(values("\u{FEFF}key 1", "key"), None);
}

#[test]
fn a_list_takes_every_token_up_to_its_brace() {
    let source = "List Points\n{\n1 2\n{ 9\n3\n} 9\nafter 4";
    assert_eq!(values(source, "points").unwrap(), "1|2|3");
    assert_eq!(values(source, "after").unwrap(), "4");
}

#[test]
fn groups_nest_and_are_numbered_with_two_digits_or_more() {
    let source = b"group Outer\n{\nGroup Event1\n{\n}\nGroup event00\n{\nkey 1\n}\n}\nafter 2";
    let document = Document::parse(source).unwrap();
    let outer = document.root().child("outer").unwrap();
    let events = outer.numbered_children("Event", 2);
    assert!(events[0].unwrap().entry("key").is_some());
    assert!(events[1].is_none());
    assert!(document.root().entry("after").is_some());
    assert_eq!(document.quirks, []);
}

#[test]
fn reading_stops_at_a_group_that_ends_unbalanced() {
    let source = "Group A\n{\nbare\n}\nafter 1";
    assert_eq!(
        quirks(source.as_bytes()),
        [Quirk::BareKey, Quirk::Unbalanced]
    );
    assert_eq!(values(source, "after"), None);
    assert_eq!(
        quirks(b"Group A {\n}"),
        [Quirk::BadHeader, Quirk::Unbalanced]
    );
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth| "Group A\n{\n".repeat(depth);
    assert!(Document::parse(nested(MAX_NESTING).as_bytes()).is_ok());
    let failure = Document::parse(nested(MAX_NESTING + 1).as_bytes()).unwrap_err();
    assert_eq!(failure.cause, Cause::NestedTooDeep);
}

#[test]
fn a_number_is_the_longest_prefix_that_reads_as_one() {
    assert_eq!(float_prefix(b"-1.5e1f"), (-15.0, 6));
    assert_eq!(float_prefix(b"0,25"), (0.0, 1));
    assert_eq!(float_prefix(b"x1"), (0.0, 0));
    assert_eq!(integer_prefix(b"+12.9"), (12, 3));
    assert_eq!(integer_prefix(b"-"), (0, 0));
    assert_eq!(integer_prefix(b"-99999999999"), (i32::MIN, 12));
}
