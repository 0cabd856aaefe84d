//! The `tabiya` binary.

fn main() -> std::process::ExitCode {
    tabiya_cli::main()
}
