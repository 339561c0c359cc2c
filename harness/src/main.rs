fn main() -> std::process::ExitCode {
    m2parity::internals::main()
}
