//! Surveys, listings, b-files, comparisons and pictures, through the real binary.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod atlas;
mod bfile;
mod compare;
mod identify;
mod plot;
mod sets;
mod stats;
mod subsets;
mod survey;
mod survey_checks;
mod survey_folders;
mod survey_views;
mod values;

use tempfile::TempDir;

/// A scratch folder.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }
}

/// The arguments in `line`, followed by those that may hold spaces.
fn words<'a>(line: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    line.split(' ').chain(more.iter().copied()).collect()
}

fn printed(line: &str) -> String {
    common::stdout(&words(line, &[]))
}

fn answer(line: &str) -> serde_json::Value {
    common::json(&words(line, &[]))
}
