//! The C++ examples and their header.

use std::process::Command;

use crate::support::{Ran, Sandbox};
use crate::{
    Test, assert_game_verdicts, assert_odd_id_survives, assert_upgrades, assert_verdicts,
    build_once, initialised, loses_the_generator,
};

pub const TESTS: &[(&str, Test)] = &[
    ("actor_example", actor_example),
    ("game_example", game_example),
    ("rollback", rollback),
    ("header", header),
    ("first_release", first_release),
];

fn strict(level: &str) -> Sandbox {
    let sandbox = initialised("cpp", level);
    let warnings = "g++ -Wall -Wextra -Wpedantic -Werror ";
    sandbox.edit("m2parity.toml", "g++ ", warnings);
    sandbox
}

fn actor_example() {
    let sandbox = strict("actor");
    let logs = "std::puts(\"a log line\");\nstd::fflush(stdout);\nactor.time = ";
    sandbox.edit("parity/adapter.cpp", "actor.time = ", logs);
    build_once(&sandbox, "queue/chain");
    let transports: &[&str] = if cfg!(windows) {
        &["stdio"]
    } else {
        &["stdio", "tcp"]
    };
    for transport in transports {
        let failures = ["queue/remote-ignores-damage"];
        assert_verdicts(&sandbox, &["--transport", transport], 55, &failures);
    }
    assert_odd_id_survives(&sandbox);

    sandbox.run(&["export", "传奇", "queue/chain"]).exits(0);
    let check = ["check", "queue/chain", "--assets", "传奇/assets/lab"];
    sandbox.run(&check).exits(0).says("1 partial");
}

fn game_example() {
    let sandbox = strict("game");
    build_once(&sandbox, "remote/wait");
    assert_game_verdicts(&sandbox, &[]);
}

fn rollback() {
    let restores_generator = r#"dice_.state = std::stoll(state["dice"].text());"#;
    let sandbox = initialised("cpp", "actor");
    loses_the_generator(&sandbox, "parity/adapter.cpp", restores_generator);
}

/// It is C++20 too, spells bytes both ways, and names the flags that an x87 build lacks.
fn header() {
    let sandbox = initialised("cpp", "actor");
    let program = r#"#include "parity/m2parity.hpp"
        int main() {
            const auto bytes = m2parity::Json("07Ff00").bytes();
            std::puts(m2parity::Json::hex(bytes.data(), bytes.size()).text().c_str());
        }"#;
    sandbox.write("hex.cpp", program);
    let compile = |flags: &[&str]| {
        let mut compiler = Command::new("g++");
        compiler.current_dir(sandbox.path("")).args(flags);
        Ran::of(compiler.args(["-Wall", "-Werror", "-o", "hex", "hex.cpp"]))
    };
    compile(&["-std=c++20"]).exits(0);
    Ran::of(&mut Command::new(sandbox.path("hex"))).says("07ff00");
    if cfg!(target_arch = "x86_64") {
        let x87 = compile(&["-std=c++17", "-mfpmath=387", "-E"]);
        x87.exits(1).says("-msse2 -mfpmath=sse");
    }
}

fn first_release() {
    assert_upgrades("cpp", "parity/m2parity.hpp");
}
