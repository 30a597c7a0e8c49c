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
        "My first stalk\nground a blue\na b red",
        "Stalk, week 3\n\nground,a,blue\na,b,red",
        "ground\tupper arm\tblue\nupper arm\thand\tred\nupper arm",
    ] {
        let ended = piped(&["hackenbush", "-"], text);
        assert!(ended.stdout.starts_with("Value: 1/2\n"), "{text}: {}", ended.stderr);
    }
    let late_header = piped(&["hackenbush", "-"], "ground a blue\nfrom to colour\na b red");
    assert!(late_header.stderr.contains("line 2"), "an edge is never taken for a title");
    for bad in ["ground a bleu", "Ground x bleu", "a c", "upper arm hand red"] {
        let ended = piped(&["hackenbush", "-"], &format!("{bad}\nground a blue"));
        assert!(ended.code == Some(2) && ended.stderr.contains("line 1"), "{bad}");
    }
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
    file.as_file().set_len(1 << 30).unwrap();
    let path = file.path().to_str().unwrap();
    for command in [&["graph"][..], &["hackenbush"], &["verify", "kayles", "--bfile"]] {
        let said = failure(2, &[command, &[path, "--memory", "20MB"]].concat());
        assert!(said.contains("needs about 2.15 GB"), "{said}");
    }
    let said = piped(&["graph", "--memory", "1MB"], &"a b\n".repeat(200_000)).stderr;
    assert!(said.contains("standard input needs over 1.00 MB"), "{said}");
}

#[test]
fn no_drawing_destroys_an_input_or_a_table() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["in.svg", "link.svg", "table.svg"].map(|name| folder.path().join(name));
    let [input, link, table] = paths.each_ref().map(|path| path.to_str().unwrap());
    stdout(&["run", "0.6", "-n", "99", "--table", table]);
    let stored = std::fs::read(table).unwrap();
    std::fs::write(input, "").unwrap();
    std::fs::hard_link(input, link).unwrap();
    for (text, command) in [
        ("ground a blue", &["hackenbush", input, "--svg"][..]),
        ("{1|0}", &["eval", "--file", input, "--thermograph"]),
        ("a b", &["graph", input, "--dot"]),
    ] {
        std::fs::write(input, text).unwrap();
        for (target, cause) in [(input, "the input"), (link, "the input"), (table, "is a table")] {
            assert!(failure(2, &[command, &[target]].concat()).contains(cause), "{command:?}");
        }
        assert_eq!(std::fs::read_to_string(input).unwrap(), text);
    }
    assert_eq!(std::fs::read(table).unwrap(), stored);
    for old in ["", "x", &"an old drawing ".repeat(1000)] {
        std::fs::write(input, old).unwrap();
        stdout(&["eval", "{1|0}", "--thermograph", input]);
        assert!(std::fs::read_to_string(input).unwrap().contains("<svg"));
    }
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
