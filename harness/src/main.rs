fn main() -> std::process::ExitCode {
    m2parity::cli::main()
}
