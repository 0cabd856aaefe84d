//! The `tabiya-train` binary.

fn main() -> std::process::ExitCode {
    tabiya_cli::train::main()
}
