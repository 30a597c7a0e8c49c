use crate::survey::table;
use crate::{Folder, common, words};

fn show(source: &str, line: &str) -> String {
    common::stdout(&words(&format!("survey {line} --show"), &[source]))
}

#[test]
fn rows_and_columns_are_chosen_for_a_paper() {
    let folder = Folder::new();
    table("0.137 0.07 0.4 0.77 0.6 0.7 --limit 500", &folder);
    for source in ["", "survey.csv", "survey.json"].map(|name| folder.path(name)) {
        let chosen = "--no-cousins --where period>=12 --sort period --columns game,preperiod";
        assert_eq!(
            show(&source, chosen),
            "| game | preperiod |\n|---|--:|\n| 0.77 | 71 |\n| 0.4 | 54 |\n"
        );
        assert_eq!(
            show(&source, &format!("{chosen} --top 1 --json")),
            "{\"rows\":[{\"game\":\"0.77\",\"preperiod\":71}]}\n"
        );
        assert_eq!(show(&source, "--where period= --columns game --format csv"), "game\n0.6\n");
    }
    let latex = show(&folder.path(""), "--columns game,max_value --format latex");
    assert!(latex.contains("{lr}\ngame & max value \\\\") && latex.contains("\n0.77 & 8 \\\\"));
    let summary = show(&folder.path(""), "--status proved --format summary");
    assert_eq!(summary, "5 games in 3 standard forms; 5 proved periodic.\n");
    for line in ["--show", "0.06 --limit 1e9 --out"] {
        let message =
            common::failure(2, &words(&format!("survey --sort size {line}"), &[&folder.path("")]));
        assert!(message.contains("no column `size`"), "{message}");
    }
}

#[test]
fn a_guess_is_never_shown_without_its_status() {
    let folder = Folder::new();
    let file =
        folder.write("rows.csv", "game,status,period,preperiod,saltus\n0.F6,apparent,43,604,32\n");
    assert_eq!(
        show(&file, "--columns period --format csv"),
        "period,status,saltus\n43,apparent,32\n"
    );
}

#[test]
fn a_file_reads_as_a_spreadsheet_saves_it() {
    let folder = Folder::new();
    let csv = table("0.07 4.0 0.6 0.00001 --limit 500", &folder);
    let german = csv.replace(',', ";").replace("\n0.07;", "\n0,07;").replace("\n4.0;", "\n4;");
    let german = german
        .replace("\n0.00001;", "\n1,00E-05;")
        .replace(";0.137;", ";137;")
        .replace("false", "FALSCH");
    let titled = format!(
        "\u{feff}My survey,,\r\n\r\n{},,,\r\n",
        csv.replace('\n', "\r\n").replacen("game,status", "Game,Status", 1)
    );
    for text in [german, titled, csv.replace(',', "\t")] {
        assert_eq!(show(&folder.write("saved.csv", &text), "--format csv"), csv, "{text}");
    }
    let own = folder.write("own.csv", "game,My rank\n0.6,10\n0.7,9\n0.77,=1+1\n");
    assert_eq!(
        show(&own, "--sort my_rank --columns my_rank --format csv"),
        "My rank\n'=1+1\n9\n10\n"
    );
    let edited = folder.write("edited.csv", csv.replace("\n0.6,", "\n0.5,"));
    assert!(common::failure(2, &["survey", "--show", &edited]).contains("line 4: its game is 0.5"));
}
