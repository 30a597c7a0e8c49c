//! Running the real binary.

#![allow(dead_code, reason = "each test file uses its own share of these")]

use std::process::Command;
use std::sync::{Arc, Once};

/// The program, ready to be given arguments.
pub fn program() -> Command {
    // A shell's background job ignores SIGINT, and so would the program. A handler is not inherited.
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        let always = Arc::new(true.into());
        signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always)
            .expect("SIGINT can be caught");
    });
    Command::new(env!("CARGO_BIN_EXE_sprague"))
}

/// What a call printed, and its exit code.
pub struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn call(arguments: &[&str]) -> Ended {
    let output = program().args(arguments).output().expect("the program starts");
    let text = |bytes| String::from_utf8(bytes).expect("the program prints UTF-8");
    Ended { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// The output of a call that must succeed.
pub fn stdout(arguments: &[&str]) -> String {
    let ended = call(arguments);
    assert_eq!(ended.code, Some(0), "{arguments:?}: {}", ended.stderr);
    ended.stdout
}

/// The answer of a call that must succeed, with `--json` added.
pub fn json(arguments: &[&str]) -> serde_json::Value {
    serde_json::from_str(&stdout(&[arguments, &["--json"]].concat())).expect("the answer is JSON")
}

/// The message of a call that must end with exit code `code`.
pub fn failure(code: i32, arguments: &[&str]) -> String {
    let ended = call(arguments);
    assert_eq!(ended.code, Some(code), "{arguments:?}: {}{}", ended.stdout, ended.stderr);
    ended.stderr
}
