//! Every command keeps to `--time` and to `--memory`, on work that is far too large for them.

#![cfg(all(feature = "cli", target_os = "linux"))]

mod common;

use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// A call, and its exit codes when it is out of time and when it has little memory.
///
/// A search that runs out of time has an answer, and exits with 0. Any other work exits with 2.
const CALLS: &[(&str, i32, i32)] = &[
    ("values 0.06 -n 1e9", 2, 2),
    ("values sub:squares -n 1e10 --heaps-with 0", 2, 2),
    ("values sub:squares -n 1e9 --remoteness", 2, 2),
    ("values kayles -n 1e15 --format npy", 2, 2),
    ("period 0.06", 0, 2),
    ("period sub:1,3000001,7000003 --outcomes", 0, 2),
    ("about 0.6", 0, 0),
    ("identify 0", 2, 2),
    ("atlas --built-in --into atlas.csv", 2, 2),
    ("stats 0.06 -n 1e9", 2, 2),
    ("run 0.06 -n 1e9 --table new", 0, 2),
    ("info --table table", 0, 0),
    ("pack --table table -o packed", 0, 0),
    ("verify --table table", 2, 0),
    ("verify --survey rows.csv", 2, 2),
    ("verify 0.06 --bfile far.txt", 2, 2),
    ("play 0.06 1e9", 2, 2),
    ("play kayles 1e18 --max-moves 1e7", 2, 2),
    ("play 0.6 200 --misere", 2, 2),
    ("graph moves.txt", 2, 2),
    ("survey 0.06 --limit 1e9 --out one", 0, 2),
    ("survey 0.????? 4.????? --total-time 1ms --out family", 2, 2),
    ("survey subsets:1..16 --total-time 1ms --out subsets", 2, 2),
    ("score 0.106", 2, 2),
    ("compare sub:squares sub:999999999,squares -n 1e9", 2, 2),
    ("plot 0.06 -n 1e9 -o picture.png", 2, 2),
    ("spectrum 0.06 -n 1e7", 2, 2),
    ("genus 0.6 -n 1000", 0, 2),
    ("quotient 0.07", 0, 2),
    ("eval domineering(8,8)", 2, 2),
    ("eval born(16)", 2, 2),
    ("hackenbush picture.txt", 2, 2),
    ("bench", 2, 2),
    ("completions bash", 0, 0),
    ("man", 0, 0),
];

/// No call needs nearly this long to stop, and without its limit none would end so soon.
const HUNG: Duration = Duration::from_secs(60);

/// A folder with the files that the calls read.
fn inputs() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| fs::write(folder.path().join(name), text).unwrap();
    write("moves.txt", (0..400_000).map(|from| format!("{} {from}\n", from + 1)).collect());
    let colour = |a: usize, b: usize| ["blue", "red", "green"][(a * b + a) % 3];
    let edge = |(a, b)| format!("v{a} v{b} {}\n", colour(a, b)).replace("v0 ", "ground ");
    write("picture.txt", (0..9).flat_map(|b| (0..b).map(move |a| (a, b))).map(edge).collect());
    write("far.txt", "1000000000 0\n".into());
    let header = "game,status,heaps_computed,lower_bound";
    write("rows.csv", format!("{header}\n0.06,none,1000000000,400000000\n"));
    let table = folder.path().join("table");
    common::stdout(&["run", "0.6", "-n", "1e5", "--table", table.to_str().unwrap()]);
    folder
}

struct Ended {
    code: Option<i32>,
    stderr: String,
    peak_bytes: u64,
}

fn call(folder: &Path, words: &str, limits: &[&str]) -> Ended {
    let (log, mut program) = (folder.join("log"), common::program());
    program.args(words.split(' ')).args(limits).arg("--threads=2").current_dir(folder);
    program.stdout(Stdio::null()).stderr(File::create(&log).unwrap());
    let (mut child, started, mut peak_bytes) = (program.spawn().unwrap(), Instant::now(), 0);
    let code = loop {
        peak_bytes = peak_bytes.max(resident_peak(child.id()).unwrap_or(0));
        match child.try_wait().unwrap() {
            Some(status) => break status.code(),
            None if started.elapsed() > HUNG => child.kill().unwrap(),
            None => sleep(Duration::from_millis(1)),
        }
    };
    Ended { code, stderr: fs::read_to_string(log).unwrap(), peak_bytes }
}

/// The most memory that a process has held so far, less its mapped files: its code and its table.
fn resident_peak(process: u32) -> Option<u64> {
    let status = fs::read_to_string(Path::new("/proc").join(format!("{process}/status"))).ok()?;
    let bytes = |key| {
        let figure = status.lines().find_map(|line| line.strip_prefix(key))?;
        Some(1024 * figure.trim().strip_suffix(" kB")?.parse::<u64>().ok()?)
    };
    Some(bytes("VmHWM:")?.saturating_sub(bytes("RssFile:")?))
}

#[test]
fn every_command_is_in_the_table() {
    let help = common::stdout(&["--help"]);
    let listed = help.split_once("Commands:\n").unwrap().1.split_once("\n\n").unwrap().0;
    for line in listed.lines().filter(|line| !line.starts_with("   ")) {
        let command = line.split_whitespace().next();
        let is_called = CALLS.iter().any(|(words, ..)| words.split(' ').next() == command);
        assert!(is_called || command == Some("help"), "{line}");
    }
}

#[test]
fn every_command_stops_when_the_time_is_up() {
    let (folder, mut wrong) = (inputs(), String::new());
    for &(words, code, _) in CALLS {
        let Ended { code: ended, stderr, .. } = call(folder.path(), words, &["--time=1ms"]);
        let is_advised = code == 0 || stderr.contains("time");
        if ended != Some(code) || !is_advised {
            wrong += &format!("\n{words}: exit {ended:?}, {stderr}");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

/// The program's own code, which is larger in this build, has the rest of the manual's 10 MB.
#[test]
fn every_command_keeps_within_its_memory() {
    const BUDGET: u64 = 5_000_000;
    const ALLOWED: u64 = BUDGET * 12 / 10 + 5_000_000;
    let (folder, mut wrong) = (inputs(), String::new());
    for &(words, timed_out, code) in CALLS {
        // The clock may race the budget only where either gives the same exit code.
        let time = if timed_out == code && code != 0 { "--time=1.5s" } else { "--time=1h" };
        let ended = call(folder.path(), words, &[&format!("--memory={BUDGET}B"), time]);
        let is_advised = code == 0 || ["memory", "time"].iter().any(|w| ended.stderr.contains(w));
        if ended.code != Some(code) || ended.peak_bytes > ALLOWED || !is_advised {
            let Ended { code, stderr, peak_bytes } = ended;
            wrong += &format!("\n{words}: exit {code:?} with {peak_bytes} bytes, {stderr}");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}
