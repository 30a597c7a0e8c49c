//! A packed table says all that its original does, and goes on to the same end.

use std::fs;

use serde_json::Value;

use crate::bytes::{entries, reseal_entry};
use crate::common::{failure, json, stdout};
use crate::{assert_undisturbed, scratch};

/// All that `info` says of the game, and not of the file or its pace.
fn findings(path: &str) -> Vec<Value> {
    let info = json(&["info", "--table", path]);
    let keys = ["game", "last_heap", "status", "period", "preperiod", "lower_bound", "stats"];
    keys.map(|key| info[key].clone()).into()
}

/// Packs a table, which must keep its findings and pass its check. Gives the new path.
fn packed(path: &str) -> String {
    let (small, before) = (format!("{path}-packed"), fs::read(path).unwrap());
    stdout(&["pack", "--table", path, "-o", &small]);
    assert!(fs::read(path).unwrap() == before && fs::metadata(&small).unwrap().len() < 300_000);
    assert_eq!(findings(&small), findings(path));
    assert_eq!(json(&["verify", "--table", &small, "--full"])["ok"], true);
    small
}

#[test]
fn a_window_that_is_packed_again_and_again_proves_the_least_period() {
    // The state of 0.16 is so long that snapshots and landmarks must go.
    for (code, period, preperiod) in [("0.16", 149_459, 105_351), ("0.56", 144, 326_640)] {
        let (_folder, mut path) = scratch();
        for last in ["7e4", "2e5", "2.6e5", "2^33"] {
            stdout(&["run", code, "-n", last, "--table", &path, "--window", "--depth", "64"]);
            path = packed(&path);
        }
        let info = json(&["info", "--table", &path]);
        assert!(info["status"] == "proved" && info["last_heap"].as_u64() < Some(500_000));
        assert!(info["period"] == period && info["preperiod"] == preperiod);
        assert_undisturbed(code, &path, 1 << 33);
    }
}

#[test]
fn the_first_values_of_a_deep_window_are_regenerated() {
    let (_folder, path) = scratch();
    stdout(&["run", "0.106", "-n", "9e5", "--table", &path, "--window", "--depth", "4e5"]);
    let small = packed(&path);
    for query in [&["period", "-n", "3e5"][..], &["values", "--from", "2e5", "-n", "200099"]] {
        let [one, other] = [&path, &small].map(|path| json(&[query, &["--table", path]].concat()));
        assert_eq!(one, other);
    }
    let share = |shard| json(&["verify", "--table", &small, "--full", "--shard", shard]);
    let heaps = ["1/2", "2/2"].map(|shard| share(shard)["heaps_recomputed"].as_u64().unwrap());
    assert_eq!(heaps[0] + heaps[1], 900_001);
    stdout(&["run", "--table", &small, "-n", "1.1e6"]);
    assert_undisturbed("0.106", &small, 1_100_000);
    stdout(&["verify", "--table", &small, "--full"]);
}

#[test]
fn a_table_of_every_value_is_folded_copied_or_cut() {
    for (code, last) in [("0.106", "4e5"), ("0.56", "7e5"), ("0.06", "3000")] {
        let (_folder, path) = scratch();
        stdout(&["run", code, "-n", last, "--table", &path]);
        packed(&path);
    }
    let ((_folder, path), (_other, small)) = (scratch(), scratch());
    stdout(&["run", "sub:2,5,7", "-n", "4e5", "--table", &path]);
    let answer = json(&["pack", "--table", &path, "-o", &small]);
    assert!(answer["period"] == 22 && answer["bytes"].as_u64() < Some(10_000));
    assert_undisturbed("sub:2,5,7", &small, 400_000);

    let (_folder, path) = scratch();
    stdout(&["run", "sub:squares", "-n", "3e5", "--table", &path]);
    let refusal = failure(2, &["pack", "--table", &path, "-o", &format!("{path}-packed")]);
    assert!(refusal.contains("needs every value"), "{refusal}");
}

#[test]
fn only_a_packed_table_that_is_behind_is_replaced() {
    let (folder, path) = scratch();
    let run = |code, last, path: &str| {
        stdout(&["run", code, "-n", last, "--table", path, "--window", "--depth", "64"])
    };
    run("0.106", "2e5", &path);
    let [behind, further, other, unpacked, notes] =
        ["behind", "further", "other", "unpacked", "notes"].map(|name| format!("{path}-{name}"));
    for (output, last) in [(&behind, "2e5"), (&further, "2.2e5")] {
        stdout(&["pack", "--table", &path, "-o", output]);
        run("0.106", last, output);
    }
    run("0.104", "1000", &other);
    run("0.106", "1.5e5", &unpacked);
    fs::write(&notes, "my notes").unwrap();
    run("0.106", "2.1e5", &path);
    for output in [&path, &further, &other, &unpacked, &notes] {
        let before = fs::read(output).unwrap();
        let ended = crate::common::call(&["pack", "--table", &path, "-o", output]);
        assert!(ended.code > Some(0) && fs::read(output).unwrap() == before, "{output}");
    }
    assert_eq!(json(&["pack", "--table", &path, "-o", &behind])["last_heap"], 210_000);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 6);
}

#[test]
fn a_proof_does_not_replace_one_with_more_heaps() {
    let (_folder, short) = scratch();
    let long = format!("{short}-long");
    for (path, last) in [(&short, "1000"), (&long, "2000")] {
        stdout(&["run", "0.137", "-n", last, "--table", path]);
    }
    let said = crate::common::failure(2, &["pack", "--table", &short, "-o", &long]);
    assert!(said.contains("it has come further"), "{said}");
    // A table too large to copy is cut to the heaps of its proof.
    stdout(&["run", "0.137", "-n", "4e5", "--table", &short]);
    crate::common::failure(2, &["pack", "--table", &short, "-o", &long]);
    let cousin = format!("{short}-cousin");
    stdout(&["run", "0.4", "-n", "1500", "--table", &cousin]);
    assert_eq!(json(&["pack", "--table", &long, "-o", &cousin])["last_heap"], 2000);
}

#[test]
fn a_survey_says_that_a_folder_has_no_table_to_go_on_from() {
    let [(empty, _), (_other, out)] = [(); 2].map(|()| scratch());
    let empty = empty.path().to_str().unwrap();
    let said = crate::common::call(&["survey", "0.77", "--tables", empty, "-o", &out]).stderr;
    assert!(said.contains("has no file named *.sprague"), "{said}");
}

#[test]
fn a_damaged_table_does_not_take_the_place_of_a_surveys_own() {
    let [(_a, offered), (_b, out)] = [(); 2].map(|()| scratch());
    stdout(&["survey", "0.37", "-n", "1e5", "-o", &out]);
    let own = format!("{out}/work/0.37.sprague");
    let before = fs::read(&own).unwrap();
    stdout(&["run", "0.37", "-n", "4e5", "--table", &offered]);
    let mut bytes = fs::read(&offered).unwrap();
    bytes[50_000] ^= 1;
    fs::write(&offered, bytes).unwrap();
    let ended =
        crate::common::call(&["survey", "0.37", "-n", "1e5", "--tables", &offered, "-o", &out]);
    assert!(ended.stderr.contains("not taking up"), "{}", ended.stderr);
    assert!(fs::read(&own).unwrap() == before);
}

#[test]
fn damage_to_a_packed_table_is_found_and_mended() {
    let (_folder, path) = scratch();
    stdout(&["run", "0.106", "-n", "2e5", "--table", &path, "--window", "--depth", "2e4"]);
    let small = packed(&path);
    let (sound, before) = (fs::read(&small).unwrap(), findings(&small));
    let entries = entries(&sound);
    let of_kind = |kind| entries.iter().rfind(|entry| sound[entry.start + 8] == kind).unwrap();
    for (kind, is_resealed) in [(3, false), (4, false), (5, false), (4, true)] {
        let mut bytes = sound.clone();
        bytes[of_kind(kind).end - 1] ^= 1;
        if is_resealed {
            reseal_entry(&mut bytes, of_kind(kind));
        }
        fs::write(&small, bytes).unwrap();
        failure(1, &["verify", "--table", &small]);
        stdout(&["run", "--table", &small, "--repair", "--full"]);
        let after = findings(&small);
        // What follows a false snapshot is derived again, with a bound of its own.
        assert!(after == before || is_resealed && after[6] == before[6], "{kind}");
    }
}

#[test]
fn a_survey_goes_on_from_copies_of_the_tables_that_it_is_given() {
    let ((folder, path), (_other, out)) = (scratch(), scratch());
    // 0.56 is a standard form, and 0.454 is 0.1777 shifted.
    for code in ["0.56", "0.454"] {
        let (whole, small) = (format!("{path}-{code}"), format!("{path}-{code}.sprague"));
        stdout(&["run", code, "-n", "3e5", "--table", &whole, "--window", "--depth", "64"]);
        stdout(&["pack", "--table", &whole, "-o", &small]);
    }
    let contents = || {
        let files = fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().path());
        files
            .map(|file| (fs::read(&file).unwrap(), file))
            .collect::<std::collections::BTreeSet<_>>()
    };
    let (before, tables) = (contents(), folder.path().to_str().unwrap());
    let rows =
        json(&["survey", "0.1777", "--tables", tables, "-n", "100", "-o", &out])["rows"].take();
    assert!(rows[0]["heaps_computed"] == 300_000 && rows[1].is_null(), "{rows}");
    for _ in 0..2 {
        let rows = json(&["survey", tables, "-n", "4e5", "-o", &out])["rows"].take();
        assert!(rows[0]["game"] == "0.454" && rows[0]["heaps_computed"] == 400_001, "{rows}");
        assert!(rows[1]["game"] == "0.56" && rows[1]["period"] == 144, "{rows}");
    }
    assert!(contents() == before);
    assert_undisturbed("0.454", &format!("{out}/work/0.1777.sprague"), 400_001);
    stdout(&["verify", "--survey", &out, "--full"]);
}
