//! Tables and window runs: crashes, damage, faults and proofs.

#![cfg(feature = "cli")]

mod bytes;
#[cfg(target_os = "linux")]
mod census;
mod checks;
#[path = "../common/mod.rs"]
mod common;
mod cousins;
#[cfg(unix)]
mod crashes;
mod damage;
mod formats;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod locks;
mod meddling;
mod packs;
mod repairs;
mod reports;
mod windows;

use sprague::{Game, Run, Settings};
use tempfile::TempDir;

/// A path in a fresh folder, which lasts as long as the first of the pair.
fn scratch() -> (TempDir, String) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("table").to_str().unwrap().into();
    (folder, path)
}

fn game(code: &str) -> Game {
    code.parse().unwrap()
}

fn in_memory(code: &str) -> Run {
    Run::new(&game(code), &Settings::default()).unwrap()
}

/// Checks that a table gives the figures and the last values of an undisturbed run.
fn assert_undisturbed(code: &str, path: &str, last: u64) {
    let (mut stored, mut fresh) = (Run::load(path, &Settings::default()).unwrap(), in_memory(code));
    assert!(stored.info().last_heap == Some(last) || stored.info().verdict.proved().is_some());
    assert_eq!(stored.stats(last).unwrap(), fresh.stats(last).unwrap());
    let heaps = last.saturating_sub(100_000)..=last;
    assert!(stored.values(heaps.clone()).unwrap() == fresh.values(heaps).unwrap());
}
