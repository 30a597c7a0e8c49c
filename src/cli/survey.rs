//! `sprague survey`

use std::cmp::Ordering::{Equal, Greater, Less};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::game_list::{self, add_tables, has_tables, is_a_list};
use super::interrupt;
use super::numbers::{self, counted, grouped};
use super::options::Global;
use super::output::{self, Out};
use super::progress::note;
use crate::error::{Error, Result};
use crate::rules::{Game, StandardForm};
use crate::settings::Settings;
use crate::shard::Shard;
use crate::survey::{
    Budget, Condition, Findings, GameList, Longest, Status, Survey, Table, View, key_of, merge,
};
use crate::text::file::Text;

/// How many bad games are named on stderr. The tables name them all.
const NAMED: usize = 10;

/// However few the cores, up to this many shards may be running side by side.
const SIDE_BY_SIDE: u64 = 8;

/// Compute a family of games in parallel, and tabulate their periods
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague survey '0.??' --out two-digits
  sprague survey '0.???' '4.???' --limit 2^20 --time 10m --out all
  sprague survey 'subsets:1..18' --outcomes --out sets
  sprague survey --file codes.txt --limit 1e6 --shard 3/8 --out all
  sprague survey --merge --out all
  sprague survey '0.1???' --window --total-time 8h --out hunt
  sprague survey my-tables --total-time 8h --out hunt
  sprague survey --show all --status proved --no-cousins --columns game,period --format latex
  sprague survey --show results/atlas.csv --where 'period>1e6' --sort period --descending

Here --time is the time for each game, however often the survey is stopped. Run the same command \
again to resume it. A higher --limit or --time goes on from where it stopped.")]
pub struct Args {
    /// Games, patterns in which ? is any octal digit, ranges such as subsets:1..18, files that list games, or folders of tables
    #[arg(value_name = "PATTERN", required_unless_present_any = ["file", "tables", "merge", "show"])]
    patterns: Vec<String>,
    /// Read games and patterns from this file, or from standard input for -
    #[arg(long, value_name = "FILE")]
    file: Vec<PathBuf>,
    /// Go on from copies of the tables in this folder, such as packed ones
    #[arg(long, value_name = "DIR", conflicts_with_all = ["merge", "show", "outcomes"])]
    tables: Vec<PathBuf>,
    /// The last heap of each game [default: 2^16, or none if a time is given]
    #[arg(long, short = 'n', value_name = "N", value_parser = numbers::count)]
    limit: Option<u64>,
    /// The wall time for the whole survey, spent where a proof is likeliest
    #[arg(long, value_name = "TIME", value_parser = numbers::duration)]
    total_time: Option<Duration>,
    /// Keep only a small window of each game whose rare heaps have settled
    #[arg(long)]
    window: bool,
    /// Seek the periods of wins and losses, and not of nim-values (for finite subtraction sets)
    #[arg(long)]
    outcomes: bool,
    /// The folder for survey.csv, survey.json, survey.md and the saved work
    #[arg(long, short, value_name = "DIR", required_unless_present = "show")]
    out: Option<PathBuf>,
    /// Do only part i of n, counted from 1, and write shard-i-of-n.*
    #[arg(long, value_name = "i/n")]
    shard: Option<Shard>,
    /// Join the shards in these folders or JSON files [default: the --out folder]
    #[arg(long, value_name = "PATH", num_args = 0..)]
    #[arg(conflicts_with_all = ["patterns", "file", "limit", "outcomes", "total_time", "window", "shard"])]
    merge: Option<Vec<PathBuf>>,
    /// Print the table in the folder, CSV file or JSON file that is named, and compute nothing
    #[arg(long, conflicts_with_all = ["limit", "outcomes", "total_time"])]
    #[arg(conflicts_with_all = ["window", "shard", "merge"])]
    show: bool,
    /// Print the table, with only the rows of these statuses
    #[arg(long, value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Status::ALL.map(Status::name)).try_map(status))]
    status: Vec<Status>,
    /// Print the table, with only the rows that meet a condition such as 'period>1e6' or source=sprague
    #[arg(long = "where", value_name = "CONDITION", value_parser = condition)]
    conditions: Vec<Condition>,
    /// Print the table, with only the shortest game of each standard form
    #[arg(long)]
    no_cousins: bool,
    /// Print the table, with only these columns
    #[arg(long, value_delimiter = ',')]
    columns: Vec<String>,
    /// Print the table, with only its first N rows
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Print the table, sorted by this column
    #[arg(long, value_name = "COLUMN")]
    sort: Option<String>,
    /// Sort from the largest down
    #[arg(long, requires = "sort")]
    descending: bool,
    /// Print the table in this format [default: markdown]
    #[arg(long)]
    format: Option<Format>,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum Format {
    Markdown,
    Csv,
    Latex,
    /// Only the numbers of rows
    Summary,
}

fn status(name: String) -> Result<Status, serde_json::Error> {
    serde_json::from_value(name.into())
}

fn condition(text: &str) -> Result<Condition, String> {
    let bad =
        || "write a column, one of = != < <= > >=, and a value, such as 'period>1e6'".to_string();
    let (column, rest) = text.split_at(text.find(['=', '!', '<', '>']).ok_or_else(bad)?);
    let value = rest.trim_start_matches(['=', '!', '<', '>']);
    let number = numbers::count(value);
    let orders: &[_] = match &rest[..rest.len() - value.len()] {
        "=" | "==" => &[Equal],
        "!=" => &[Less, Greater],
        "<" | "<=" | ">" | ">=" if number.is_err() => return Err(number.unwrap_err()),
        "<" => &[Less],
        "<=" => &[Less, Equal],
        ">" => &[Greater],
        ">=" => &[Equal, Greater],
        _ => return Err(bad()),
    };
    let (column, text, statuses) = (column.trim(), value.trim(), Status::ALL.map(Status::name));
    if key_of(column) == "status" && !statuses.contains(&text) {
        return Err(format!("a status is one of {}", statuses.join(", ")));
    }
    Ok(Condition { column: column.into(), orders, text: text.into(), number: number.ok() })
}

impl Args {
    fn view(&self) -> View {
        View {
            statuses: self.status.clone(),
            conditions: self.conditions.clone(),
            without_cousins: self.no_cousins,
            sort: self.sort.clone(),
            descending: self.descending,
            top: self.top,
            columns: self.columns.clone(),
        }
    }

    fn asks_for_table(&self) -> bool {
        let has_lists = self.status.len() + self.conditions.len() + self.columns.len() > 0;
        has_lists
            || self.no_cousins
            || self.format.is_some()
            || self.sort.is_some()
            || self.top.is_some()
    }
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Result<()> {
    let Some(folder) = args.out.as_ref().filter(|_| !args.show) else {
        let named = args.patterns.iter().map(Path::new);
        let named: Vec<_> =
            named.chain(args.file.iter().chain(&args.out).map(PathBuf::as_path)).collect();
        let [path] = named[..] else {
            return Err(Error::input("--show takes one folder, CSV file or JSON file"));
        };
        let findings = Findings::open(path, global.encoding, &global.settings())?;
        return print_table(&findings, args, global, out);
    };
    args.view().check()?;
    let findings = match args.merge.as_deref() {
        Some(sources) => {
            let sources = if sources.is_empty() { std::slice::from_ref(folder) } else { sources };
            merge(sources, folder, &global.settings(), &|text| note(text))?
        }
        None => survey(args, folder, global)?,
    };
    if args.asks_for_table() {
        print_table(&findings, args, global, out)?;
    } else if global.json {
        findings.write_json(out)?;
    } else {
        summarise(&findings, out)?;
    }
    out.flush()?;
    findings.judge()
}

fn print_table(findings: &Findings, args: &Args, global: &Global, out: &mut Out) -> Result<()> {
    #[derive(Serialize)]
    struct Shown<'a> {
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        longest: &'a [Longest],
        rows: Table<'a>,
    }

    let table = args.view().table(findings, global.settings().watch())?;
    if table.is_empty() {
        args.conditions.iter().for_each(name_the_standard_form);
    }
    match args.format {
        _ if global.json => output::json(out, &Shown { longest: findings.longest(), rows: table }),
        None | Some(Format::Markdown) => Ok(table.markdown(out)?),
        Some(Format::Csv) => Ok(table.csv(out)?),
        Some(Format::Latex) => Ok(table.latex(out)?),
        Some(Format::Summary) => count(&table, out),
    }
}

/// A catalogue has a game only under its standard form.
fn name_the_standard_form(condition: &Condition) {
    let Condition { column, orders, text, .. } = condition;
    let names_a_game = key_of(column) == "game" && *orders == [Equal];
    if let Some(game) = text.parse::<Game>().ok().filter(|_| names_a_game) {
        let form = StandardForm::of(&game).game.to_string();
        if form != *text {
            note(format_args!("note: no row is chosen; the standard form of {text} is {form}"));
        }
    }
}

fn survey(args: &Args, folder: &Path, global: &Global) -> Result<Findings> {
    // A survey's --time is that of each game.
    let settings = global.settings_for(None);
    if let Some(shard) = args.shard.filter(|_| global.limits.memory.is_none()) {
        settings.watch().set_budget(settings.budget() / neighbours(shard));
    }
    let Args { limit, total_time, window, outcomes, shard, .. } = *args;
    let budget = Budget { limit, time: global.limits.time, total_time, window };
    let listed = args.patterns.iter().filter(|text| is_a_list(text)).map(PathBuf::from);
    let inputs: Vec<_> = listed.chain(args.file.iter().cloned()).collect();
    let games = games(args, global, &settings)?;
    let folders = args.patterns.iter().filter(|text| has_tables(text)).map(PathBuf::from);
    let tables = folders.chain(args.tables.iter().cloned()).collect();
    interrupt::catch();
    Survey { games, inputs, tables, budget, outcomes, shard }
        .run(folder, &settings, |text| note(text))
}

/// The number of shards that may be sharing this one's memory. Slurm allots each task its own.
fn neighbours(shard: Shard) -> u64 {
    let cores = Settings::default().thread_count() as u64;
    let is_task = std::env::var_os("SLURM_ARRAY_TASK_ID").is_some();
    if is_task { 1 } else { u64::from(shard.count()).min(cores.max(SIDE_BY_SIDE)) }
}

fn games(args: &Args, global: &Global, settings: &Settings) -> Result<GameList> {
    let mut list = game_list::of(&args.patterns, global, settings)?;
    if args.patterns.is_empty() && args.file.is_empty() {
        args.tables.iter().try_for_each(|path| add_tables(&mut list, path))?;
    }
    for path in &args.file {
        list.add_file(&Text::read(path, global.encoding, settings)?)?;
    }
    for (text, reason) in list.unreadable().take(NAMED) {
        note(format_args!("warning: skipping `{text}`: {reason}"));
    }
    if list.is_empty() {
        return Err(Error::input("there is no game to survey"));
    }
    Ok(list)
}

fn count(table: &Table<'_>, out: &mut Out) -> Result<()> {
    let counts = table.counts();
    let (games, forms) =
        (counted(counts.games, "game"), counted(counts.standard_forms, "standard form"));
    write!(out, "{games} in {forms}")?;
    for (count, words) in [
        (counts.proved, "proved periodic"),
        (counts.apparent, "with an apparent period"),
        (counts.none, "with no period found"),
        (counts.unfinished, "unfinished"),
        (counts.failed, "failed"),
        (counts.pending, "not started"),
    ] {
        if count > 0 {
            write!(out, "; {} {words}", grouped(count as u64))?;
        }
    }
    writeln!(out, ".")?;
    if counts.earlier > 0 {
        writeln!(
            out,
            "That includes {} from earlier surveys in this folder.",
            counted(counts.earlier, "game")
        )?;
    }
    Ok(())
}

fn summarise(findings: &Findings, out: &mut Out) -> Result<()> {
    count(&Table::of(findings), out)?;
    for range in findings.longest().chunk_by(|a, b| a.within == b.within) {
        writeln!(
            out,
            "The longest periods of the {} in {}:",
            findings.sequence(),
            range[0].within
        )?;
        writeln!(out, "largest move  period  first set with it")?;
        for Longest { largest_move, period, game, .. } in range {
            writeln!(out, "{largest_move:12}  {period:6}  {game}")?;
        }
    }
    let names: Vec<_> = findings.files.iter().map(|path| path.display().to_string()).collect();
    Ok(writeln!(out, "Wrote {}.", names.join(", "))?)
}
