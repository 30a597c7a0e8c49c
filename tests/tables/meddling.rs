//! Tables that change while they are in use, or whose checksums are right and whose claims are not.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::ops::ControlFlow;

use sprague::{Error, ErrorKind, Run, Settings};

use crate::bytes::{START, entries, reseal, reseal_entry};
use crate::common::{failure, json, stdout};
use crate::{game, scratch};

fn spoil(path: &str, heap: u64) {
    let byte = fs::read(path).unwrap()[START + heap as usize] ^ 1;
    let mut file = File::options().write(true).open(path).unwrap();
    file.seek(SeekFrom::Start(START as u64 + heap)).unwrap();
    file.write_all(&[byte]).unwrap();
}

/// Opens a table for a run that changes the byte of `heap` as soon as it has computed something.
fn meddled(path: &str, heap: u64) -> Run {
    let mut run = Run::load(path, &Settings::default()).unwrap();
    let (mut path, stored) = (Some(path.to_owned()), run.heaps_computed());
    run.set_limits(&Settings::default().on_progress(move |progress| {
        if let Some(path) = path.take_if(|_| progress.done > stored) {
            spoil(&path, heap);
        }
        ControlFlow::Continue(())
    }));
    run
}

#[test]
fn a_byte_that_changes_during_a_run_gives_no_proof() {
    let (_folder, path) = scratch();
    stdout(&["run", "0.56", "-n", "500000", "--table", &path]);
    let limit = Some(900_000);
    assert_eq!(meddled(&path, 330_000).period(limit).unwrap_err().kind(), ErrorKind::Damaged);
    assert!(failure(1, &["period", "--table", &path]).contains("--repair"));
}

#[test]
fn a_rewrite_gives_damage_no_fresh_checksum() {
    // The first is widened at heap 10,344, the second folds, and the third has its journal tidied.
    for (code, first, window) in
        [("0.6", 9000, false), ("0.106", 100_000, true), ("0.106", 200_000, true)]
    {
        let (_folder, path) = scratch();
        let mut run = Run::open(&game(code), &path, &Settings::default()).unwrap();
        if window {
            run.keep_window(Some(1 << 16)).unwrap();
        }
        run.extend(first).unwrap();
        drop(run);
        let outcome = meddled(&path, 5001)
            .extend(4 * first)
            .and_then(|()| Run::load(&path, &Settings::default())?.verify().map(drop));
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Damaged, "{code}");
        assert!(failure(1, &["verify", "--table", &path]).contains("block 0"), "{code}");
    }
}

#[cfg_attr(windows, ignore = "Windows lets nobody cut a file that is mapped")]
#[test]
fn a_table_that_is_overwritten_or_cut_under_a_reader_is_an_error() {
    let ((_folder, path), (_other, another)) = (scratch(), scratch());
    stdout(&["run", "0.106", "-n", "300000", "--table", &another]);
    for bytes in [fs::read(&another).unwrap(), Vec::new()] {
        let _ = fs::remove_file(&path);
        stdout(&["run", "0.167", "-n", "300000", "--table", &path]);
        let mut reader = Run::load(&path, &Settings::default()).unwrap();
        reader.values(0..=300_000).unwrap();
        let outcome = reader.for_each_batch(0..=300_000, |_| {
            fs::write(&path, &bytes).map_err(|error| Error::new(ErrorKind::Io, error))
        });
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Damaged);
        let limit = Some(300_000);
        assert_eq!(reader.period(limit).unwrap_err().kind(), ErrorKind::Damaged);
    }
}

#[test]
fn a_period_in_the_header_is_held_to_the_values() {
    let (_folder, path) = scratch();
    stdout(&["run", "0.6", "-n", "5000", "--table", &path]);
    let mut bytes = fs::read(&path).unwrap();
    (bytes[88], bytes[96]) = (7, 100);
    reseal(&mut bytes);
    fs::write(&path, bytes).unwrap();
    assert_eq!(json(&["period", "--table", &path, "-n", "5000"])["status"], "none");
    assert!(failure(1, &["verify", "--table", &path]).contains("stored period"));
    stdout(&["run", "0.6", "-n", "5000", "--table", &path, "--repair"]);
    stdout(&["verify", "--table", &path]);
}

#[test]
fn a_period_in_the_journal_is_held_to_the_snapshots() {
    let (_folder, path) = scratch();
    json(&["run", "0.16", "--table", &path, "--window", "--depth", "64"]);
    let mut bytes = fs::read(&path).unwrap();
    let state = entries(&bytes).pop().unwrap();
    // The period, 149,459, in LEB128.
    let period = bytes[state.clone()].windows(3).position(|three| three == [0xd3, 0x8f, 0x09]);
    bytes[state.start + period.unwrap()] -= 1;
    reseal_entry(&mut bytes, &state);
    fs::write(&path, bytes).unwrap();
    for command in ["period", "verify"] {
        assert!(failure(1, &[command, "--table", &path]).contains("stored period"));
    }
    assert_eq!(json(&["run", "0.16", "--table", &path, "--repair"])["period"], 149_459);
}
