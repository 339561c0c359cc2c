//! The C# examples and their protocol file.

use std::process::Command;

use crate::support::{Ran, Sandbox};
use crate::{
    Test, assert_game_verdicts, assert_odd_id_survives, assert_verdicts, build_once, initialised,
    loses_the_generator,
};

pub const TESTS: &[(&str, Test)] = &[
    ("actor_example", actor_example),
    ("game_example", game_example),
    ("rollback", rollback),
    ("exceptions", exceptions),
    ("unitys_language_and_library", unitys_language_and_library),
];

const ADAPTER: &str = "parity/Adapter.cs";
const PROJECT: &str = "parity/Adapter.csproj";

fn dotnet(sandbox: &Sandbox, arguments: &[&str]) -> Ran {
    let mut dotnet = Command::new("dotnet");
    Ran::of(dotnet.args(arguments).current_dir(sandbox.path("")))
}

/// With no warnings, in a culture that writes 0,5, and with a port that prints.
fn strict_and_german(level: &str) -> Sandbox {
    let sandbox = initialised("csharp", level);
    sandbox.edit("m2parity.toml", "--nologo", "--nologo -warnaserror");
    let in_german = r#"public static void Main()
        {
            System.Globalization.CultureInfo.CurrentCulture = new("de-DE");
            if ($"{0.5}" != "0,5") throw new Exception("this is not German");
            Serve();
        }
        private static void Serve() =>"#;
    sandbox.edit(ADAPTER, "public static void Main() =>", in_german);
    let logs = r#"Console.WriteLine("a log line"); _stage = new Stage("#;
    sandbox.edit(ADAPTER, "_stage = new Stage(", logs);
    sandbox
}

fn actor_example() {
    let sandbox = strict_and_german("actor");
    build_once(&sandbox, "queue/chain");
    for transport in ["stdio", "tcp"] {
        let failures = ["queue/remote-ignores-damage"];
        assert_verdicts(&sandbox, &["--transport", transport], 55, &failures);
    }
    assert_odd_id_survives(&sandbox);
    sandbox.run(&["baseline", "queue"]).exits(0);
    sandbox.run(&["check", "queue"]).exits(0);
}

fn game_example() {
    let sandbox = strict_and_german("game");
    build_once(&sandbox, "remote/wait");
    assert_game_verdicts(&sandbox, &["--rollback", "3"]);
}

fn rollback() {
    let restores_generator = r#"_stage.RollState = Snapshot.Load<long>(state["rolls"]);"#;
    loses_the_generator(&initialised("csharp", "actor"), ADAPTER, restores_generator);
}

fn exceptions() {
    let sandbox = initialised("csharp", "actor");
    let throws = r#"if (End > 0) throw new InvalidOperationException("no hold");"#;
    sandbox.edit("parity/ExampleActor.cs", "End += 3;", throws);
    let ran = sandbox.run(&["check", "duration", "--format", "json"]);
    let ran = ran.exits(2).says("no hold").says("ExampleActor.cs:line");
    assert_eq!(ran.case("duration/held-poses")["status"], "error");
    assert_eq!(ran.case("duration/speed")["status"], "partial");
}

/// All of it is formatted, and compiles as C# 9 against .NET Standard 2.1.
fn unitys_language_and_library() {
    for level in ["actor", "game"] {
        let sandbox = initialised("csharp", level);
        sandbox.edit(PROJECT, "net$(NETCoreAppMaximumVersion)", "netstandard2.1");
        sandbox.edit(PROJECT, ">Exe<", ">Library<");
        let build = ["build", "parity", "-warnaserror", "--disable-build-servers"];
        dotnet(&sandbox, &build).exits(0);
        let format = ["format", PROJECT, "--verify-no-changes", "--no-restore"];
        dotnet(&sandbox, &format).exits(0);
    }
}
