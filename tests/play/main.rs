//! Winning moves, game graphs and the wider rules, against game-tree search and as a user runs them.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod files;
mod graphs;
mod heap_solver;
mod heaps;
mod own_games;

use std::io::Write;
use std::process::Stdio;

/// Runs the program with `input` on its standard input.
fn piped(arguments: &[&str], input: &str) -> common::Ended {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    let stdin = Stdio::from(file.reopen().unwrap());
    let output = common::program().args(arguments).stdin(stdin).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    common::Ended {
        code: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}
