//! The real binary, killed, signalled and starved of room.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::common::{failure, json, program, stdout};
use crate::{assert_undisturbed, scratch};

fn start(arguments: &[&str]) -> Child {
    program().args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

/// The first bytes of a table, which each checkpoint changes.
fn header(path: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = std::fs::File::open(path).and_then(|file| file.take(128).read_to_end(&mut bytes));
    bytes
}

fn last_heap(path: &str) -> Option<u64> {
    let exists = std::path::Path::new(path).exists();
    exists.then(|| json(&["info", "--table", path])["last_heap"].as_u64()).flatten()
}

#[test]
fn a_run_killed_at_random_ends_like_an_undisturbed_one() {
    let mut random = fastrand::Rng::with_seed(1);
    // 0.6 outgrows one byte a value at heap 10,344. In so shallow a window, the others fold, unfold
    // and deepen.
    let window = ["--window", "--depth", "64"];
    for (code, last, more) in [
        ("0.6", 40_000, &[][..]),
        ("0.106", 2_000_000, &window),
        ("0.376", 1_000_000, &window),
        ("4!.0", 100_000, &window),
    ] {
        let ((_folder, path), count) = (scratch(), last.to_string());
        let arguments = [&["run", code, "-n", &count, "--table", &path], more].concat();
        let (mut stored, mut in_mid_run) = (None, 0);
        for round in 0..6 {
            // With no end in sight, the run is still at work whenever the kill comes. That is some
            // time after its start, or after the table has next been changed twice.
            let mut child = start(&[&["run", code, "-n", "1e8", "--table", &path], more].concat());
            for _ in 0..2 * (round % 2) {
                let before = header(&path);
                while header(&path) == before && child.try_wait().unwrap().is_none() {
                    sleep(Duration::from_micros(500));
                }
            }
            sleep(Duration::from_micros(random.u64(..2000 << round)));
            child.kill().unwrap();
            let killed = child.wait().unwrap().code().is_none();
            let now = last_heap(&path);
            assert!(now >= stored, "{code} went back from {stored:?} to {now:?}");
            in_mid_run += usize::from(killed && now > stored);
            stored = now;
        }
        assert!(in_mid_run > 0, "{code}: no kill landed in mid-run");
        stdout(&arguments);
        assert_undisturbed(code, &path, last_heap(&path).unwrap().max(last));
        stdout(&["verify", "--table", &path, "--full", "--shard", "1/8"]);
    }
}

#[test]
fn a_live_table_can_be_read_but_not_written_and_a_signal_saves_it() {
    for signal in ["-INT", "-TERM"] {
        let (_folder, path) = scratch();
        let mut child = start(&["run", "0.06", "-n", "1e7", "--table", &path, "--threads", "1"]);
        while last_heap(&path) < Some(100) {
            sleep(Duration::from_millis(20));
        }
        let read = stdout(&["values", "0.06", "-n", "100", "--table", &path]);
        let second = failure(1, &["run", "0.06", "-n", "1e7", "--table", &path]);
        let info = json(&["info", "--table", &path]);
        Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(0));
        assert_eq!(read, stdout(&["values", "0.06", "-n", "100"]));
        assert!(second.contains("another run is writing"), "{second}");
        assert_eq!(info["running"], true);
        assert!(last_heap(&path) > info["last_heap"].as_u64());
    }
}

/// What a `run` prints that gets each of these signals after a further checkpoint of its table.
fn signalled(run: &mut Command, path: &str, signals: [&str; 3]) -> String {
    let child = run.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut stored = None;
    for signal in signals {
        while last_heap(path) <= stored {
            assert!(stored.is_none() || json(&["info", "--table", path])["running"] == true);
            sleep(Duration::from_millis(20));
        }
        Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
        stored = last_heap(path);
    }
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn a_run_under_nohup_outlives_its_terminal_and_resumes_from_the_table_alone() {
    let (_folder, path) = scratch();
    let mut nohup = Command::new("nohup");
    nohup.arg(program().get_program()).args(["run", "0.06", "--table", &path, "--window"]);
    let said = signalled(nohup.stdin(Stdio::null()), &path, ["-HUP", "-HUP", "-TERM"]);
    assert!(said.contains("Stopped by SIGTERM before a proof"), "{said}");

    let stored = last_heap(&path);
    assert_eq!(json(&["stats", "0.06", "--table", &path])["last_heap"].as_u64(), stored);
    assert!(stdout(&["run", "--table", &path, "--time", "0"]).contains("Stopped by --time"));
    assert!(last_heap(&path) > stored);
}

#[test]
fn a_run_without_a_last_heap_ends_at_the_proof() {
    let (_folder, path) = scratch();
    assert!(failure(2, &["run", "--table", &path]).contains("name a game"));
    assert!(failure(2, &["run", "0.16", "--table", &path]).contains("-n N"));
    assert_eq!(last_heap(&path), None);
    stdout(&["run", "0.16", "-n", "100", "--table", &path]);
    assert!(failure(2, &["run", "--table", &path]).contains("-n N"));
    let answer = json(&["run", "--table", &path, "--window", "--depth", "64"]);
    assert!(answer["complete"] == true && answer["status"] == "proved");
    assert!(answer["period"] == 149_459 && answer["window"].is_object());
}

#[test]
fn a_timed_run_stops_and_says_so() {
    let (_folder, path) = scratch();
    let answer = json(&["run", "0.06", "-n", "1e7", "--table", &path, "--time", "50ms"]);
    assert_eq!(answer["complete"], false);
    assert_undisturbed("0.06", &path, answer["last_heap"].as_u64().unwrap());
}

#[test]
fn a_file_size_limit_is_an_error_that_leaves_the_table_good() {
    for (code, last, blocks) in [("0.106", 900_000, 400), ("0.6", 30_000, 42), ("0.6", 100, 1)] {
        let ((_folder, path), count) = (scratch(), last.to_string());
        let arguments = ["run", code, "-n", &count, "--table", &path];
        let script = format!("ulimit -f {blocks}; exec \"$0\" \"$@\"");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script]).arg(program().get_program()).args(arguments);
        let output = shell.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("file size limit"));
        assert!(last_heap(&path) < Some(last));
        stdout(&arguments);
        assert_undisturbed(code, &path, last);
    }
}

/// Runs the program from a shell that does `setup` first.
fn after(setup: &str, arguments: &[&str]) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup}; exec \"$0\" \"$@\"")]);
    shell.arg(program().get_program()).args(arguments);
    shell
}

#[cfg_attr(target_os = "macos", ignore = "macOS has no ulimit -v")]
#[test]
fn limits_of_the_process_end_in_an_answer_or_a_message() {
    let (folder, _) = scratch();
    let out = folder.path().to_str().unwrap();
    for (setup, arguments, code, said) in [
        ("ulimit -v 524288", "values sub:1..1e9 --from 1e9 --terms 1", 0, "1000000000 1000000000"),
        ("ulimit -v 200000", "values sub:1..9e8,1e9 --from 1e9 --terms 1", 2, "of memory"),
        ("ulimit -f 4", &format!("survey 0.?? --limit 100 --out {out}"), 1, "too large"),
    ] {
        let output = after(setup, &arguments.split(' ').collect::<Vec<_>>()).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(code) && text.contains(said), "{arguments}: {text}");
    }
}

#[test]
fn a_signal_that_the_parent_ignored_stays_ignored() {
    let (_folder, path) = scratch();
    let mut run = after("trap '' INT", &["run", "0.06", "-n", "1e7", "--table", &path]);
    let said = signalled(&mut run, &path, ["-INT", "-0", "-TERM"]);
    assert!(said.contains("Stopped by SIGTERM"), "{said}");
}
