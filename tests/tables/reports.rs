//! What the commands say about a table, and where they put it.

use crate::common::{call, failure, json, stdout};
use crate::scratch;

#[test]
fn a_verdict_speaks_of_the_heaps_that_were_examined() {
    let (_folder, path) = scratch();
    json(&["values", "0.356", "--from", "16000", "-n", "16000", "--table", &path]);
    let short = json(&["period", "0.356", "--limit", "1000", "--table", &path]);
    assert_eq!(
        (short["status"].as_str(), short["heaps_computed"].as_u64()),
        (Some("none"), Some(1001))
    );
    assert_eq!(json(&["run", "0.356", "-n", "17000", "--table", &path])["period"], 142);
}

#[cfg(unix)]
#[test]
fn a_new_table_goes_where_its_link_points() {
    let (folder, link) = scratch();
    std::fs::create_dir(folder.path().join("disk")).unwrap();
    std::os::unix::fs::symlink("disk/target", &link).unwrap();
    json(&["run", "0.6", "-n", "100", "--table", &link]);
    assert!(std::path::Path::new(&link).is_symlink());
    assert!(folder.path().join("disk/target").is_file());
}

#[test]
fn the_published_table_of_0_106_gives_its_period() {
    // The archive of the crate leaves the results out.
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/results/0.106.sprague");
    if std::path::Path::new(path).parent().is_some_and(|results| results.exists()) {
        let found = json(&["period", "--table", path]);
        assert!(found["status"] == "proved" && found["period"] == 328_226_140_474u64);
        assert_eq!(found["certificate"]["preperiod"], 465_384_263_797u64);
        // Its last heap is the last one computed, and not the 2^63 that its run was asked for.
        let last = found["heaps_computed"].as_u64().unwrap() - 1;
        assert_eq!(json(&["info", "--table", path])["last_heap"], last);
        assert_eq!(json(&["stats", "--table", path, "--time", "20s"])["last_heap"], last);
    }
}

#[test]
fn events_are_told_as_they_happen_and_kept_in_the_table() {
    let ((_folder, path), (_other, waiting)) = (scratch(), scratch());
    let told = call(&["run", "0.56", "-n", "6e4", "--table", &path, "--window", "--depth", "8192"]);
    let info = stdout(&["info", "--table", &path]);
    for event in
        ["folded into a window", "heap 22,778: record value 64", "heap 22,778: mask changed"]
    {
        assert!(
            told.stderr.contains(event) && info.contains(event),
            "{event}: {}{info}",
            told.stderr
        );
    }
    let bound = json(&["info", "--table", &path])["lower_bound"].as_u64().unwrap();
    assert!((54_000..=60_001).contains(&bound), "{bound}");

    stdout(&["run", "0.06", "-n", "3000", "--table", &waiting, "--window"]);
    assert!(stdout(&["info", "--table", &waiting]).contains("no mask is good"));
    let lines = stdout(&["info", "--table", &path, &waiting]);
    assert!(lines.lines().count() == 2 && lines.contains("0.06, heaps 0 to 3,000"), "{lines}");
}

#[test]
fn only_a_run_folds_a_table() {
    let (_folder, path) = scratch();
    let info = || json(&["info", "--table", &path]);
    json(&["run", "0.106", "-n", "10", "--table", &path, "--window", "--depth", "4096"]);
    json(&["values", "--table", &path, "--from", "1e5", "-n", "1e5"]);
    json(&["stats", "--table", &path, "-n", "2e5"]);
    let search = json(&["period", "--table", &path, "-n", "1e15", "--time", "0.1s"]);
    assert_eq!(search["stopped"], "time");
    failure(2, &["stats", "--table", &path, "-n", "1e15", "--time", "0.1s"]);
    let before = info();
    assert!(before["window"].is_null() && before["last_heap"].as_u64() >= Some(200_000));

    let further = (before["last_heap"].as_u64().unwrap() + 1000).to_string();
    json(&["run", "--table", &path, "-n", &further]);
    assert!(info()["window"].is_object());
}

#[test]
fn a_search_that_runs_out_of_memory_gives_what_it_found_and_fails() {
    let ended = call(&["period", "0.F6", "--memory", "50kB", "--json"]);
    let found: serde_json::Value = serde_json::from_str(&ended.stdout).unwrap();
    assert!(found["stopped"] == "memory" && found["heaps_computed"].as_u64() > Some(0), "{found}");
    assert!(ended.code == Some(2) && ended.stderr.contains("--memory"), "{}", ended.stderr);
}

#[test]
fn the_outlook_slows_unless_each_heap_costs_the_same() {
    let outlook = |code, last| {
        let (_folder, path) = scratch();
        json(&["run", code, "-n", last, "--table", &path]);
        let info = json(&["info", "--table", &path]);
        let [day, month] = ["day", "month"].map(|key| info["outlook"][key].as_f64());
        (day.zip(month).map(|(day, month)| month / day), info["score"].as_u64())
    };
    let (dense, sparse) = (outlook("0.06", "5000"), outlook("0.106", "1e6"));
    assert!((dense.0.unwrap() - 30f64.sqrt()).abs() < 0.1 && dense.1.is_none(), "{dense:?}");
    assert!((sparse.0.unwrap() - 30.0).abs() < 0.1 && sparse.1.is_some(), "{sparse:?}");
    assert_eq!(outlook("kayles", "1000"), (None, None));
}

#[test]
fn the_score_ranks_a_period_of_2e8_before_one_of_8e11() {
    let scores = json(&["score", "0.104", "0.106", "0.06", "0.56", "nim"])["scores"].take();
    let score = |place: usize| scores[place]["score"].as_u64();
    assert!(score(0).unwrap() + 20 < score(1).unwrap(), "{scores}");
    assert_eq!([score(2), score(3), score(4)], [None; 3]);
}

#[test]
fn score_takes_the_game_of_a_table() {
    let (_folder, path) = scratch();
    let table = format!("{path}.sprague");
    json(&["run", "0.06", "-n", "100", "--table", &table]);
    assert_eq!(json(&["score", &table])["scores"][0]["game"], "0.06");
}
