//! The `tabiya-train` binary.

fn main() -> std::process::ExitCode {
    tabiya::training::main()
}
