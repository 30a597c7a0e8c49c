//! `sprague values`

use std::io::{self, IsTerminal};
use std::time::Duration;

use sprague::report::{Format, Listing, Sequence, write_rows};
use sprague::{Limit, Run};

use super::{Failure, Global, Out, Outcome, Source, failure, numbers, progress};

/// More nim-values than fit on a DATA line.
const DATA_TERMS: u64 = 100;

/// How long rows look for their period when no last heap is given.
const SEARCH_TIME: Duration = Duration::from_secs(60);

/// Print the nim-values of a range of heaps, or a sequence derived from them
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague values kayles -n 20
  sprague values 0.6 -n 10000 --format bfile > b046695.txt
  sprague values 0.07 --from 1 --offset 0 --format data
  sprague values grundy -n 1e5 --heaps-with 0
  sprague values kayles --format rows")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The last heap, included
    #[arg(short = 'n', value_name = "N", value_parser = numbers::count)]
    last: Option<u64>,
    /// The first heap
    #[arg(long, value_name = "A", default_value = "0", value_parser = numbers::count)]
    from: u64,
    /// The number of the first line [default: the first heap, or 1 for a derived sequence]
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = offset)]
    offset: Option<i128>,
    /// Stop after this many terms
    #[arg(long, value_name = "COUNT", value_parser = numbers::count)]
    terms: Option<u64>,
    /// How to write the sequence
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Layout,
    /// Add a comment line to a text or b-file header; may be repeated
    #[arg(long, value_name = "TEXT")]
    comment: Vec<String>,
    /// Leave out the header of a text, b-file or CSV listing
    #[arg(long)]
    no_header: bool,
    /// The heaps in each row of --format rows [default: the period]
    #[arg(long, value_name = "W", value_parser = numbers::count)]
    width: Option<u64>,
    #[command(flatten)]
    derived: Derived,
}

#[derive(clap::Args, Debug)]
#[group(multiple = false)]
#[command(next_help_heading = "Derived sequences")]
struct Derived {
    /// List the heaps that have this nim-value
    #[arg(long, value_name = "V", value_parser = numbers::count)]
    heaps_with: Option<u64>,
    /// List the nim-values that exceed all before them
    #[arg(long)]
    record_values: bool,
    /// List the heaps of those values
    #[arg(long)]
    record_heaps: bool,
    /// List the rare heaps, under the best mask for heaps 0 to N
    #[arg(long)]
    rare_heaps: bool,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
enum Layout {
    /// A heap and its value on each line
    Text,
    /// An OEIS b-file
    Bfile,
    /// Two columns under a header
    Csv,
    /// One object, with the array `values`
    Json,
    /// The DATA line of an OEIS entry
    Data,
    /// Rows of one period, with the exceptions marked
    Rows,
}

fn offset(text: &str) -> Result<i128, String> {
    let (sign, size) = text.trim().strip_prefix('-').map_or((1, text), |size| (-1, size));
    Ok(sign * i128::from(numbers::count(size)?))
}

impl Derived {
    /// The sequence, unless it is the rare heaps, whose mask must be found first.
    fn sequence(&self) -> Option<Sequence> {
        match self.heaps_with {
            Some(value) => Some(Sequence::HeapsWith(value.into())),
            None if self.record_values => Some(Sequence::RecordValues),
            None if self.record_heaps => Some(Sequence::RecordHeaps),
            None => (!self.rare_heaps).then_some(Sequence::Values),
        }
    }

    fn is_none(&self) -> bool {
        self.sequence() == Some(Sequence::Values)
    }
}

impl Args {
    /// Refuses options that would have no effect, or that contradict each other.
    fn check(&self, layout: Layout) -> Outcome {
        let commented = matches!(layout, Layout::Text | Layout::Bfile);
        let problem = if let Some(last) = self.last.filter(|&last| self.from > last) {
            &format!("--from {} is past the last heap, -n {last}", self.from)
        } else if self.terms == Some(0) || self.width == Some(0) {
            "--terms and --width must be at least 1"
        } else if self.width.is_some() && layout != Layout::Rows {
            "--width goes with --format rows"
        } else if layout == Layout::Rows
            && (self.offset.is_some() || self.no_header || !self.derived.is_none())
        {
            "--format rows takes no --offset, --no-header or derived sequence"
        } else if !self.comment.is_empty() && !commented {
            "--comment goes with --format text or bfile"
        } else if layout == Layout::Bfile && !self.comment.iter().all(|text| text.is_ascii()) {
            "a b-file is plain ASCII, and so must its comments be"
        } else {
            return Ok(());
        };
        Err(Failure::usage(problem))
    }

    /// The last heap, which a number of nim-values fixes as well as -n does.
    fn last_heap(&self, layout: Layout) -> Option<u64> {
        let counts = [self.terms, (layout == Layout::Data).then_some(DATA_TERMS)];
        let counts = counts.into_iter().flatten().filter(|_| self.derived.is_none());
        counts.map(|count| self.from.saturating_add(count - 1)).chain(self.last).min()
    }
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Outcome {
    let layout = if global.json { Layout::Json } else { args.format };
    args.check(layout)?;
    let last = args.last_heap(layout);
    let format = match layout {
        Layout::Text => Format::Text,
        Layout::Bfile => Format::Bfile,
        Layout::Csv => Format::Csv,
        Layout::Json => Format::Json,
        Layout::Data => Format::Data,
        Layout::Rows => return rows(args, last, &mut args.source.open(global)?, out),
    };
    let mut last = last.ok_or_else(|| Failure::usage("give the last heap with -n N"))?;
    let mut run = args.source.open(global)?;
    let game = run.game().clone();
    let _watch = watch_beside_output(&mut run, last);
    let sequence = match args.derived.sequence() {
        Some(sequence) => sequence,
        None => {
            let stats = run.stats(last)?;
            last = stats.rare.and_then(|rare| rare.last).unwrap_or(0).max(args.from);
            Sequence::RareHeaps(stats.mask.ok_or_else(|| {
                Failure::usage(format!("{game} has no rare heaps: it is no octal game with splits"))
            })?)
        }
    };

    let terms = args.terms.unwrap_or(u64::MAX);
    let mut listing = Listing::new(format).sequence(sequence).max_terms(terms);
    if let Some(offset) = args.offset {
        listing = listing.offset(offset);
    }
    if args.no_header {
        listing = listing.without_heading();
    } else if let Some(last) = args.last.filter(|_| !args.derived.is_none()) {
        listing = listing.comment(&format!("No heap past {last} was looked at."));
    }
    let listing = args.comment.iter().fold(listing, |listing, text| listing.comment(text));
    let written = listing.write(out, &mut run, args.from..=last)?;
    if format == Format::Data && args.terms.is_some_and(|terms| written < terms) {
        failure::note(format_args!(
            "note: the line has {written} terms; a DATA line ends at 260 characters, or at -n"
        ));
    }
    Ok(())
}

/// Without a last heap, the rows end with the first whole period that has no exception.
fn rows(args: &Args, last: Option<u64>, run: &mut Run, out: &mut Out) -> Outcome {
    let last = match last {
        Some(last) => last,
        None => {
            let _watch = progress::watch(run, None);
            let found = run.period(Limit::default().time(SEARCH_TIME))?.proved_or_apparent();
            let found = found
                .ok_or_else(|| Failure::usage("no period was found, so give -n N and --width W"))?;
            let width = args.width.unwrap_or(found.period);
            let clean_from = found.preperiod.max(args.from).div_ceil(width).saturating_mul(width);
            clean_from.saturating_add(found.period.next_multiple_of(width) - 1)
        }
    };
    let _watch = watch_beside_output(run, last);
    Ok(write_rows(out, run, args.from..=last, args.width)?)
}

/// On one terminal, a bar and the lines would overwrite each other.
fn watch_beside_output(run: &mut Run, last: u64) -> Option<progress::Watch> {
    (!io::stdout().is_terminal()).then(|| progress::watch(run, Some(last)))
}
