//! The `sprague` program of the wheel. Built here, it shares the compiled library with the module.

fn main() -> std::process::ExitCode {
    sprague::cli::main(std::env::args_os()).into()
}
