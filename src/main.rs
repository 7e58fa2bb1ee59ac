//! The `gridcast` program.

fn main() -> std::process::ExitCode {
    gridcast::cli::main()
}
