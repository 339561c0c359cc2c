//! `include_dir!` does not tell cargo what it read, so a change there would not cause a rebuild.

fn main() {
    for folder in ["cases", "golden", "harness/src/words/catalogue"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
