//! Repair keeps all that can be kept.

use std::fs;

use serde_json::Value;
use sprague::{ErrorKind, Repair, Run, Settings};

use crate::bytes::{START, entries, reseal, reseal_entry, reseal_values};
use crate::common::{failure, json, stdout};
use crate::{assert_undisturbed, scratch};

/// The bytes of a new table.
fn table(arguments: &[&str]) -> Vec<u8> {
    let (_folder, path) = scratch();
    stdout(&[&["run", "--table", &path], arguments].concat());
    fs::read(&path).unwrap()
}

/// Takes the advice of `verify` on the table at `path`, and gives what the repair says of itself.
fn follow_advice(path: &str, more: &[&str]) -> Value {
    let message = failure(1, &["verify", "--table", path]);
    let advice = message.split('`').find_map(|part| part.strip_prefix("sprague ")).expect(&message);
    let answer = json(&[&advice.split(' ').collect::<Vec<_>>(), more].concat());
    assert_eq!(answer["repair"]["checked"], true, "{answer}");
    answer["repair"].clone()
}

/// Checks that a repair of `damaged` gives back all that was in `sound`, and leaves nothing else.
fn assert_restored(damaged: &[u8], sound: &[u8], case: &str) {
    let (folder, path) = scratch();
    fs::write(&path, damaged).unwrap();
    // With no limits of time, the outcome does not depend on the machine.
    let repair = follow_advice(&path, &["--full"]);
    assert_eq!(repair["heaps_lost"], 0, "{case}");
    let mended = fs::read(&path).unwrap();
    assert!(mended[8192..] == sound[8192..] && mended[88..4092] == sound[88..4092], "{case}");
    let files = 1 + usize::from(repair["old_file"].is_string());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), files, "{case}");
}

#[test]
fn bad_blocks_sums_rules_and_headers_are_made_again() {
    type Spoil = fn(&mut Vec<u8>);
    let sound = table(&["0.106", "-n", "200000"]);
    let cases: [(&str, Spoil); 7] = [
        ("the first block", |bytes| bytes[START + 7] ^= 1),
        ("three blocks", |bytes| {
            [70_000, 140_000, 200_000].iter().for_each(|heap| bytes[START + heap] ^= 64)
        }),
        ("a cut", |bytes| bytes.truncate(START + 100_000)),
        ("a sum", |bytes| {
            bytes[2048] ^= 1;
            reseal(bytes);
        }),
        ("both headers", |bytes| [2048, 4096 + 17].iter().for_each(|&at| bytes[at] ^= 1)),
        ("a digit of the rules", |bytes| bytes[8194] ^= 2),
        ("a sector", |bytes| bytes[8192..8704].fill(0)),
    ];
    for (case, spoil) in cases {
        let mut bytes = sound.clone();
        spoil(&mut bytes);
        assert_restored(&bytes, &sound, case);
    }
}

#[test]
fn a_proof_outlives_a_flipped_bit_in_any_kind_of_entry() {
    // A repair writes the journal whole, where the run may have added to it. Here the last
    // checkpoint is lost, and its heaps and its proof are computed again.
    let ((_folder, path), mut bytes) = (scratch(), table(&["0.356", "--window", "--depth", "64"]));
    let info = || {
        let info = json(&["info", "--table", &path]);
        [&info["last_heap"], &info["proof"], &info["stats"]["histogram"]].map(Clone::clone)
    };
    fs::write(&path, &bytes).unwrap();
    let before = info();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&path, &bytes).unwrap();
    assert_eq!(follow_advice(&path, &["--full"])["heaps_lost"], 0);
    // A run may pass the heap of its proof by a slice of work. The period gives those heaps again.
    assert!(before[1].is_string() && info()[1] == before[1]);
    let stats = json(&["stats", "--table", &path, "-n", &before[0].to_string()]);
    assert_eq!(stats["histogram"], before[2]);
    let before = info();

    let mut bytes = fs::read(&path).unwrap();
    let first = entries(&bytes)[0].start;
    bytes[first] ^= 1;
    fs::write(&path, &bytes).unwrap();
    follow_advice(&path, &["--full"]);
    assert_eq!(info(), before);
    let sound = fs::read(&path).unwrap();
    let entries = entries(&sound);
    let of_kind =
        |kind| entries.iter().filter(|entry| sound[entry.start + 8] == kind).collect::<Vec<_>>();
    let (states, snapshots, landmarks) = (of_kind(3), of_kind(4), of_kind(5));
    let chosen = [states[0], states[1], snapshots[0], snapshots[snapshots.len() - 1], landmarks[1]];
    for (index, entry) in chosen.into_iter().enumerate() {
        for at in [entry.start + index % 4, entry.start.midpoint(entry.end)] {
            let mut bytes = sound.clone();
            bytes[at] ^= 4;
            assert_restored(&bytes, &sound, &format!("byte {at} of {entry:?}"));
        }
    }
    assert_restored(&sound[..entries[2].end + 9], &sound, "a cut");
    let mut bytes = sound.clone();
    (bytes[20], bytes[4096 + 50], bytes[START + 50]) = (9, 9, 99);
    assert_restored(&bytes, &sound, "both headers and the first values");
}

#[test]
fn an_open_window_regains_every_heap_of_its_last_checkpoint() {
    let (_folder, path) = scratch();
    // A few more heaps are added to the journal, which then has their state only once.
    for last in ["60000", "61000"] {
        stdout(&["run", "0.106", "-n", last, "--table", &path, "--window", "--depth", "64"]);
    }
    let bound = || json(&["period", "--table", &path, "-n", "61000"])["lower_bound"].take();
    let (before, mut bytes) = (bound(), fs::read(&path).unwrap());
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&path, bytes).unwrap();
    assert_eq!(follow_advice(&path, &["--full"])["heaps_lost"], 0);
    assert_undisturbed("0.106", &path, 61_000);
    assert_eq!(bound(), before);
}

#[test]
fn a_wrong_value_is_mended_with_all_that_followed_from_it() {
    let ((_folder, path), mut bytes) = (scratch(), table(&["0.167", "-n", "20100"]));
    let last = START + 20_100;
    bytes[last] = *bytes[..last].iter().rfind(|&&value| value != bytes[last]).unwrap();
    reseal_values(&mut bytes);
    fs::write(&path, bytes).unwrap();
    stdout(&["run", "--table", &path, "-n", "30000"]);
    assert!(follow_advice(&path, &[])["found"][0].as_str().unwrap().contains("20100"));
    assert!(fs::read(&path).unwrap()[8192..] == table(&["0.167", "-n", "30000"])[8192..]);
}

#[test]
fn a_window_with_a_wrong_value_snapshot_or_landmark_is_mended() {
    let sound = table(&["0.106", "-n", "60000", "--window", "--depth", "64"]);
    let entries = entries(&sound);
    let last_of = |kind| entries.iter().rfind(|entry| sound[entry.start + 8] == kind);
    for entry in [None, last_of(4), last_of(5)] {
        let ((_folder, path), mut bytes) = (scratch(), sound.clone());
        if let Some(entry) = entry {
            bytes[entry.end - 1] ^= 1;
            reseal_entry(&mut bytes, entry);
        } else {
            bytes[START + 900] ^= 1;
            reseal_values(&mut bytes);
        }
        fs::write(&path, bytes).unwrap();
        assert_eq!(follow_advice(&path, &[])["heaps_lost"], 0);
        assert_undisturbed("0.106", &path, 60_000);
        stdout(&["verify", "--table", &path]);
    }
}

#[test]
fn heaps_that_must_go_are_counted_and_the_old_file_is_kept() {
    let ((_folder, path), mut bytes) = (scratch(), table(&["0.106", "-n", "300000"]));
    // The header counts far more heaps than there is time for.
    bytes[16..24].copy_from_slice(&(1u64 << 36).to_le_bytes());
    bytes[40..48].copy_from_slice(&(1u64 << 27).to_le_bytes());
    reseal(&mut bytes);
    fs::write(&path, &bytes).unwrap();
    let settings = || {
        let stop = |progress: sprague::Progress<'_>| match progress.activity {
            "checksums" => std::ops::ControlFlow::Continue(()),
            _ => std::ops::ControlFlow::Break(()),
        };
        Settings::default().on_progress(stop)
    };
    let refusal = Run::repair(&path, None, Repair::default().lossless(), &settings()).unwrap_err();
    assert!(refusal.kind() == ErrorKind::Damaged && fs::read(&path).unwrap() == bytes);

    let repaired = Run::repair(&path, None, Repair::default(), &settings()).unwrap();
    let left = Run::load(&path, &Settings::default()).unwrap().heaps_computed();
    assert_eq!(left + repaired.heaps_lost, 1 << 36);
    assert!(repaired.to_string().contains(&format!("{} heaps are lost", repaired.heaps_lost)));
    assert!(fs::read(repaired.old_file.unwrap()).unwrap() == bytes);
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn one_failed_read_is_an_error_that_changes_nothing() {
    let sound = table(&["0.106", "-n", "70000"]);
    let mut damaged = sound.clone();
    damaged[START + 3] ^= 1;
    for bytes in [sound, damaged] {
        let (folder, path) = scratch();
        fs::write(&path, &bytes).unwrap();
        let failures = (0..).map(|read: u32| read * read / 4 + read).take_while(|read| {
            let mut repair = crate::locks::shimmed(&["run", "--table", &path, "--repair"]);
            let ended = repair.env("SHIM_EIO", read.to_string()).output().unwrap();
            let is_unchanged = fs::read(&path).unwrap() == bytes;
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
            is_unchanged && String::from_utf8_lossy(&ended.stderr).contains("Input/output error")
        });
        assert!(failures.count() >= 4);
        assert_undisturbed("0.106", &path, 70_000);
    }
}

#[test]
fn a_repair_that_is_killed_loses_nothing_and_leaves_nothing() {
    let (sound, (folder, path)) = (table(&["0.106", "-n", "300000"]), scratch());
    let mut bytes = sound.clone();
    bytes[START + 70_000] ^= 1;
    fs::write(&path, &bytes).unwrap();
    let mut repair = crate::common::program();
    let mut repair = repair
        .args(["run", "--table", &path, "--repair"])
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    // The table, its lock and its draft, and then the lock of that draft.
    let files = || fs::read_dir(folder.path()).unwrap().count();
    while files() < 4 && repair.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    repair.kill().and_then(|()| repair.wait()).unwrap();
    let now = fs::read(&path).unwrap();
    assert!(now == bytes || now[8192..] == sound[8192..]);
    // Any writer clears away what was left.
    fs::write(&path, &sound).unwrap();
    stdout(&["run", "--table", &path, "-n", "300001"]);
    assert_eq!(files(), 1);
}

#[test]
fn a_table_that_is_cut_short_is_said_to_have_lost_only_what_it_had() {
    let (sound, (_folder, path)) = (table(&["0.106", "-n", "1000"]), scratch());
    fs::write(&path, &sound[..5000]).unwrap();
    let found = follow_advice(&path, &["--full"])["found"].to_string();
    assert!(found.contains("heaps 0 to 1000") && !found.contains("log"), "{found}");
    fs::write(&path, []).unwrap();
    assert!(failure(2, &["run", "0.106", "--table", &path, "--repair"]).contains("is empty"));
}
