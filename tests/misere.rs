//! `quotient`, `genus` and `play --misere`, through the real binary.

#![cfg(feature = "cli")]

mod common;

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use common::{call, failure, json, program, stdout};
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
    let ended = call(&["quotient", "0.644", "--max-order", "150", "--memory", "8MB"]);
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
    for (limit, code) in [(["--max-order", "100"], 0), (["--memory", "2MB"], 2)] {
        let ended = call(&[&["quotient", "0.31011", "--json"], &limit[..]].concat());
        let answer: Value = serde_json::from_str(&ended.stdout).unwrap();
        assert_eq!((ended.code, &answer["status"]), (Some(code), &json!("stopped")));
        assert_eq!([&answer["heap"], &answer["order"]], [4, 14]);
        assert!(ended.stderr.contains("at heap 5") && ended.stderr.contains(limit[0]));
    }
    assert_eq!(json(&["quotient", "nim", "--time", "0s"])["stopped"], "the time ran out");
    let ended = call(&["genus", "0.07", "-n", "1e9", "--memory", "1MB", "--json"]);
    let genera: Value = serde_json::from_str(&ended.stdout).unwrap();
    assert_eq!(ended.code, Some(2));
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

#[test]
fn play_takes_limits_of_time_and_memory() {
    for limit in [["--time", "0s"], ["--memory", "100kB"]] {
        for mode in [&["--misere"][..], &["--misere", "--interactive"]] {
            let message = failure(2, &[&["play", "0.07", "300"], mode, &limit].concat());
            assert!(message.contains("no answer") && message.contains(limit[0]), "{message}");
        }
    }
}

/// The default limit follows the memory that the process may use.
#[cfg(target_os = "linux")]
#[test]
fn a_small_address_space_lowers_the_memory_limit() {
    let script = r#"ulimit -v 150000 && exec "$0" genus kayles -n 1000 --json"#;
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", script, env!("CARGO_BIN_EXE_sprague")]).output().unwrap();
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(answer["stopped"], "the memory limit was reached");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_stops_every_search() {
    use rustix::process::{Pid, Signal, kill_process};
    for (arguments, code) in [
        (&["quotient", "0.07"][..], 0),
        (&["genus", "kayles", "-n", "1000"], 0),
        (&["play", "0.07", "1000", "--misere"], 1),
    ] {
        let mut command = program();
        let piped = command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = piped.spawn().unwrap();
        let catches_ctrl_c = || {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
            // SIGTERM's handler is set after that of Ctrl-C is complete.
            u64::from_str_radix(caught.trim(), 16).unwrap() >> (Signal::TERM.as_raw() - 1) & 1 == 1
        };
        while !catches_ctrl_c() {
            std::thread::yield_now();
        }
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("topped"), "{arguments:?}");
    }
}

/// What the program prints in a misère game, given everything that the user types.
fn dialogue(arguments: &[&str], typed: &str) -> Vec<String> {
    let mut command = program();
    command.args(["play", "--misere", "--interactive"]).args(arguments);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap).collect();
    assert!(child.wait().unwrap().success());
    lines
}

#[test]
fn the_last_to_move_loses_an_interactive_game() {
    let lines = dialogue(&["nim", "1", "2"], "hint\n2 -> 5\n2 -> 0\n");
    assert!(lines[1].ends_with("Whoever moves last loses."), "{lines:?}");
    assert_eq!(lines[3], "Your move: To win: take the whole heap of 2.");
    assert!(lines[4].contains("Not played: that would leave more"), "{lines:?}");
    assert_eq!(lines.last().unwrap(), "You cannot move. You win.");

    // This move would win in normal play.
    let lines = dialogue(&["nim", "1", "2"], "2 -> 1\nhint\n1 -> 0\n");
    assert!(lines.iter().any(|line| line.contains("Every move loses")), "{lines:?}");
    assert!(lines.last().unwrap().ends_with("I cannot move. I win."), "{lines:?}");

    let lines = dialogue(&["kayles", "5", "7", "9", "--second"], "quit\n");
    assert_eq!(lines[3], "My move: take 1 from the heap of 7 and split the rest into 3 and 3.");
    assert_eq!(lines[4], "  0.77 (Kayles): 5 3 3 9");
}
