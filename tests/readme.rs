//! Runs the console examples of the README, docs/ and results/, and compares what they print.
//!
//! Each line after `$ ` goes to the shell, in a fresh folder for each page. What follows it must be
//! its output and then its messages, which may be left out if it succeeds. A block is not run if
//! the line before it is a comment such as `<!-- not run: slow -->`. The Rust blocks are doctests.

#![cfg(all(feature = "cli", unix))]

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The commands of a page, each with the text that is shown after it.
fn examples(page: &str) -> Vec<(&str, String)> {
    let (mut examples, mut before, mut running) = (Vec::new(), "", false);
    for line in page.lines() {
        match line.strip_prefix("$ ") {
            _ if line.starts_with("```") => {
                running = line == "```console" && !before.starts_with("<!-- not run");
            }
            _ if !running => before = if line.is_empty() { before } else { line },
            Some(command) => examples.push((command, String::new())),
            None => {
                examples.last_mut().expect("a block starts with `$ `").1 += &format!("{line}\n")
            }
        }
        if line == "```" {
            before = "";
        }
    }
    examples
}

/// The files in a folder of the repository. A published archive has no results/.
fn files(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(Path::new(ROOT).join(folder)).into_iter().flatten();
    let files = entries.map(Result::unwrap).filter(|entry| entry.path().is_file());
    files.map(|entry| format!("{folder}/{}", entry.file_name().display())).collect()
}

/// Runs the examples of these pages, and counts them.
fn run_examples(pages: &[String]) -> usize {
    let program = Path::new(env!("CARGO_BIN_EXE_sprague"));
    let built = program.parent().unwrap().display();
    let path = format!("{built}:{}", env::var("PATH").unwrap());
    let (mut count, mut wrong) = (0, String::new());
    for page in pages.iter().filter(|page| page.ends_with(".md")) {
        let text = fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("results")).unwrap();
        for file in files("results").iter().filter(|&file| text.contains(file)) {
            fs::copy(Path::new(ROOT).join(file), folder.path().join(file)).unwrap();
        }
        for (command, shown) in examples(&text) {
            let mut shell = Command::new("sh");
            shell.args(["-c", command]).env("PATH", &path).current_dir(&folder);
            let output = shell.stdin(Stdio::null()).output().unwrap();
            let answer = String::from_utf8(output.stdout).unwrap();
            let printed = answer.clone() + &String::from_utf8(output.stderr).unwrap();
            let shows = |text: &str| text.trim_end() == shown.trim_end();
            if !(shows(&printed) || output.status.success() && shows(&answer)) {
                wrong += &format!("\n{page}: $ {command}\nshows:\n{shown}but prints:\n{printed}");
            }
            count += 1;
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
    count
}

#[test]
fn the_readme_shows_real_output() {
    assert!(run_examples(&["README.md".into()]) >= 4);
}

#[test]
fn the_manual_and_the_results_show_real_output() {
    assert!(run_examples(&[files("docs"), files("results")].concat()) >= 20);
}

#[test]
fn every_page_with_a_rust_block_is_among_the_doctests() {
    let read = |file: &str| fs::read_to_string(Path::new(ROOT).join(file)).unwrap();
    let mut pages = [files("docs"), vec!["README.md".into()]].concat();
    pages.retain(|page| page.ends_with(".md") && read(page).contains("```rust"));
    assert!(pages.len() >= 3);
    for page in pages {
        assert!(read("src/lib.rs").contains(&format!("include_str!(\"../{page}\")")), "{page}");
    }
}

#[test]
fn the_example_programs_give_the_known_answers() {
    for (name, arguments, known) in [
        ("wythoff", &[][..], "P-positions: (0, 0) (1, 2) (3, 5) (4, 7) (6, 10) (8, 13) (9, 15)"),
        ("divisors", &[], "Values of heaps 1 to 16: 0 1 0 2 0 1 0 3 0 1 0 2 0 1 0 4"),
        ("coins", &[], "Mock Turtles: [1, 2, 4, 7, 8, 11, 13, 14, 16, 19]"),
        ("own_kernel", &["3000"], "portable, in the engine"),
    ] {
        // A plain `cargo test` has built them.
        let examples = Path::new(env!("CARGO_BIN_EXE_sprague")).with_file_name("examples");
        let output = Command::new(examples.join(name)).args(arguments).output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success() && printed.contains(known), "{printed}");
    }
}
