use serde_json::{Value, json};
use sprague::survey::{Budget, GameList, Row, Status, Survey};
use sprague::{Run, Settings};

use crate::{Folder, common, words};

pub fn survey(line: &str, out: &str) -> common::Ended {
    common::call(&words(&format!("survey {line} --out"), &[out]))
}

/// The CSV table of a survey that must succeed.
pub fn table(line: &str, folder: &Folder) -> String {
    let ended = survey(line, &folder.path(""));
    assert_eq!(ended.code, Some(0), "{line}: {}", ended.stderr);
    folder.read("survey.csv")
}

pub fn rows(folder: &Folder) -> Value {
    serde_json::from_str::<Value>(&folder.read("survey.json")).unwrap()["rows"].take()
}

/// The rows of a new survey, through the library.
fn found(patterns: &[&str], last: u64) -> Vec<Row> {
    let mut games = GameList::default();
    patterns.iter().for_each(|pattern| games.add(pattern).unwrap());
    let budget = Budget { limit: Some(last), ..Budget::default() };
    let (inputs, tables) = Default::default();
    let survey = Survey { games, inputs, tables, budget, outcomes: false, shard: None };
    survey.run(Folder::new().0.path(), &Settings::default(), |_| {}).unwrap().rows().collect()
}

#[test]
fn each_row_is_what_the_game_gives_when_computed_alone() {
    let patterns = ["?.??", "0.0??", "0.10?", "0.20?", "grundy", "sub:2,5,7", "0.3F", "lasker"];
    let rows = found(&patterns, 400);
    for row in &rows {
        let mut run = Run::new(&row.game.parse().unwrap(), &Settings::default()).unwrap();
        let last = row.heaps_computed.unwrap() - 1;
        let period = run.period(Some(500)).unwrap().proved();
        if row.status == Status::Proved {
            let period =
                period.map(|found| [found.period, found.preperiod, found.saltus].map(Some));
            assert_eq!(Some([row.period, row.preperiod, row.saltus]), period, "{row:?}");
        } else {
            assert_eq!(last, 400, "{row:?}");
        }
        let stats = run.stats(last).unwrap();
        assert_eq!(
            row.max_heap.zip(row.max_value),
            Some((stats.max_heap, stats.max_value as u64)),
            "{row:?}"
        );
        let Some(bits) = row.mask else { continue };
        let digits = row.game.bytes().filter(u8::is_ascii_digit);
        let split = (0..).zip(digits).find(|(_, digit)| digit & 4 != 0).unwrap().0;
        let parity = |heap: u64| if row.mask_uses_parity == Some(true) { heap + split } else { 0 };
        let odd_bits = |value: u128| u64::from((value as u64 & bits).count_ones());
        let heaps = (0..).zip(run.values(0..=last).unwrap());
        let rare: Vec<_> =
            heaps.filter(|&(heap, value)| (odd_bits(value) + parity(heap)) % 2 == 0).collect();
        let expected = (Some(rare.len() as u64), rare.last().map(|rare| rare.0));
        assert_eq!((row.rare_heaps, row.last_rare_heap), expected, "{row:?}");
    }
    assert!(rows.iter().filter(|row| row.status == Status::Proved).count() > 100);
}

#[test]
fn the_tables_show_cousins_and_keep_codes_apart() {
    let folder = Folder::new();
    let csv = table("0.70 0.7 0.07 dawson 0.161 0.36 sub:1,3,4 --limit 500", &folder);
    let records = csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap);
    let forms: Vec<_> =
        records.map(|row| format!("{} {} {}", &row[14], &row[12], &row[13])).collect();
    assert_eq!(forms[..3], ["game 0.7 0.7 0", "game 0.07 0.137 1", "game 0.137 0.137 0"]);
    assert_eq!(forms[3..5], ["game 0.161 0.161 0", "game 0.36 0.36 0"]);
    assert!(
        csv.starts_with("game,status,period,preperiod,") && csv.contains("\n0.07,proved,34,53,")
    );
    assert!(folder.read("survey.md").contains("| 0.07 | 0.137, shifted by 1 | proved | 34 | 53 |"));

    let again = Folder::new();
    assert_eq!(table(&format!("{} --limit 500", folder.path("survey.csv")), &again), csv);
}

#[test]
fn a_higher_limit_goes_on_and_a_lower_one_takes_nothing_back() {
    for (games, limits) in [
        ("0.77 0.356 0.16 0.6 0.37", [300, 12_000, 9000, 20_000, 100]),
        ("0.9C 0.3F allbut:2,3,5 sub:1..200", [250, 300, 100, 1000, 280]),
    ] {
        let (folder, mut furthest, mut expected) = (Folder::new(), 0, String::new());
        for limit in limits {
            let line = format!("{games} --limit {limit}");
            if limit > furthest {
                (furthest, expected) =
                    (limit, table(&format!("{line} --threads 1"), &Folder::new()));
            }
            assert_eq!(table(&line, &folder), expected, "{line}");
        }
    }
}

#[test]
fn a_torn_line_of_the_journal_loses_nothing_else() {
    let folder = Folder::new();
    let csv = table("0.16 0.77 --limit 1000", &folder);
    folder.write("work/survey.jsonl", folder.read("work/survey.jsonl") + r#"{"version":1,"sta"#);
    std::fs::remove_file(folder.path("survey.json")).unwrap();
    assert_eq!(table("0.16 0.77 --limit 10", &folder), csv);
}

#[test]
fn a_damaged_table_is_repaired_and_an_unusable_one_is_set_aside() {
    let (folder, line) = (Folder::new(), "0.16 0.167 --limit 12000");
    table("0.16 0.167 --limit 10000", &folder);
    folder.write("work/0.16.sprague", "not a table");
    folder.write("work/0.16.unusable", "nor this");
    let mut bytes = std::fs::read(folder.path("work/0.167.sprague")).unwrap();
    let mut run = Run::new(&"0.167".parse().unwrap(), &Settings::default()).unwrap();
    let values: Vec<_> =
        run.values(5000..=5100).unwrap().iter().map(|&value| value as u8).collect();
    let place = bytes.windows(values.len()).position(|stored| stored == values).unwrap();
    bytes[place] ^= 1;
    folder.write("work/0.167.sprague", bytes);

    let ended = survey(line, &folder.path(""));
    assert!(ended.code == Some(0) && ended.stderr.contains("0.167.sprague"), "{}", ended.stderr);
    assert_eq!(folder.read("work/0.16.unusable"), "nor this");
    assert_eq!(folder.read("work/0.16.unusable-2"), "not a table");
    assert_eq!(folder.read("survey.csv"), table(line, &Folder::new()));
}

#[test]
fn a_changed_line_of_the_journal_is_recomputed() {
    let folder = Folder::new();
    let csv = table("kayles", &folder);
    for (from, to) in [(r#""period":12"#, r#""period":13"#), (r#""version":2"#, r#""version":1"#)] {
        folder.write("work/survey.jsonl", folder.read("work/survey.jsonl").replace(from, to));
        std::fs::remove_file(folder.path("survey.json")).unwrap();
        assert!(survey("kayles", &folder.path("")).stderr.contains("dropped damaged line"));
        assert_eq!(folder.read("survey.csv"), csv);
        assert_eq!(survey("kayles", &folder.path("")).stderr, "");
    }
}

/// The command behind the fixtures, each of which was made by a program of its format.
const STORED: &str = "0.77 0.07 0.137 0.6 0.167 sub:1..3 --limit 9000";

pub fn fixture(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reports/surveys");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}

#[test]
fn journals_of_every_format_resume() {
    let expected = table(STORED, &Folder::new());
    let changed = fixture("v1.jsonl").replace(r#""period":12"#, r#""period":13"#);
    for (journal, is_believed) in
        [(fixture("v1.jsonl"), false), (changed, false), (fixture("v2.jsonl"), true)]
    {
        let folder = Folder::new();
        std::fs::create_dir(folder.path("work")).unwrap();
        folder.write("work/survey.jsonl", &journal);
        // With no time left, the rows can come only from the work that the journal records.
        assert_eq!(table(&format!("{STORED} --time 0s"), &folder), expected);
        assert_eq!(folder.read("work/survey.jsonl").trim() == journal.trim(), is_believed);
    }
}

#[test]
fn shards_of_every_format_merge() {
    let whole = Folder::new();
    table(STORED, &whole);
    for formats in [[1, 1], [1, 2], [2, 2]] {
        let folder = Folder::new();
        for (index, format) in (1..).zip(formats) {
            let name = format!("shard-{index}-of-2.json");
            folder.write(&name, fixture(&format!("v{format}-{name}")));
        }
        table("--merge", &folder);
        let (mut merged, expected) = (rows(&folder), rows(&whole));
        for (place, row) in merged.as_array_mut().unwrap().iter_mut().enumerate() {
            if formats.contains(&1) {
                row["lower_bound"] = expected[place]["lower_bound"].clone();
            }
        }
        assert_eq!(merged, expected, "{formats:?}");
    }
}

#[test]
fn a_lower_bound_never_exceeds_the_truth() {
    let found = |last| found(&["?.??", "0.0??", "0.3F", "0.9C"], last);
    let (truth, mut checked) = (found(1000), 0);
    for last in [0, 1, 2, 3, 5, 9, 30, 90] {
        for (row, solved) in found(last).iter().zip(&truth) {
            assert_eq!(row.lower_bound.is_none(), row.status == Status::Proved, "{row:?}");
            if let (Some(bound), Status::Proved) = (row.lower_bound, solved.status) {
                assert!(bound <= solved.preperiod.unwrap() + solved.period.unwrap(), "{row:?}");
                checked += 1;
            }
        }
    }
    let officers = truth.iter().find(|row| row.game == "0.6").unwrap();
    assert!(checked > 500 && officers.lower_bound > Some(980));
}

#[test]
fn one_budget_of_memory_covers_the_survey() {
    let folder = Folder::new();
    for games in ["kayles", "subsets:1..28"] {
        let refused = survey(&format!("{games} --memory 1MB"), &folder.path("refused"));
        assert!(refused.code == Some(2) && refused.stderr.contains("--memory"));
        assert!(!folder.0.path().join("refused").exists());
    }
    let ended = survey("sub:squares kayles --limit 1e9 --memory 2MB", &folder.path(""));
    assert!(ended.code == Some(2) && ended.stderr.contains("--memory"), "{}", ended.stderr);
    let rows = rows(&folder);
    assert_eq!([&rows[0]["status"], &rows[1]["status"]], ["error", "proved"]);
}

#[cfg(target_os = "linux")]
#[test]
fn shards_side_by_side_share_the_default_memory() {
    let budget = |shard: &str| {
        let script = r#"ulimit -v 2000000; "$0" survey subsets:1..30 --shard "$1" --out "$2""#;
        let arguments =
            ["-c", script, env!("CARGO_BIN_EXE_sprague"), shard, &Folder::new().path("")];
        let mut shell = std::process::Command::new("sh");
        let ended = shell.env_remove("SLURM_ARRAY_TASK_ID").args(arguments).output().unwrap();
        let message = String::from_utf8(ended.stderr).unwrap();
        let size = message.split_once("the budget is ").expect(&message).1;
        size.split_once(" MB").unwrap().0.parse::<f64>().unwrap()
    };
    assert!(budget("2/4") < budget("1/1") / 3.0);
}

#[cfg(unix)]
#[test]
fn a_limit_on_file_size_is_an_error_with_its_reason() {
    let (folder, script) = (Folder::new(), r#"ulimit -f 4; "$0" survey '0.??' -n 100 --out "$1""#);
    let arguments = ["-c", script, env!("CARGO_BIN_EXE_sprague"), &folder.path("")];
    let ended = std::process::Command::new("sh").args(arguments).output().unwrap();
    assert_eq!(ended.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("too large"));
    assert_eq!(table("0.?? -n 100", &folder), table("0.?? -n 100", &Folder::new()));
}

#[cfg(unix)]
#[test]
fn a_survey_resumes_after_a_signal() {
    use std::process::Stdio;

    let expected = table("0.7? 0.06 --limit 300", &Folder::new());
    for signal in ["-TERM", "-KILL"] {
        let folder = Folder::new();
        let out = folder.path("");
        let arguments = words("survey 0.7? 0.06 --limit 1e9 --out", &[&out]);
        let mut program = common::program();
        let mut child =
            program.args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let is_table = |file: std::fs::DirEntry| file.path().extension().unwrap() == "sprague";
        while !std::fs::read_dir(folder.path("work"))
            .is_ok_and(|files| files.flatten().any(is_table))
        {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let second = survey("0.7", &out);
        let kill = format!("kill {signal} {}", child.id());
        std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
        let code = child.wait().unwrap().code();
        assert!(second.stderr.contains("another survey"));
        if signal == "-TERM" {
            assert_eq!((code, &rows(&folder)[8]["note"]), (Some(1), &json!("unfinished")));
        }
        let csv = table("0.7? 0.06 --limit 300", &folder);
        assert_eq!(csv.lines().count(), expected.lines().count());
        let mut proofs = expected.lines().filter(|line| line.contains(",proved,"));
        assert!(proofs.all(|line| csv.contains(line)) && !csv.contains("unfinished"));
        assert!(rows(&folder)[8]["heaps_computed"].as_u64() > Some(300));
    }
}

#[test]
fn a_time_budget_is_spent_once() {
    let folder = Folder::new();
    let listed = format!("{} --time 0s", folder.write("games.txt", "0.7??"));
    for line in ["0.06 --time 100ms", &listed] {
        let csv = table(line, &folder);
        assert!(csv.contains("out of time"));
        assert_eq!(table(line, &folder), csv);
    }
}

#[test]
fn unreadable_codes_get_rows_and_stay_text() {
    let folder = Folder::new();
    let codes = folder.write("codes.txt", "\u{feff}0.77\r\n@SUM(1)|<b>\r\n0.137\r\n");
    let ended = survey(&format!("--file {codes}"), &folder.path(""));
    assert!(ended.code == Some(2) && ended.stderr.contains("line 2"));
    assert!(folder.read("survey.csv").contains("\n'@SUM(1)|<b>,error,"));
    assert!(folder.read("survey.md").contains(r"| @SUM(1)\|\<b\> |"));
    assert_eq!(rows(&folder)[2]["period"], 34);
    assert_eq!(survey("77", &folder.path("none")).code, Some(2));
    assert!(!folder.0.path().join("none").exists());
}

#[test]
fn shards_merge_into_the_whole_or_not_at_all() {
    let (folder, other) = (Folder::new(), Folder::new());
    let shard =
        |line: &str, folder: &Folder| assert_eq!(survey(line, &folder.path("")).code, Some(0));
    let refusal = || {
        let ended =
            survey(&format!("--merge {} {}", folder.path(""), other.path("")), &folder.path(""));
        assert!(ended.code == Some(1) && !folder.0.path().join("survey.csv").exists());
        ended.stderr
    };
    shard("0.?? --limit 200 --shard 1/3", &folder);
    shard("0.?? --limit 200 --shard 3/3", &other);
    assert!(refusal().contains("missing: 2/3"));
    for (line, cause) in
        [("0.?? --limit 201", "different limits"), ("4.?? --limit 200", "different lists")]
    {
        let stranger = Folder::new();
        shard(&format!("{line} --shard 2/3"), &stranger);
        other.write("shard-2-of-3.json", stranger.read("shard-2-of-3.json"));
        assert!(refusal().contains(cause));
    }
    shard("0.?? --limit 200 --shard 2/3", &folder);

    let second = folder.read("shard-2-of-3.json");
    let unchecked =
        second.replace(r#""version":2"#, r#""version":1"#).replace("\"crc32", "\"other");
    for (from, to, cause) in [
        (r#""saltus":0"#, r#""saltus":1"#, "different rows"),
        (r#""complete":true"#, r#""complete":false"#, "unfinished"),
        ("2/3", "2/4", "numbers of shards"),
        ("]}", "", "not a shard"),
    ] {
        other.write("shard-2-of-3.json", second.replace(from, to));
        assert!(refusal().contains(if to.is_empty() { cause } else { "fails its checksum" }));
        other.write("shard-2-of-3.json", unchecked.replace(from, to));
        assert!(refusal().contains(cause), "{cause}");
    }
    other.write("shard-2-of-3.json", &second);
    folder.write("shard-3-of-3.json", other.read("shard-3-of-3.json"));
    let whole = Folder::new();
    assert_eq!(table("--merge", &folder), table("0.?? --limit 200", &whole));
    assert_eq!(folder.read("survey.json"), whole.read("survey.json"));
    assert_eq!(survey("0.7 --shard 0/3", &folder.path("")).code, Some(2));
}

#[test]
fn small_windows_give_the_rows_of_full_tables() {
    let (full, windows, line) = (Folder::new(), Folder::new(), "0.106 0.054 0.356 --limit");
    let first = survey("0.106 0.054 --window --limit 200000", &windows.path(""));
    assert!(first.stderr.contains("0.106.sprague is folded"), "{}", first.stderr);
    table(&format!("{line} 300000"), &full);
    table(&format!("{line} 300000 --window"), &windows);
    let (mut found, expected) = (rows(&windows), rows(&full));
    for place in 0..2 {
        assert!((100_000..=300_001).contains(&found[place]["lower_bound"].as_u64().unwrap()));
        found[place]["lower_bound"] = expected[place]["lower_bound"].clone();
    }
    assert_eq!(found, expected);
    let kept = Run::load(windows.path("work/0.106.sprague"), &Settings::default()).unwrap();
    assert_eq!(kept.info().window.unwrap().depth, 1 << 16);
    assert_eq!(windows.read("survey.csv"), table(&format!("{line} 9000"), &windows));
}

#[test]
fn a_total_time_is_spent_once() {
    let (folder, line) = (Folder::new(), "0.106 0.06 0.6 --window --total-time 300ms");
    table("0.106 0.06 0.6 --limit 100", &folder);
    let csv = table(line, &folder);
    assert_eq!(csv.matches("out of time").count(), 3);
    assert_eq!(table(line, &folder), csv);
    assert!(folder.read("times-survey.csv").starts_with("standard_form,seconds\n0.106,"));
}

#[test]
fn games_that_were_not_started_are_no_success() {
    let folder = Folder::new();
    let ended = survey("0.7? --total-time 0s --json", &folder.path(""));
    assert!(ended.code == Some(2) && ended.stderr.contains("--total-time"), "{}", ended.stderr);
    assert!(ended.stdout.contains(r#""complete":false"#) && ended.stdout.contains("pending"));
    assert_eq!(ended.stdout, folder.read("survey.json"));
}

#[test]
fn a_table_is_sorted_filtered_and_set_in_latex() {
    let folder = Folder::new();
    survey(r"0.77 0.6 0.137 0.7 0.1777 [\x%&] --limit 500", &folder.path(""));
    assert_eq!(
        [2, 4].map(|place| rows(&folder)[place]["shortest_cousin"].take()),
        ["0.4", "0.454"]
    );
    let shown = |line: &str| survey(&format!("--show {line}"), &folder.path("")).stdout;
    let sorted = shown("--status proved --sort period --descending --format csv");
    let games: Vec<_> = sorted.lines().map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(games, ["game", "0.137", "0.77", "0.7"]);
    let latex = shown("--format latex");
    assert!(latex.contains("\n0.77 & proved & 12 & 71 &"));
    assert!(latex.contains(r"{[}\textbackslash{}x\%\&] & error"));
}
