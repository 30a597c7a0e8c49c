use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value, json};

use crate::survey::table;
use crate::{Folder, answer, common, printed, words};

const RESULTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/results");

/// Merges the sources in `line`, which lie in `folder`, into its atlas.csv.
fn merge(line: &str, folder: &Folder) -> common::Ended {
    let path = |word: &str| word.strip_prefix('@').map_or(word.into(), |name| folder.path(name));
    let arguments: Vec<String> =
        format!("atlas {line} --into @atlas.csv").split_whitespace().map(path).collect();
    common::call(&Vec::from_iter(arguments.iter().map(String::as_str)))
}

fn merged(line: &str, folder: &Folder) -> String {
    let ended = merge(line, folder);
    assert_eq!(ended.code, Some(0), "{line}: {}", ended.stderr);
    folder.read("atlas.csv")
}

fn rows(csv: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn about(game: &str, folder: &Folder) -> Value {
    common::json(&["about", game, "--atlas", &folder.path("atlas.csv")])
}

fn committed(name: &str) -> Option<String> {
    std::fs::read_to_string(Path::new(RESULTS).join(name))
        .ok()
        .map(|text| text.replace("\r\n", "\n"))
}

/// A published archive has the catalogue, but not its page.
#[test]
fn the_page_and_the_built_in_copy_are_those_of_the_catalogue() {
    let (folder, catalogue) = (Folder::new(), committed("atlas.csv").unwrap());
    let advice = "run `sprague atlas --into results/atlas.csv`";
    assert!(merged("--built-in", &folder) == catalogue, "{advice}");
    assert!(
        committed("atlas.html").is_none_or(|page| page == folder.read("atlas.html")),
        "{advice}"
    );
    assert!(folder.read("atlas.html").contains("{\"codes\":65536,"));
    assert_eq!(rows(&catalogue).len(), 4855);
}

#[cfg(unix)]
#[test]
fn the_findings_are_those_of_the_catalogue() {
    if committed("README.md").is_some() {
        let mut script = std::process::Command::new(format!("{RESULTS}/../scripts/findings.sh"));
        let ended =
            script.arg("--check").env("SPRAGUE", env!("CARGO_BIN_EXE_sprague")).output().unwrap();
        let printed = String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap();
        assert!(ended.status.success(), "run scripts/findings.sh\n{printed}");
    }
}

#[test]
fn the_published_periods_are_proved_again() {
    let (mut published, mut differing) = (rows(&committed("atlas.csv").unwrap()), Vec::new());
    published.retain(|row| !row["published_period"].is_empty());
    assert!(published.len() > 80);
    for row in published {
        assert_eq!((&*row["status"], &row["period"]), ("proved", &row["published_period"]));
        let (game, preperiod) = (&row["published_game"], &row["published_preperiod"]);
        if (game, preperiod) != (&row["game"], &row["preperiod"])
            && answer(&format!("about {game}"))["preperiod"]
                != json!(preperiod.parse::<u64>().unwrap())
        {
            differing.push(game.clone());
        }
    }
    assert_eq!(differing, ["4.404"]);
}

#[test]
fn a_sample_of_the_catalogue_passes_the_checker() {
    let show =
        format!("survey --show {RESULTS}/atlas.csv --format csv --where heaps_computed<3000");
    let all = printed(&show);
    let sample: Vec<_> = all.lines().step_by(20).collect();
    let folder = Folder::new();
    let checked =
        common::json(&["verify", "--survey", &folder.write("sample.csv", sample.join("\n"))]);
    assert!(checked["ok"] == true && checked["rows"].as_u64() > Some(100), "{checked}");
}

#[test]
fn a_cousin_gives_and_gets_the_figures_of_a_survey() {
    const FIGURES: [&str; 8] = [
        "status",
        "period",
        "preperiod",
        "heaps_computed",
        "max_value",
        "max_heap",
        "rare_heaps",
        "last_rare_heap",
    ];
    // These have masks with parity, and zeros that fit the period.
    let (folder, games) = (Folder::new(), "0.4 0.002 0.02 0.06 0.0026 0.6 0.024 4.404 grundy");
    table(&format!("{games} --limit 700"), &folder);
    let catalogue = merged("@survey.json", &folder);
    assert!(
        rows(&catalogue)
            .iter()
            .all(|row| row["game"] == row["standard_form"] && row["shift"] == "0")
    );
    for row in crate::survey::rows(&folder).as_array().unwrap() {
        let about = about(row["game"].as_str().unwrap(), &folder);
        assert_eq!(FIGURES.map(|key| &about[key]), FIGURES.map(|key| &row[key]), "{row}");
        assert_eq!([&about["lower_bound"], &about["shift"]], [&row["lower_bound"], &row["shift"]]);
    }
    assert_eq!(common::json(&["verify", "--survey", &folder.path("atlas.csv")])["rows"], 9);
    for source in ["@survey.csv", "@", "@work/survey.jsonl", "@atlas.csv", ""] {
        assert_eq!(merged(source, &folder), catalogue, "{source}");
    }
}

#[test]
fn a_row_only_gets_better_in_any_order() {
    let (near, far) = (Folder::new(), Folder::new());
    table("0.6 0.137 0.77 --limit 100", &near);
    table("0.37 0.137 --limit 1000", &far);
    common::stdout(&words("run 0.6 -n 2000 --table", &[&near.path("table")]));
    let sources = [near.path("survey.csv"), far.path(""), near.path("table")];
    let results = [[0, 1, 2], [2, 1, 0], [1, 2, 0]].map(|order| {
        let folder = Folder::new();
        order.map(|source| merged(&sources[source], &folder))[2].clone()
    });
    assert!(results[0] == results[1] && results[1] == results[2]);
    assert!(
        results[0].contains("\n0.37,none,,,,2000,") && results[0].contains("\n0.137,proved,34,")
    );
    near.write("atlas.csv", &results[0]);
    assert_eq!(common::json(&["verify", "--survey", &near.path("atlas.csv")])["rows"], 3);
}

#[test]
fn a_note_is_merged_alone_and_goes_with_its_row() {
    let folder = Folder::new();
    folder.write("note.csv", "game,note\n0.6,try to 1e9\n");
    assert_eq!(rows(&merged("@note.csv", &folder))[0]["note"], "try to 1e9");
    table("0.6 --limit 100", &folder);
    let row = rows(&merged("@survey.csv", &folder)).remove(0);
    assert!(row["note"] == "try to 1e9" && !row["heaps_computed"].is_empty(), "{row:?}");
    table("0.6 --limit 200", &folder);
    assert_eq!(rows(&merged("@survey.csv", &folder))[0]["note"], "");
}

#[test]
fn a_choice_of_no_row_gets_a_hint() {
    let atlas = format!("{RESULTS}/atlas.csv");
    let show = |condition| common::call(&["survey", "--show", &atlas, "--where", condition]);
    assert!(show("game=officers").stderr.contains("the standard form of officers is 0.37"));
    assert_eq!(show("game=0.37").stderr, "");
    assert!(show("status=solved").stderr.contains("a status is one of proved,"));
    let folder = Folder::new();
    let said = common::failure(2, &["survey", &folder.path("tabels"), "--out", &folder.path("")]);
    assert!(said.contains("there is no file or folder"), "{said}");
}

#[test]
fn the_surveys_of_earlier_releases_merge() {
    let (folder, fixtures) = (Folder::new(), format!("{RESULTS}/../tests/reports/surveys"));
    for name in ["v1-shard-1-of-2.json", "v2-shard-2-of-2.json", "v2.jsonl"] {
        assert!(
            merged(&format!("{fixtures}/{name}"), &Folder::new()).contains(",proved,"),
            "{name}"
        );
        merged(&format!("{fixtures}/{name}"), &folder);
    }
    assert!(merge(&format!("{fixtures}/v3-outcomes.json"), &folder).stderr.contains("outcomes"));
}

#[test]
fn a_contradiction_or_a_bad_row_changes_nothing() {
    let folder = Folder::new();
    table("0.137 0.6 --limit 500", &folder);
    let before = merged("@", &folder);
    let header = "game,status,period,preperiod,heaps_computed,lower_bound,max_value,max_heap";
    for (row, code, message) in [
        ("0.07,proved,34,52,,,,", 1, "0.07: it contradicts another row of 0.137"),
        ("0.137,none,,,200,150,,", 1, "against a lower bound of 150"),
        ("0.6,proved,7,100,,,,", 1, "period 7 from heap 99 against a lower bound"),
        ("0.6,apparent,7,100,900,,,", 1, "period 7 from heap 99 against a lower bound"),
        ("0.6,none,,,900,,3,7", 1, "largest value"),
        ("0.137,none,,,9000,,20,8000", 1, "largest value"),
        ("0.6,none,,,900,,,", 2, "would lose the largest value"),
        ("0.6,proved,7,9000,5,,,", 2, "that its proof would need"),
        ("#N/A,none,,,9,,,", 2, "it has no game"),
        ("0.77,proved,12,,,,,", 2, "lacks the period"),
        ("0.77,none,12,71,,,,", 2, "not the status"),
        ("0.6,none,,,900,90000,,", 2, "lacks the heaps that its lower bound"),
        ("0.16,none,,,,,23,229790", 2, "lacks the heaps that its figures describe"),
        ("0.16,apparent,7,100,,,,", 2, "lacks the heaps that its figures describe"),
        (
            "0.106,proved,3.28226E+11,4.65384E+11,,,,",
            2,
            "line 3: a spreadsheet has rounded its period",
        ),
        ("0.77,proved,12,7", 2, "4 cells"),
        ("0.9x,none,,,9,,,", 2, "0.9x"),
    ] {
        folder.write("rows.csv", format!("{header}\n0.3,proved,2,0,,,,\n{row}\n"));
        let ended = merge("@rows.csv", &folder);
        assert!(
            ended.code == Some(code) && ended.stderr.contains(message),
            "{row}: {}",
            ended.stderr
        );
        assert_eq!(folder.read("atlas.csv"), before);
    }
    folder.write("changed.json", folder.read("survey.json").replace("0.6", "0.06"));
    assert_eq!((merge("@changed.json", &folder).code, folder.read("atlas.csv")), (Some(1), before));
}

#[test]
fn nothing_but_a_catalogue_and_its_page_is_written_over() {
    let folder = Folder::new();
    let survey = table("0.77 --limit 500", &folder);
    let catalogue = merged("@", &folder);
    for (name, text) in [
        ("atlas.csv", survey),
        ("atlas.csv", "my notes".into()),
        ("atlas.csv", catalogue.replace('\n', ",mine\n")),
        ("atlas.csv", format!("# My own copy\n{catalogue}")),
        ("atlas.html", "<p>My page".into()),
    ] {
        folder.write("atlas.csv", &catalogue);
        folder.write(name, &text);
        assert_eq!((merge("@", &folder).code, folder.read(name)), (Some(2), text));
    }
}

#[test]
fn published_figures_scores_and_credit_stand_beside_the_row() {
    let folder = Folder::new();
    table("0.6 0.137 --limit 500", &folder);
    merged("@ --credit Ann", &folder);
    let header = "game,score,oeis,published_by,published_heaps,published_period";
    folder.write("far.csv", format!("{header}\n0.6,7,A046695,Bo,9000,\n0.07,,,Cy,,34\n"));
    folder.write("near.csv", format!("{header}\n0.37,,A071433,Di,800,\n"));
    merged("@far.csv @near.csv", &folder);
    let (open, solved) = (about("0.37", &folder), about("0.4", &folder));
    let keys = ["heaps_computed", "source", "score", "oeis"];
    assert_eq!(json!(keys.map(|key| &open[key])), json!([500, "Ann", 7, ["A046695", "A071433"]]));
    assert_eq!(
        json!(["by", "game", "heaps"].map(|key| &open["published"][key])),
        json!(["Bo", "0.6", 9000])
    );
    assert_eq!(solved["source"], "Cy");
    folder.write("rows.csv", "game,published_heaps\n0.6,99999\n");
    assert!(merge("@rows.csv", &folder).stderr.contains("credit"));

    let header = "game,published_by,published_period,published_preperiod,published_heaps,published_rare_heaps";
    folder.write("rows.csv", format!("{header}\n0.6,Ed,,,10000,700\n"));
    let before = merged("@rows.csv", &folder);
    for (row, message) in [
        ("0.137,Flo,10,5,,", "a published period of 34 against 10"),
        ("0.6,Flo,10,5,,", "from heap 5 against a lower bound"),
        ("0.6,Flo,,,20000,", "would lose some published figures"),
        ("0.6,Flo,10,50000,,", "would lose some published figures"),
    ] {
        folder.write("rows.csv", format!("{header}\n{row}\n"));
        assert!(merge("@rows.csv", &folder).stderr.contains(message), "{row}");
        assert_eq!(folder.read("atlas.csv"), before);
    }
    let own = Folder::new();
    table("0.77 --limit 500", &own);
    merged("@", &own);
    let said = common::stdout(&["about", "kayles", "--atlas", &own.path("atlas.csv")]);
    assert!(said.contains("sprague\n") && !said.contains("published"), "{said}");
}

#[test]
fn a_check_is_recorded_only_for_what_it_covered() {
    let folder = Folder::new();
    let state = |game: &str| {
        json!(["checked", "checked_heaps"].map(|key| about(game, &folder)[key].clone()))
    };
    let run = |line: &str| common::stdout(&words(line, &["--table", &folder.path("table")]));
    run("run 0.37 -n 1999");
    merged("@table --check --shard 2/2", &folder);
    let half = merged("@table --check --shard 2/2", &folder);
    assert!(half.contains(",shares 2 of 2 in table "));
    merged("@table --check --shard 1/2", &folder);
    assert_eq!(state("0.37"), json!(["all", 2000]));
    run("run 0.37 -n 2999");
    merged("@table", &folder);
    assert_eq!(state("0.37"), json!(["part", 2000]));

    let header = "game,status,period,preperiod,heaps_computed";
    folder.write("rows.csv", format!("{header}\n0.77,proved,12,70,168\n"));
    assert!(merge("@rows.csv --check", &folder).stderr.contains("the row of 0.77"));
    folder.write("rows.csv", format!("{header}\n0.77,proved,12,71,168\n"));
    merged("@rows.csv --check", &folder);
    assert_eq!(state("kayles"), json!(["all", 168]));
}

#[test]
fn a_check_does_not_pass_to_another_claim() {
    let folder = Folder::new();
    let header = "game,status,period,preperiod,heaps_computed,lower_bound";
    folder.write("true.csv", format!("{header}\n0.16,none,,,2000,100\n0.77,error,,,9000,\n"));
    merged("@true.csv --check", &folder);
    assert_eq!(
        ["0.16", "0.77"].map(|game| about(game, &folder)["checked"].take()),
        ["all", "part"]
    );
    folder.write("false.csv", format!("{header}\n0.16,apparent,7,100,2000,100\n"));
    merged("@false.csv", &folder);
    assert_eq!(about("0.16", &folder)["checked"], "part");
}

#[test]
fn what_a_cousin_shows_is_true_of_its_standard_form() {
    let folder = Folder::new();
    folder.write("rows.csv", "game,status,heaps_computed,lower_bound\n0.4,none,170,88\n");
    for code in ["0.02", "0.03", "0.2", "0.22"] {
        common::stdout(&["run", code, "-n", "600", "--table", &folder.path(code)]);
    }
    // The zeros of 0.006 sway its best mask.
    common::stdout(&["run", "0.006", "-n", "13", "--table", &folder.path("0.006")]);
    folder.write("zeros.csv", "game,status,heaps_computed,lower_bound,note\n0.06,none,1,1,hello\n");
    merged("@rows.csv @zeros.csv @0.02 @0.03 @0.2 @0.22 @0.006", &folder);
    assert_eq!(about("0.137", &folder)["lower_bound"], 52 + 34);
    common::stdout(&["verify", "--survey", &folder.path("atlas.csv")]);
}

#[test]
fn an_apparent_period_is_neither_checked_nor_at_odds_with_a_cousin() {
    let folder = Folder::new();
    table("0.07 --limit 48", &folder);
    common::stdout(&["run", "0.137", "-n", "47", "--table", &folder.path("table")]);
    merged("@table @survey.csv --check", &folder);
    let said = common::stdout(&["about", "0.137", "--atlas", &folder.path("atlas.csv")]);
    assert!(said.contains("apparent") && !said.contains("the period in full"), "{said}");
}

#[test]
fn only_a_solved_game_is_proved_again() {
    let folder = Folder::new();
    let header = "game,status,heaps_computed,source,published_by,published_heaps";
    folder.write("atlas.csv", format!("{header}\n0.6,none,1000,Bo,Bo,1000\n"));
    let said = common::stdout(&["about", "0.6", "--atlas", &folder.path("atlas.csv")]);
    assert!(said.contains("source         Bo\n"), "{said}");
}

#[test]
fn no_row_of_the_catalogue_itself_is_dropped() {
    let folder = Folder::new();
    for (rows, message) in [
        ("0.104,Ann,,", "no figure and no note"),
        ("0.07,Ann,,one\n0.137,Bo,,two", "a second row of 0.137"),
        ("mine,Ann,error,to do", "the status `error`"),
    ] {
        let text = format!("game,source,status,note\n{rows}\n");
        folder.write("atlas.csv", &text);
        assert!(merge("", &folder).stderr.contains(message), "{rows}");
        assert_eq!(folder.read("atlas.csv"), text);
    }
}

#[test]
fn the_shares_of_two_tables_do_not_add_up() {
    let folder = Folder::new();
    let [whole, packed] = ["whole", "packed"].map(|name| folder.path(name));
    common::stdout(&words("run 0.16 --window --depth 64", &["--table", &whole]));
    common::stdout(&["pack", "--table", &whole, "-o", &packed]);
    merged("@whole --check --shard 2/2", &folder);
    for other in ["@packed --check --shard 1/2", "@whole --check --shard 1/3"] {
        assert!(merge(other, &folder).stderr.contains("would not add up"), "{other}");
    }
    assert_eq!(about("0.16", &folder)["checked"].as_str().unwrap()[..13], *"shares 2 of 2");
    merged("@whole --check --shard 1/2", &folder);
    assert_eq!(about("0.16", &folder)["checked"], "all");
}

#[test]
fn merges_side_by_side_lose_no_row() {
    let folder = Folder::new();
    std::thread::scope(|scope| {
        for take in 1..=6 {
            let folder = &folder;
            folder.write(&format!("{take}.csv"), format!("game,score\nsub:{take},{take}\n"));
            scope.spawn(move || merged(&format!("@{take}.csv"), folder));
        }
    });
    assert_eq!(rows(&folder.read("atlas.csv")).len(), 6);
}

#[test]
fn about_gives_a_record_and_never_a_proof() {
    let about = answer("about 0.454");
    let keys = ["standard_form", "shift", "status", "period", "preperiod", "lower_bound"];
    assert_eq!(
        json!(keys.map(|key| &about[key])),
        json!(["0.1777", 1, "proved", 60_620_715, 160_949_019, null])
    );
    assert!(about["cousins"].as_array().unwrap().contains(&json!("0.476")));
    assert!(printed("about 0.106").contains("Flammenkamp"));
    assert!(printed("about 0.3154").contains("no published figure was found"));
    assert_eq!(answer("about grundy")["status"], "none");
    assert_eq!(answer("about sub:1,3")["status"], "unknown");

    let searched = printed("period 0.106 -n 1000");
    assert!(
        searched.starts_with("0.106: no period found") && searched.contains("sprague about 0.106")
    );
    assert_eq!(answer("period 0.106 -n 1000")["status"], "none");
    assert!(
        !printed("period kayles").contains("atlas")
            && !printed("period 0.1234567 -n 9").contains("atlas")
    );
}
