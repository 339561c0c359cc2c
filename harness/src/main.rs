/// glibc's holds on to four times the memory that a large suite needs, and is slower.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    m2parity::internals::main()
}
