//! A subject that misbehaves costs that case only, and leaves no process behind.

use std::io::{BufRead, BufReader, Read};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{BINARY, Ran, Sandbox};

const CASES: [&str; 3] = ["key/own-mode", "pick/seed-1", "queue/chain"];
const VICTIM: &str = CASES[1];
const TRANSPORTS: [&str; 2] = ["stdio", "tcp"];
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Three cases, and a config whose subject is unruly.py with these arguments.
pub fn unruly(arguments: &str) -> Sandbox {
    let sandbox = Sandbox::with_cases(&CASES);
    sandbox.write("unruly.py", include_str!("unruly.py"));
    sandbox.write(
        "m2parity.toml",
        format!("subject = '{PYTHON} unruly.py {arguments}'\njobs = 1\n"),
    );
    sandbox
}

#[track_caller]
fn costs_one_case(fault: &str, options: &[&str], causes: &[&str]) {
    let sandbox = unruly(&format!("{fault} {VICTIM}"));
    for transport in TRANSPORTS {
        let ran = sandbox
            .run(
                &[
                    &["check", "--format", "json", "--transport", transport],
                    options,
                ]
                .concat(),
            )
            .exits(2);
        assert_eq!(
            CASES.map(|id| ran.case(id)["status"].clone()),
            ["pass", "error", "pass"],
            "{}",
            ran.text()
        );
        let ran = causes.iter().fold(ran, |ran, cause| ran.says(cause));
        // A second `end` is no error in itself, so nothing was stopped to hear its last words.
        if fault != "late-end" {
            ran.says("about to misbehave");
        }
    }
}

#[test]
fn a_crash() {
    costs_one_case("crash", &[], &["the subject exited", "the port fell over"]);
}

#[test]
fn an_early_exit() {
    costs_one_case("exit", &[], &["no `end` record", "the subject exited"]);
}

#[test]
fn a_hang() {
    costs_one_case(
        "hang",
        &["--timeout", "4"],
        &["did not finish its answer", "--timeout"],
    );
}

#[test]
fn half_a_line() {
    costs_one_case("half-line", &[], &["the line is cut short", ": 3)"]);
}

#[test]
fn a_flood() {
    costs_one_case("flood", &[], &["flooding"]);
}

#[test]
fn an_endless_line() {
    costs_one_case("endless-line", &[], &["longer than the limit of 16 MiB"]);
}

#[test]
fn log_noise_in_an_answer() {
    costs_one_case("noise", &[], &["not a JSON record: `Loading shaders...`"]);
}

#[test]
fn a_line_after_the_end() {
    costs_one_case("twice", &[], &["went on after the end of an answer"]);
}

#[test]
fn an_error_message() {
    costs_one_case("complain", &[], &["reported an error: no such clip"]);
}

#[test]
fn an_error_message_in_a_legacy_code_page() {
    costs_one_case("gbk-complaint", &[], &["reported an error: no clip"]);
}

#[test]
fn a_crash_after_the_end() {
    costs_one_case("late-crash", &[], &["after this case's end", "139"]);
}

#[test]
fn output_that_comes_well_after_the_end() {
    for fault in ["late-noise", "late-end", "late-record"] {
        costs_one_case(fault, &[], &["the subject went"]);
    }
}

#[test]
fn harmless_habits_cost_nothing() {
    for fault in ["crlf", "bom", "banner", "chatter", "gbk", "stay"] {
        for transport in TRANSPORTS {
            let ran = unruly(fault)
                .run(&["check", "--format", "json", "--transport", transport])
                .exits(0);
            assert_eq!(
                CASES.map(|id| ran.case(id)["status"].clone()),
                ["pass"; 3],
                "{fault}"
            );
        }
    }
}

#[test]
fn a_wrong_token_is_refused() {
    unruly("wrong-token")
        .run(&["check", "--transport", "tcp"])
        .exits(2)
        .says("is not the value of M2PARITY_TOKEN");
}

#[test]
fn a_subject_that_cannot_start_is_reported_once() {
    for transport in TRANSPORTS {
        let ran = Sandbox::new()
            .run(&[
                "check",
                "--subject",
                "no-such-program",
                "--transport",
                transport,
            ])
            .exits(2);
        assert_eq!(
            ran.says("no-such-program")
                .text()
                .matches("the subject exited")
                .count(),
            1
        );
    }
}

/// A port to which the subject's child stays connected for as long as it lives.
struct Witness(TcpListener);

impl Witness {
    fn of(command: &mut Command) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        command.env(
            "WITNESS_PORT",
            listener.local_addr().unwrap().port().to_string(),
        );
        Self(listener)
    }

    fn child(&self) -> TcpStream {
        self.0.accept().unwrap().0
    }
}

#[track_caller]
fn assert_gone(mut child: TcpStream) {
    child
        .set_read_timeout(Some(Duration::from_secs(20)))
        .unwrap();
    let end = child.read(&mut [0]).map_err(|error| error.kind());
    assert!(
        matches!(end, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)),
        "the child lives on"
    );
}

#[test]
fn children_are_stopped_however_the_subject_ends() {
    for (fault, status) in [("sound-with-child", 0), ("crash-with-child", 2)] {
        for transport in TRANSPORTS {
            let sandbox = unruly(&format!("{fault} {VICTIM}"));
            let mut command = sandbox.command(&["check", "--transport", transport]);
            let witness = Witness::of(&mut command);
            Ran::of(&mut command).exits(status).says(if status == 0 {
                "3 passed"
            } else {
                "the port fell over"
            });
            assert_gone(witness.child());
        }
    }
}

#[test]
fn children_die_with_us_when_we_are_killed() {
    let sandbox = unruly(&format!("hang-with-child {VICTIM}"));
    let mut command = sandbox.command(&["check"]);
    let witness = Witness::of(&mut command);
    let mut check = command.spawn().unwrap();
    let child = witness.child();
    check.kill().unwrap();
    check.wait().unwrap();
    assert_gone(child);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_results_so_far_and_stops_every_process() {
    for transport in TRANSPORTS {
        let sandbox = unruly(&format!("hang-with-child {VICTIM}"));
        let mut command = sandbox.command(&["check", "--format", "json", "--transport", transport]);
        let witness = Witness::of(&mut command);
        let check = command.stdout(Stdio::piped()).spawn().unwrap();
        let child = witness.child();
        Ran::of(Command::new("sh").args(["-c", &format!("kill -INT {}", check.id())])).exits(0);
        let output = check.wait_with_output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let ran = Ran {
            status: output.status.code(),
            stdout,
            stderr: String::new(),
        }
        .exits(130);
        assert_eq!(ran.case(CASES[0])["status"], "pass");
        assert_eq!(ran.json()["cases"].as_array().unwrap().len(), 1);
        assert_gone(child);
    }
}

#[test]
fn the_log_has_both_sides_of_each_connection() {
    let sandbox = unruly(&format!("half-line {VICTIM}"));
    sandbox.run(&["check", "--log", "talk.log"]).exits(2);
    let log = sandbox.read("talk.log");
    let starts = [
        r#"1< {"type": "hello""#,
        r#"1> {"type":"case","id":"key/own-mode""#,
        r#"1< {"type": "end""#,
        r#"1> {"type":"case","id":"pick/seed-1""#,
        r#"1< {"tick": 0"#,
        r#"2< {"type": "hello""#,
        r#"2> {"type":"bye"}"#,
    ];
    let mut lines = log.lines();
    for start in starts {
        assert!(
            lines.any(|line| line.starts_with(start)),
            "no `{start}` at its place in:\n{log}"
        );
    }
}

#[test]
fn attach_waits_for_a_subject_that_the_user_starts() {
    let sandbox = Sandbox::with_cases(&CASES);
    let mut command = sandbox.command(&["check", "--attach", "--timeout", "0.001"]);
    let mut check = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut notes, mut note) = (BufReader::new(check.stderr.take().unwrap()), String::new());
    notes.read_line(&mut note).unwrap();
    let variables: Vec<_> = note
        .split_whitespace()
        .filter_map(|word| word.split_once('='))
        .collect();
    assert_eq!(variables.len(), 2, "{note}");
    Ran::of(Command::new(BINARY).arg("serve").envs(variables)).exits(0);
    let output = check.wait_with_output().unwrap();
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stdout).contains("3 passed"),
        "{output:?}"
    );
}

#[test]
fn run_prints_a_subjects_trace_or_its_last_words() {
    let sandbox = unruly(&format!("crash {VICTIM}"));
    let subject = format!("{PYTHON} unruly.py wrong-motion");
    sandbox.write(
        "mine.jsonl",
        sandbox
            .run(&["run", VICTIM, "--subject", &subject])
            .exits(0)
            .stdout,
    );
    sandbox
        .run(&["diff", &format!("golden/{VICTIM}.jsonl"), "mine.jsonl"])
        .exits(1)
        .says("play.blend");
    sandbox
        .run(&["run", VICTIM, "--configured"])
        .exits(2)
        .says("the port fell over");
}
