//! `include_dir!` does not tell cargo what it read, so a new or changed case would leave the embedded suite stale.

fn main() {
    println!("cargo::rerun-if-changed=cases");
    println!("cargo::rerun-if-changed=golden");
}
