//! The `tabiya-train` binary.

fn main() -> std::process::ExitCode {
    tabiya_training::main()
}
