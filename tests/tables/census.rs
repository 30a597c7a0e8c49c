//! `scripts/census.sh`, from its first tier to its last, at tiny sizes.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::common::json;
use crate::scratch;

/// Runs the script up to tier `to`, and gives what it printed.
fn census(out: &str, work: &str, limits: &str, to: &str) -> String {
    let settings = [
        ("GAMES", "0.106 0.16 0.356 0.07 0.137"),
        ("LIMITS", limits),
        ("TO", to),
        ("LIKELY", "70"),
        ("HUNT", "1"),
        ("LONG", "1e5"),
        ("FULL", "1e5"),
        ("SHARES", "2"),
        ("THREADS", "2"),
        ("OUT", out),
        ("WORK", work),
        ("SPRAGUE", env!("CARGO_BIN_EXE_sprague")),
    ];
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/census.sh");
    let ended = Command::new(script).envs(settings).output().unwrap();
    assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
    String::from_utf8(ended.stdout).unwrap()
}

#[test]
fn a_proof_in_a_table_of_the_frontier_is_checked_and_kept() {
    let [(_a, out), (_b, work)] = [(); 2].map(|()| scratch());
    std::fs::create_dir_all(format!("{out}/frontier")).unwrap();
    json(&["run", "0.1601", "--window", "--table", &format!("{out}/frontier/sent.sprague")]);
    census(&out, &work, "1", "0");
    let about = json(&["about", "0.16", "--atlas", &format!("{out}/atlas.csv")]);
    assert!(about["period"] == 149_459 && about["checked"] == "all", "{about}");
    assert!(Path::new(&format!("{out}/0.16.sprague")).exists());
}

#[test]
fn the_census_checks_its_periods_and_goes_on_from_its_results_on_a_fresh_machine() {
    let [(_a, out), (_b, work), (_c, fresh)] = [(); 3].map(|()| scratch());
    let row = |game: &str| -> Value {
        let (atlas, condition) = (format!("{out}/atlas.csv"), format!("game={game}"));
        json(&["survey", "--show", &atlas, "--where", &condition])["rows"][0].take()
    };
    census(&out, &work, "2^10 2^15 1e6 5e6 6e6", "5");
    for (game, period) in [("0.137", 34), ("0.356", 142), ("0.16", 149_459)] {
        assert!(row(game)["period"] == period && row(game)["checked"] == "all", "{}", row(game));
    }
    let has_table = |game| Path::new(&format!("{out}/{game}.sprague")).exists();
    assert!(has_table("0.16") && !has_table("0.356"));
    let packed = format!("{out}/frontier/0.106.sprague");
    let last_heap = || json(&["stats", "--table", &packed])["last_heap"].as_u64().unwrap();
    assert!(row("0.106")["score"].is_u64() && last_heap() == 6_000_000);

    let printed = census(&out, &fresh, "2^10 2^15 1e6 5e6 7e6 8e6 9e6", "8");
    assert!(
        printed.contains("Tier 4: 0 games") && printed.contains("Tier 7: 1 games"),
        "{printed}"
    );
    assert!(last_heap() >= 7_000_000 && row("0.106")["heaps_computed"] == last_heap() + 1);
    // The table that went on is the packed one, and no solved game was computed again.
    assert_eq!(std::fs::read(format!("{fresh}/tables/0.106.sprague")).unwrap()[8], 3);
    assert!(!Path::new(&format!("{fresh}/tables/0.16.sprague")).exists());

    // The hunt's time is spent, wherever the script runs next.
    std::fs::write(format!("{out}/frontier/core-seconds.txt"), "1\n").unwrap();
    assert!(!census(&out, &work, "2^10 2^15 1e6 5e6 7e6 8e6 9e6", "8").contains("Tier 8"));
}
