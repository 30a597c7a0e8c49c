//! `quotient`, `genus` and `play --misere`, through the real binary.

#![cfg(feature = "cli")]

mod common;

use common::{call, failure, json, stdout};
use serde_json::{Value, json};

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn whole_games_are_solved() {
    for (game, order, p_size, period) in [("0.123", 20, 5, 5), ("kayles", 40, 9, 12)] {
        let answer = json(&["quotient", game]);
        assert_eq!(answer["status"], "whole");
        let found = [&answer["order"], &answer["p_size"], &answer["period"]];
        assert_eq!(found, [order, p_size, period], "{game}");
    }
    let answer = json(&["quotient", "0.123", "--heap", "99"]);
    assert_eq!(answer["presentation"]["generators"], json!(["a", "b", "c", "d"]));
    assert_eq!((&answer["heap"], &answer["pretending_function"][99]), (&json!(99), &json!("d")));
}

/// The figures are those of MisereSolver. The quotient last grows at heap 333.
#[test]
fn a_quotient_that_grows_late_is_solved() {
    let answer = json(&["quotient", "0.644"]);
    assert_eq!([&answer["order"], &answer["period"], &answer["preperiod"]], [172, 442, 3256]);

    // Too many heaps differ for the game itself to be solved, so no claim is made about its order.
    let ended = call(&["quotient", "0.644", "--max-order", "150", "--memory", "5MB"]);
    assert!(ended.stdout.contains("to heap 332, order 108"), "{}", ended.stdout);
    assert!(ended.stderr.contains("a candidate") && ended.stderr.contains("--max-order"));
}

/// The orders are Plambeck and Siegel's.
#[test]
fn dawsons_kayles_has_the_published_partial_quotients() {
    for (heap, order) in [(24, 24), (26, 144), (29, 176), (30, 360), (31, 520), (32, 552)] {
        assert_eq!(json(&["quotient", "0.07", "--heap", &heap.to_string()])["order"], order);
    }
    let answer = json(&["quotient", "dawsons-kayles", "--heap", "33"]);
    assert_eq!([&answer["order"], &answer["p_size"], &answer["heap"]], [638, 109, 33]);
    assert_eq!(answer["status"], "partial");
}

#[test]
fn a_quotient_is_printed_with_its_presentation_and_table() {
    let text = stdout(&["quotient", "nim", "--heap", "2", "--multiplication"]);
    for line in [
        "Relations:  a^2 = 1, b^3 = b\n",
        "P-portion:  a, b^2\n",
        "0:  1  a  b\n",
        "  b     ab    b^2   ab^2  b     ab\n",
    ] {
        assert!(text.contains(line), "{line} is not in {text}");
    }
    let answer = json(&["quotient", "nim", "--heap", "1", "--multiplication"]);
    assert_eq!(answer["multiplication"], json!([[0, 1], [1, 0]]));
    assert_eq!(answer["presentation"], json!({"generators": ["a"], "relations": [["a^2", "1"]]}));
}

#[test]
fn limits_end_a_search_with_what_is_verified() {
    for limit in [["--max-order", "100"], ["--memory", "2MB"]] {
        let ended = call(&[&["quotient", "0.31011", "--json"], &limit[..]].concat());
        let answer: Value = serde_json::from_str(&ended.stdout).unwrap();
        assert_eq!((ended.code, &answer["status"]), (Some(0), &json!("stopped")));
        assert_eq!([&answer["heap"], &answer["order"]], [4, 14]);
        assert!(ended.stderr.contains("Stopped at heap 5") && ended.stderr.contains(limit[0]));
    }
    assert_eq!(json(&["quotient", "nim", "--time", "0s"])["stopped"], "the time ran out");
    let genera = json(&["genus", "0.07", "-n", "1e9", "--memory", "1MB"]);
    assert_eq!(genera["stopped"], "the memory limit was reached");
    assert_eq!(genera["heaps"][12]["genus"], "2^0520");
    assert!(failure(2, &["quotient", "nim", "--max-order", "1e6"]).contains("65,535"));
    assert!(failure(2, &["genus", "nim", "-n", "3", "--memory", "2"]).contains("500MB"));
}

/// The values and symbols are those of CGSuite.
#[test]
fn genus_symbols_are_the_published_ones() {
    let kayles = &json(&["genus", "kayles", "-n", "20"])["heaps"];
    let values = [1, 0, 2, 3, 0, 1, 3, 2, 1, 0, 2, 4, 0, 1, 2, 5, 1, 6, 3, 2, 0];
    assert_eq!(column(kayles, "misere_value"), json!(values));
    for (game, heap, genus, tame) in [
        ("kayles", 0, "0^120", true),
        ("kayles", 4, "1^031", true),
        ("kayles", 5, "4^146", false),
        // It has a wild option, which is reversible.
        ("kayles", 7, "2^20", true),
        ("0.07", 10, "3^1431", false),
        ("0.07", 12, "2^0520", false),
        ("grundy", 13, "3^1431", false),
        ("nim", 8, "8^8(10)", true),
    ] {
        let row = &json(&["genus", game, "-n", &heap.to_string()])["heaps"][heap];
        assert_eq!((&row["genus"], &row["tame"]), (&json!(genus), &json!(tame)), "{game} {heap}");
    }
    assert!(stdout(&["genus", "kayles", "-n", "5"]).ends_with("   5             1  4^146  wild\n"));
}

#[test]
fn nim_of_any_size_follows_bouton() {
    let answer = json(&["play", "nim", "1", "1", "2^64-1", "--misere"]);
    assert_eq!(column(&answer["moves"], "to"), json!([[1]]));
    assert_eq!(json(&["play", "nim", "1e18", "1e18", "--misere"])["outcome"], "P");
    assert_eq!(json(&["play", "nim", "1", "1", "1", "--misere"])["outcome"], "P");
    assert!(stdout(&["play", "nim", "0", "--misere"]).contains("No move is left"));
}

#[test]
fn huge_heaps_are_answered_through_the_quotient() {
    let answer = json(&["play", "kayles", "1e6", "2^64-1", "7", "--misere"]);
    assert_eq!((&answer["outcome"], &answer["method"]), (&json!("N"), &json!("quotient")));
    assert_eq!(answer["moves_cut"], true);
    let last = answer["moves"].as_array().unwrap().last().unwrap();
    let mut heaps = ["1e6", "2^64-1", "7"].map(String::from).to_vec();
    heaps.remove(last["index"].as_u64().unwrap() as usize);
    heaps.extend(last["to"].as_array().unwrap().iter().map(Value::to_string));
    let mut arguments = vec!["play", "--misere", "kayles"];
    arguments.extend(heaps.iter().map(String::as_str));
    assert_eq!(json(&arguments)["outcome"], "P");
    assert_eq!(json(&["play", "kayles:1e9", "nim:3", "--misere"])["method"], "quotient");
}
