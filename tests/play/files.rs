//! Files and arguments as users bring them: encodings, sizes, and pictures saved as tables.

use serde_json::Value;

use crate::common::{self, failure, json, stdout};
use crate::piped;

#[test]
fn every_way_to_write_a_picture_reads_alike() {
    for text in [
        "ground a blue\na b red\nb",
        ",from,to,colour\n0,ground,a,blue\n1,a,b,red",
        "from,to,colour\nground,a,blue\na,b,red\n#b,a,red",
        "from,to,colour\nground,#1,blue\n#1,#2,red",
        ",u,v,Color\n0,ground,a,blue\n1,a,b,red",
        "My stalk\n\nEdge colour;note;Source;Target\nB;;Ground;joint #1\nR;x, y;joint #1;b",
        "My stalk\nfrom to colour\nground a blue # first\na b red",
        "ground\tupper arm\tblue\nupper arm\thand\tred\nupper arm",
    ] {
        let ended = piped(&["hackenbush", "-"], text);
        assert!(ended.stdout.starts_with("Value: 1/2\n"), "{text}: {}", ended.stderr);
    }
    let late_header = piped(&["hackenbush", "-"], "ground a blue\nfrom to colour\na b red");
    assert!(late_header.stderr.contains("line 2"), "an edge is never taken for a title");
}

#[test]
fn the_answer_says_when_nothing_touches_the_ground() {
    let text = "0 1 Blue\n1 2 Red\n";
    assert!(piped(&["hackenbush", "-"], text).stdout.contains("--ground"));
    let answer = |arguments: &[&str], text| -> Value {
        let arguments = [&["hackenbush", "-", "--json"], arguments].concat();
        serde_json::from_str(&piped(&arguments, text).stdout).unwrap()
    };
    assert!(answer(&[], text)["note"].as_str().unwrap().contains("--ground"));
    let grounded = answer(&["--ground", "0"], text);
    assert!(grounded["value"] == "1/2" && grounded["note"].is_null());
    assert_eq!(answer(&["--ground", "0"], "0 ground blue\nground 2 red")["value"], "1/2");
}

#[test]
fn a_file_from_windows_keeps_its_names() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, b"from;to\r\nd\xe9part;arriv\xe9e\r\n").unwrap();
    let answer = json(&["graph", file.path().to_str().unwrap()]);
    assert_eq!(answer["positions"]["départ"]["moves"][0], "arrivée");
}

#[test]
fn a_huge_file_is_refused_by_its_size() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(3 << 30).unwrap();
    assert!(failure(2, &["graph", file.path().to_str().unwrap()]).contains("larger than 2 GiB"));
}

#[test]
#[cfg(target_os = "linux")]
fn help_that_cannot_be_written_is_a_failure() {
    for flag in ["--help", "--version"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        assert_eq!(
            common::program().arg(flag).stdout(full).output().unwrap().status.code(),
            Some(1)
        );
        assert!(stdout(&[flag]).contains("sprague"));
    }
}

#[test]
fn heaps_may_stand_in_brackets() {
    let plain = json(&["play", "nim", "1", "2", "4"]);
    for heaps in [&["(1,2,4)"][..], &["[1, 2, 4]"], &["[1,", "2,", "4]"], &["1+2+4"]] {
        assert_eq!(json(&[&["play", "nim"], heaps].concat()), plain, "{heaps:?}");
    }
    assert_eq!(json(&["play", "nim", "(100,200,300)"])["value"], 100 ^ 200 ^ 300);
    assert_eq!(json(&["play", "{1,3,4}", "4"])["value"], 2);
    assert!(failure(2, &["play", "nim", "{1,2,4}"]).contains("subtraction set"));
}

#[test]
fn bench_times_one_task_several_times() {
    let answer =
        json(&["bench", "--task", "MEX", "--task", "0.06", "--runs", "2", "--shorten", "1000"]);
    assert!(!answer["processor"].as_str().unwrap().is_empty());
    for (table, key, name) in [("kernels", "task", "mex"), ("regimes", "game", "0.06")] {
        let rows = answer[table].as_array().unwrap();
        let is_right = |row: &Value| row[key] == name && row["runs"].as_array().unwrap().len() == 2;
        assert!(!rows.is_empty() && rows.iter().all(is_right), "{answer}");
    }
    assert!(failure(2, &["bench", "--task", "max"]).contains("witness cover"));
}
