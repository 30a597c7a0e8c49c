//! What release 0.1.0 promised: its calls keep their exit codes, and their answers keep their keys.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

const INPUTS: [(&str, &str); 6] = [
    ("moves.txt", "start left\nstart right\nstart end\nleft right\nleft end\nright end\n"),
    ("cycle.txt", "a b\nb a\n"),
    ("picture.txt", "ground a blue\na b red\nground c green\n"),
    ("right.txt", "0 0\n1 1\n2 2\n3 3\n4 1\n"),
    ("wrong.txt", "0 0\n1 1\n2 2\n3 3\n4 2\n"),
    ("codes.txt", "0.77\n0.6\n"),
];

/// Adds the path to each plain value, with its type unless it is null: `zeros.first[]:number`.
fn collect_keys(value: &Value, path: &str, keys: &mut BTreeSet<String>) {
    keys.insert(path.into());
    match value {
        Value::Object(entries) => {
            for (key, value) in entries {
                let dot = if path.is_empty() { "" } else { "." };
                collect_keys(value, &format!("{path}{dot}{key}"), keys);
            }
        }
        Value::Array(items) => {
            for item in items {
                collect_keys(item, &format!("{path}[]"), keys);
            }
        }
        Value::Null => {}
        Value::Bool(_) => _ = keys.insert(format!("{path}:bool")),
        Value::Number(_) => _ = keys.insert(format!("{path}:number")),
        Value::String(_) => _ = keys.insert(format!("{path}:string")),
    }
}

#[test]
fn calls_of_the_release_keep_their_exit_codes_and_keys() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in INPUTS {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let calls: Vec<_> = include_str!("calls.txt").split("\n$ ").skip(1).collect();
    assert!(calls.len() >= 60);
    let mut broken = Vec::new();
    for call in calls {
        let (line, promised) = call.split_once("\nexit ").unwrap();
        let mut promised = promised.split_whitespace();
        let code: i32 = promised.next().unwrap().parse().unwrap();
        let output = common::program().args(line.split(' ')).current_dir(&folder).output().unwrap();
        if output.status.code() != Some(code) {
            let message = String::from_utf8_lossy(&output.stderr);
            broken.push(format!("{line}: {} and not {code}: {message}", output.status));
        }
        let mut keys = BTreeSet::new();
        collect_keys(&serde_json::from_slice(&output.stdout).unwrap_or_default(), "", &mut keys);
        let lost = promised.filter(|&key| !keys.contains(key));
        broken.extend(lost.map(|key| format!("{line}: {key} is lost")));
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}
