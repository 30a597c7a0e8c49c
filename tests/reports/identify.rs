use serde_json::{Value, json};
use sprague::{Run, Settings};

use crate::{Folder, answer, common, printed};

fn values(game: &str, heaps: std::ops::RangeInclusive<u64>) -> Vec<u128> {
    Run::new(&game.parse().unwrap(), &Settings::default()).unwrap().values(heaps).unwrap()
}

fn identify(terms: &[u128]) -> Value {
    common::json(&["identify", &format!("{terms:?}")])
}

fn first(found: &Value) -> Value {
    json!([found["matches"][0]["game"], found["matches"][0]["first_heap"]])
}

#[test]
fn a_game_is_found_and_every_match_has_the_terms() {
    for (game, start, count) in [
        ("0.31642", 1, 40),
        ("4.045", 10, 70),
        ("0.0026", 0, 60),
        ("sub:2,7,13,16", 0, 90),
        ("sub:5,21,30", 3, 120),
        ("4!.0", 1, 30),
    ] {
        let terms = values(game, start..=start + count - 1);
        let found = identify(&terms);
        let matches = found["matches"].as_array().unwrap();
        assert!(matches.iter().any(|found| found["game"] == game), "{game}");
        for found in matches {
            let first = found["first_heap"].as_u64().unwrap();
            assert_eq!(
                values(found["game"].as_str().unwrap(), first..=first + count - 1),
                terms,
                "{found}"
            );
        }
    }
}

#[test]
fn terms_are_read_as_they_are_pasted_and_the_simplest_game_comes_first() {
    let kayles = "0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6";
    let entry = format!("%S A002186 {kayles}\r\n%O A002186 0,3");
    for text in [format!("A002186: {kayles}, ..."), kayles.replace(',', ""), entry] {
        assert_eq!(first(&common::json(&["identify", &text])), json!(["0.77", 0]), "{text}");
    }
    assert_eq!(answer("identify 9 8")["terms"], 2);
    assert!(printed("identify 0, 1, 2, 0, 1").contains("More terms may tell them apart"));
    assert!(common::failure(2, &["identify", "1,x,3"]).contains("`x`"));
    common::failure(2, &["identify", ""]);
}

/// These two agree up to heap 518.
#[test]
fn a_b_file_is_compared_to_its_end() {
    let (folder, mut terms) = (Folder::new(), values("0.161", 1..=900));
    let found = |terms: &[u128]| {
        let lines: String = (1..).zip(terms).map(|(n, term)| format!("{n} {term}\r\n")).collect();
        common::json(&["identify", "--file", &folder.write("b.txt", lines)])
    };
    assert_eq!(first(&found(&terms[..518])), json!(["0.36", 1]));
    assert_eq!(first(&found(&terms)), json!(["0.161", 1]));
    terms[800] += 1;
    let closest = json!({"game": "0.161", "first_heap": 1, "terms_matched": 800, "term": terms[800], "value": terms[800] - 1});
    assert_eq!(found(&terms), json!({"terms": 900, "matches": [], "closest": closest}));
}
