//! Files that are damaged, foreign or arbitrary.

use std::fs;

use sprague::{Repair, Run, Settings};

use crate::bytes::{START, entries, reseal, reseal_entry, reseal_values};
use crate::common::{call, failure, stdout};
use crate::{assert_undisturbed, in_memory, scratch};

const FULL: &[u8] = include_bytes!("full-v1.sprague");
const WINDOW: &[u8] = include_bytes!("window-v1.sprague");

#[test]
fn tables_of_format_1_are_read_and_extended() {
    for (bytes, code, last) in [(FULL, "0.6", 11_000), (WINDOW, "0.106", 50_000)] {
        let (_folder, path) = scratch();
        fs::write(&path, bytes).unwrap();
        assert_undisturbed(code, &path, last);
        stdout(&["verify", "--table", &path, "--full"]);
        stdout(&["run", code, "-n", &(last + 999).to_string(), "--table", &path]);
        assert_undisturbed(code, &path, last + 999);
    }
}

#[test]
fn any_flip_or_cut_is_noticed_never_served_and_repaired() {
    let (mut random, settings) = (fastrand::Rng::with_seed(2), Settings::default());
    for (sound, code, last) in [(FULL, "0.6", 11_000), (WINDOW, "0.106", 50_000)] {
        let right = in_memory(code).values(0..=last).unwrap();
        for round in 0..16 {
            let ((_folder, path), mut bytes) = (scratch(), sound.to_vec());
            match round {
                0..4 => bytes[[8, 17, 4096 + 40, 8193][round]] ^= 0x10,
                4..12 => bytes[random.usize(..sound.len())] ^= 1 << random.u8(..8),
                _ => bytes.truncate(random.usize(8192..sound.len())),
            }
            fs::write(&path, bytes).unwrap();
            let load = || Run::load(&path, &settings);
            assert!(load().and_then(|mut run| run.verify()).is_err(), "{round}");
            if let Ok(served) = load().and_then(|mut run| run.values(0..=last)) {
                assert!(served == right);
            }
            let repaired = Run::repair(&path, None, Repair::default().full(), &settings).unwrap();
            assert!(repaired.heaps_lost == 0 && repaired.checked, "{round}");
            assert!(load().unwrap().values(0..=last).unwrap() == right);
        }
    }
}

#[test]
fn a_damaged_block_is_named_and_the_blocks_before_it_still_serve() {
    let (_folder, path) = scratch();
    let run = ["run", "0.106", "-n", "200000", "--table", &path];
    stdout(&run);
    let mut bytes = fs::read(&path).unwrap();
    bytes[START + 140_000] ^= 1;
    fs::write(&path, bytes).unwrap();
    stdout(&["values", "0.106", "-n", "1000", "--table", &path]);
    for command in [&run[..], &["verify", "--table", &path]] {
        let message = failure(1, command);
        assert!(message.contains("block 2 (heaps 131072") && message.contains("--repair"));
    }
    stdout(&[&run[..], &["--repair"]].concat());
    assert_undisturbed("0.106", &path, 200_000);
}

#[test]
fn a_wrong_value_under_a_right_checksum_is_found_by_one_shard() {
    let ((_folder, path), mut bytes) = (scratch(), FULL.to_vec());
    bytes[START + 2 * 11_000] ^= 1;
    reseal_values(&mut bytes);
    fs::write(&path, bytes).unwrap();
    assert!(failure(1, &["verify", "--table", &path, "--full"]).contains("heap 11000 is stored"));
    let wrong_heap = |shard| {
        let ended = call(&["verify", "--table", &path, "--full", "--json", "--shard", shard]);
        serde_json::from_str::<serde_json::Value>(&ended.stdout).unwrap()["fault"]["heap"].as_u64()
    };
    assert_eq!(["1/3", "2/3", "3/3"].into_iter().filter_map(wrong_heap).min(), Some(11_000));
}

#[test]
fn other_files_are_refused_and_left_alone() {
    let mut newer = FULL.to_vec();
    newer[8] = 4;
    reseal(&mut newer);
    let half_newer = [&newer[..4096], &FULL[4096..]].concat();
    let cases = [
        (&b"notes"[..], "not a sprague table"),
        (&newer, "newer"),
        (&half_newer, "newer"),
        (FULL, "0.6, not 0.77"),
    ];
    for (bytes, cause) in cases {
        let (_folder, path) = scratch();
        fs::write(&path, bytes).unwrap();
        for repair in [&[][..], &["--repair"]] {
            let message =
                failure(1, &[&["run", "0.77", "-n", "9", "--table", &path], repair].concat());
            assert!(message.contains(cause), "{message}");
            assert!(fs::read(&path).unwrap() == bytes);
        }
    }
}

#[test]
fn a_flipped_bit_in_the_version_is_damage_and_no_newer_format() {
    let ((_folder, path), mut bytes) = (scratch(), FULL.to_vec());
    bytes[9] ^= 1;
    fs::write(&path, bytes).unwrap();
    assert_undisturbed("0.6", &path, 11_000);
    assert!(failure(1, &["verify", "--table", &path]).contains("--repair"));
}

#[test]
fn a_table_too_large_for_the_disk_is_refused_with_its_size() {
    let (folder, path) = scratch();
    assert!(failure(2, &["run", "0.6", "-n", "1e18", "--table", &path]).contains("1.0 EB"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("elsewhere", &path).unwrap();
        failure(2, &["run", "0.6", "-n", "1e18", "--table", &path]);
        assert!(fs::read_link(&path).is_ok() && !folder.path().join("elsewhere").exists());
    }
}

#[test]
fn arbitrary_bytes_never_cause_a_panic() {
    let (mut random, (_folder, path)) = (fastrand::Rng::with_seed(4), scratch());
    let (mut opened, mut refused) = (0, 0);
    for round in 0..1200 {
        let mut bytes = [FULL, WINDOW][round % 2].to_vec();
        // The checksums are made right again, so that the fields behind them are reached.
        match round % 6 {
            0 => bytes = (0..random.usize(..9000)).map(|_| random.u8(..)).collect(),
            1 => {
                let state = entries(&bytes).pop().unwrap();
                let within = if random.bool() { 16 } else { state.len() - 8 };
                bytes[state.start + 8 + random.usize(..within)] = random.u8(..);
                reseal_entry(&mut bytes, &state);
            }
            _ => {
                (0..random.usize(1..4)).for_each(|_| bytes[random.usize(8..130)] = random.u8(..));
                reseal(&mut bytes);
            }
        }
        fs::write(&path, bytes).unwrap();
        match Run::load(&path, &Settings::default()).and_then(|mut run| run.summary()) {
            Ok(_) => opened += 1,
            Err(_) => refused += 1,
        }
    }
    assert!(opened > 100 && refused > 100, "{opened} opened, {refused} refused");
}

#[test]
fn verify_refuses_an_emptied_table_or_another_game_and_writes_nothing() {
    for (bytes, cause) in [(&[][..], "not a sprague table"), (WINDOW, "holds the game 0.106")] {
        let (_folder, path) = scratch();
        fs::write(&path, bytes).unwrap();
        assert!(failure(1, &["verify", "0.6", "--table", &path]).contains(cause));
        assert!(fs::read(&path).unwrap() == bytes);
    }
}
