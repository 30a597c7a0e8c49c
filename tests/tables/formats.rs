//! Stored tables that hold a log of events, or are about to need one, still open and go on.
//!
//! Each was made by `sprague run CODE -n LAST --table FILE --window --depth 64`, those of format 1
//! by release 0.1.0, and that of format 3 was then packed.
//! Never make them again: they stand for what users have on their disks.

use std::fs;

use sprague::{Run, Settings};

use crate::common::stdout;
use crate::{assert_undisturbed, scratch};

/// 0.174 needs a witness past the window's depth at this heap.
const DEEP: (u64, &str) = (10_109, "deep-witness");

/// 0.3154 has a late rare heap here, which ends its window.
const UNFOLDED: (u64, &str) = (88_232, "unfolded");

/// What a table holds, apart from its values.
#[derive(Debug, PartialEq)]
struct Held {
    is_window: bool,
    has_event: bool,
}

/// Checks every value of a table, and looks for an event in it.
fn examine(code: &str, path: &str, last: u64, event: (u64, &str)) -> Held {
    assert_undisturbed(code, path, last);
    let mut run = Run::load(path, &Settings::default()).unwrap();
    assert_eq!(run.verify().unwrap().heaps_recomputed, last + 1);
    let summary = serde_json::json!(run.summary().unwrap());
    let is_sought = |seen: &serde_json::Value| seen["heap"] == event.0 && seen["kind"] == event.1;
    let has_event = summary["events"].as_array().unwrap().iter().any(is_sought);
    Held { is_window: run.info().window.is_some(), has_event }
}

/// Examines a stored table at its last heap, and again once it has gone on to a later one.
fn resume(bytes: &[u8], version: u8, code: &str, lasts: [u64; 2], event: (u64, &str)) -> [Held; 2] {
    assert_eq!(bytes[8], version);
    let (_folder, path) = scratch();
    fs::write(&path, bytes).unwrap();
    let before = examine(code, &path, lasts[0], event);
    assert!(fs::read(&path).unwrap() == bytes, "reading changes nothing");
    stdout(&["run", "--table", &path, "-n", &lasts[1].to_string()]);
    [before, examine(code, &path, lasts[1], event)]
}

fn window(has_event: bool) -> Held {
    Held { is_window: true, has_event }
}

const FULL_WITH_EVENT: Held = Held { is_window: false, has_event: true };

#[test]
fn a_window_of_format_1_goes_on_past_a_deep_witness() {
    let held = resume(include_bytes!("before-deep-v1.sprague"), 1, "0.174", [10_000, 30_000], DEEP);
    assert_eq!(held, [window(false), window(true)]);
}

#[test]
fn a_window_of_format_1_goes_on_past_a_late_rare_heap() {
    let bytes = include_bytes!("before-rare-v1.sprague");
    let held = resume(bytes, 1, "0.3154", [88_000, 90_000], UNFOLDED);
    assert_eq!(held, [window(false), FULL_WITH_EVENT]);
}

#[test]
fn a_window_of_format_2_keeps_its_deep_witness() {
    let held = resume(include_bytes!("window-v2.sprague"), 2, "0.174", [10_500, 30_000], DEEP);
    assert_eq!(held, [window(true), window(true)]);
}

#[test]
fn a_packed_window_goes_on_past_a_deep_witness() {
    let held = resume(include_bytes!("packed-v3.sprague"), 3, "0.174", [10_000, 30_000], DEEP);
    assert_eq!(held, [window(false), window(true)]);
}

#[test]
fn an_unfolded_table_of_format_2_keeps_its_log_and_folds_again() {
    let bytes = include_bytes!("unfolded-v2.sprague");
    let held = resume(bytes, 2, "0.3154", [88_300, 600_000], UNFOLDED);
    assert_eq!(held, [FULL_WITH_EVENT, window(true)]);
}
