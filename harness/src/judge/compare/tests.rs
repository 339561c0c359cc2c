use super::{Comparison, Failure, Shape};
use crate::Kind;
use crate::format::profile::{Profile, Strictness};
use crate::format::trace::{Lines, Reader};

/// Each line is `TICK ACTOR TYPE FIELDS`, with the fields as JSON.
fn trace(lines: &[&str]) -> String {
    let mut text = String::new();
    for line in lines {
        let [tick, actor, kind, fields] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        text +=
            &format!("{{\"tick\":{tick},\"actor\":\"{actor}\",\"type\":\"{kind}\",{fields}}}\n");
    }
    text + "{\"type\":\"end\",\"ticks\":200}\n"
}

fn compare(profile: impl Into<Profile>, golden: &[&str], subject: &[&str]) -> Option<Failure> {
    let texts = [golden, subject].map(trace);
    let [mut golden, mut subject] =
        (texts.each_ref()).map(|text| Lines::new(text.as_bytes(), Kind::Trace, None));
    let comparison = Comparison::whole(profile.into());
    let failure = comparison.run(
        &mut Reader::new(&mut golden),
        &mut Reader::new(&mut subject),
    );
    failure.unwrap()
}

fn shapes(strictness: Strictness, golden: &[&str], subject: &[&str]) -> Vec<String> {
    let differences = compare(strictness, golden, subject).map(|failure| failure.differences);
    let spelt = differences
        .iter()
        .flat_map(|all| all.iter())
        .map(|difference| {
            let shape = match difference.shape {
                Shape::Late(ticks) => format!("late {ticks}"),
                Shape::Early(ticks) => format!("early {ticks}"),
                ref other => other.name().into(),
            };
            format!("{} {} {shape}", difference.tick, difference.what())
        });
    spelt.collect()
}

#[test]
fn records_are_missing_extra_shifted_swapped_or_wrong() {
    let golden = [
        r#"1 a sound "file":"x""#,
        r#"5 a play "motion":"GENERAL/WAIT","blend":0.1,"speed":1"#,
        r#"20 a hit "victim":"b""#,
        r#"30 a sound "file":"y""#,
        r#"30 b sound "file":"z""#,
        r#"50 a play "motion":"GENERAL/RUN""#,
        r#"130 a shake "power":3"#,
    ];
    let subject = [
        r#"5 a play "motion":"GENERAL/WAIT","blend":0.15,"speed":2"#,
        r#"26 a hit "victim":"b""#,
        r#"30 b sound "file":"z""#,
        r#"30 a sound "file":"y""#,
        r#"50 a play "motion":"GENERAL/WALK""#,
        r#"100 a sound "file":"x""#,
        r#"128 a shake "power":3"#,
    ];
    assert_eq!(
        shapes(Strictness::Exact, &golden, &subject),
        [
            "1 record missing",
            "5 play.blend wrong",
            "5 play.speed wrong",
            "20 record late 6",
            "30 record swapped",
            "50 play.motion wrong",
            "100 record extra",
            "128 record early 2",
        ]
    );
}

#[test]
fn the_ticks_in_a_row_in_which_a_field_differs_are_one_difference() {
    let golden = [
        r#"0 a state "combo":0,"loops":1,"dead":false"#,
        r#"10 a state "combo":1"#,
        r#"40 a state "dead":true"#,
    ];
    let subject = [
        r#"0 a state "combo":0,"loops":2,"dead":false"#,
        r#"14 a state "combo":1"#,
        r#"37 a state "dead":true"#,
    ];
    assert_eq!(
        shapes(Strictness::Exact, &golden, &subject),
        ["0 loops wrong", "10 combo late 4", "37 dead early 3"]
    );
    assert_eq!(
        shapes(Strictness::Gameplay, &golden, &subject),
        ["0 loops wrong", "11 combo late 4", "37 dead early 3"]
    );
}

#[test]
fn slack_lets_a_record_pass_those_of_other_signals_only() {
    let golden = [
        r#"3 a sound "file":"x""#,
        r#"3 b sound "file":"x""#,
        r#"4 a sound "file":"x""#,
    ];
    let shifted = [
        r#"3 b sound "file":"x""#,
        r#"4 a sound "file":"x""#,
        r#"5 a sound "file":"x""#,
    ];
    assert_eq!(shapes(Strictness::Gameplay, &golden, &shifted), [""; 0]);

    let golden = [r#"3 a sound "file":"x""#, r#"4 a sound "file":"y""#];
    let reversed = [r#"3 a sound "file":"y""#, r#"4 a sound "file":"x""#];
    assert_eq!(
        shapes(Strictness::Gameplay, &golden, &reversed),
        ["3 record swapped"]
    );
}

#[test]
fn the_slack_can_be_set() {
    let golden = [
        r#"0 a state "combo":0"#,
        r#"9 a hold "x":0"#,
        r#"9 a state "combo":1"#,
    ];
    let subject = [
        r#"0 a state "combo":0"#,
        r#"12 a hold "x":0"#,
        r#"12 a state "combo":1"#,
    ];
    let with = |slack| Profile {
        slack: Some(slack),
        ..Strictness::Exact.into()
    };
    for (a, b) in [(&golden, &subject), (&subject, &golden)] {
        assert_eq!(compare(with(3), a, b), None);
        assert_eq!(compare(with(2), a, b).unwrap().differences.len(), 2);
    }
}

#[test]
fn a_fingerprint_hashes_what_is_exact_and_measures_the_rest() {
    let golden = [r#"0 a state "loops":1,"at":[0,0,0]"#];
    let of = |subject| {
        compare(Strictness::Exact, &golden, &[subject])
            .unwrap()
            .fingerprint
    };
    let known = of(r#"0 a state "loops":2,"at":[10.05,0,0]"#);
    let noisy = of(r#"0 a state "at":[10.07,0.01,0],"loops":2.0"#);
    assert_eq!(known.digest, noisy.digest);
    assert_eq!(known.errors["at"].total.round(), 2000.0);
    assert_ne!(
        known.digest,
        of(r#"0 a state "loops":3,"at":[10.05,0,0]"#).digest
    );
}
