//! `sprague values`

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use super::derived::Derived;
use super::limits::SEARCH_TIME;
use super::numbers::{self, grouped};
use super::options::Global;
use super::output::Out;
use super::progress::note;
use super::source::Source;
use crate::error::{Error, Result};
use crate::output::Target;
use crate::report::{End, Format, Listed, Listing, Sequence, write_rows};
use crate::run::Run;

/// More nim-values than fit on a DATA line.
const DATA_TERMS: u64 = 100;

/// Without a last heap, the rare heaps are those under the best mask for the heaps up to this.
const MASK_HEAPS: u64 = 1 << 17;

/// A listing of so many nim-values is announced with its size.
const HUGE: u64 = 100_000_000_000;

/// Print the nim-values of a range of heaps, or a sequence derived from them
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague values kayles -n 20
  sprague values 0.6 -n 10000 --format bfile -o b046695.txt
  sprague values 0.07 --from 1 --offset 0 --format data
  sprague values grundy -n 1e5 --heaps-with 0
  sprague values sub:squares --heaps-with 0 --terms 10000
  sprague values sub:1,primes --remoteness --format data
  sprague values 0.6 -n 1e7 --format npy -o officers.npy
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
    /// Stop after this many terms; without -n, they are sought for a minute or for --time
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
    /// Write to this file, which is replaced only by a whole listing
    #[arg(short = 'o', long = "out", visible_alias = "output", value_name = "FILE")]
    file: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Derived sequences")]
    derived: Derived,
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
    /// A NumPy array of the narrowest unsigned type
    Npy,
}

fn offset(text: &str) -> Result<i128, String> {
    let (sign, size) = text.trim().strip_prefix('-').map_or((1, text), |size| (-1, size));
    Ok(sign * i128::from(numbers::count(size)?))
}

impl Args {
    /// Refuses options that would have no effect, or that contradict each other.
    fn check(&self, layout: Layout) -> Result<()> {
        let commented = matches!(layout, Layout::Text | Layout::Bfile);
        let problem = if let Some(last) = self.last.filter(|&last| self.from > last) {
            &format!("--from {} is past the last heap, -n {last}", self.from)
        } else if self.terms == Some(0) || self.width == Some(0) {
            "--terms and --width must be at least 1"
        } else if self.width.is_some() && layout != Layout::Rows {
            "--width goes with --format rows"
        } else if layout == Layout::Rows
            && (self.offset.is_some() || self.no_header || self.derived.is_some())
        {
            "--format rows takes no --offset, --no-header or derived sequence"
        } else if layout == Layout::Npy && self.offset.is_some() {
            "an array has no line numbers, so --format npy takes no --offset"
        } else if layout == Layout::Npy && self.file.is_none() && io::stdout().is_terminal() {
            "--format npy is binary; send it to a file, with -o values.npy"
        } else if !self.comment.is_empty() && !commented {
            "--comment goes with --format text or bfile"
        } else if layout == Layout::Bfile && !self.comment.iter().all(|text| text.is_ascii()) {
            "a b-file is plain ASCII, and so must its comments be"
        } else {
            return Ok(());
        };
        Err(Error::input(problem))
    }

    /// The last heap, which a number of nim-values fixes as well as -n does.
    fn last_heap(&self, layout: Layout) -> Option<u64> {
        let counts = [self.terms, (layout == Layout::Data).then_some(DATA_TERMS)];
        let counts = counts.into_iter().flatten().filter(|_| self.derived.is_by_heap());
        counts.map(|count| self.from.saturating_add(count - 1)).chain(self.last).min()
    }

    fn listing(&self, format: Format, sequence: Sequence) -> Listing {
        let terms = self.terms.unwrap_or(u64::MAX);
        let mut listing = Listing::new(format).sequence(sequence).max_terms(terms);
        if let Some(offset) = self.offset {
            listing = listing.offset(offset);
        }
        if self.no_header {
            listing = listing.without_heading();
        } else if let Some(last) = self.last.filter(|_| !sequence.is_by_heap()) {
            listing = listing.comment(&format!("No heap past {last} was looked at."));
        }
        self.comment.iter().fold(listing, |listing, text| listing.comment(text))
    }
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Result<()> {
    match args.format {
        Layout::Npy if global.json => {
            return Err(Error::input("--json and --format npy ask for two formats; give one"));
        }
        Layout::Text | Layout::Json => {}
        _ if global.json => note("note: --json overrides --format"),
        _ => {}
    }
    let layout = if global.json { Layout::Json } else { args.format };
    args.check(layout)?;
    let last = args.last_heap(layout);
    if last.is_none() && args.terms.is_none() && !matches!(layout, Layout::Data | Layout::Rows) {
        return Err(Error::input("give the last heap with -n N, or a count with --terms"));
    }
    let target = args.file.as_ref().map(|file| Target::new(file, args.source.table.as_deref()));
    let target = target.transpose()?;
    // Nothing says beforehand how long these take.
    let is_search = last.is_none() && layout != Layout::Rows || args.derived.is_misere();
    let settings = if is_search { global.settings_within(SEARCH_TIME) } else { global.settings() };
    let mut run = args.source.open(global, &settings)?;
    let Some(target) = target else { return list(args, layout, last, &mut run, out) };
    target.write_with(|file| list(args, layout, last, &mut run, file)).map_err(|error| {
        if error.cuts_short() { error.about("no file was written") } else { error }
    })
}

fn list(
    args: &Args,
    layout: Layout,
    mut last: Option<u64>,
    run: &mut Run,
    out: &mut dyn Write,
) -> Result<()> {
    let format = match layout {
        Layout::Text => Format::Text,
        Layout::Bfile => Format::Bfile,
        Layout::Csv => Format::Csv,
        Layout::Json => Format::Json,
        Layout::Data => Format::Data,
        Layout::Npy => Format::Npy,
        Layout::Rows => return rows(args, last, run, out),
    };
    let sequence = args.derived.sequence(run, |run| {
        let stats = run.stats(last.unwrap_or(MASK_HEAPS))?;
        let last_rare = stats.rare_heaps.and_then(|rare| rare.last).unwrap_or(0);
        last = last.map(|_| last_rare.max(args.from));
        Ok(stats.mask)
    })?;
    let sequence = sequence.unwrap_or(Sequence::Values);

    let heaps = args.from..=last.unwrap_or(u64::MAX);
    if sequence == Sequence::Values && heaps.end() - heaps.start() >= HUGE {
        let count = heaps.end() - heaps.start();
        note(format_args!(
            "note: these {} values take at least {} GB; `sprague stats` summarises them instead",
            grouped(u128::from(count) + 1),
            grouped(least_bytes(format, count) / 1_000_000_000)
        ));
    }
    let listed = args.listing(format, sequence).list(out, run, heaps)?;
    explain_end(args, format, sequence, listed);
    Ok(())
}

/// About the least size of a listing of so many nim-values.
fn least_bytes(format: Format, count: u64) -> u128 {
    let each = match format {
        Format::Npy => 1,
        Format::Json => 2,
        _ => count.ilog10() + 2,
    };
    u128::from(count) * u128::from(each)
}

/// Says why there are fewer terms than the user may expect.
fn explain_end(args: &Args, format: Format, sequence: Sequence, listed: Listed) {
    let Listed { terms, end } = listed;
    let is_short = args.terms.is_some_and(|wanted| terms < wanted);
    let reason = match end {
        End::LastHeap if sequence == Sequence::FirstHeaps => {
            format!("no heap up to the last has value {terms}")
        }
        _ if !is_short => return,
        End::Enough if format == Format::Data => "a DATA line ends at 260 characters".into(),
        End::NoMore => "the game's proved period shows that there are no more".into(),
        _ => match args.last {
            Some(last) => format!("there are no more up to heap {}, the last", grouped(last)),
            None => "there are no more below heap 2^64".into(),
        },
    };
    let wanted = args.terms.map_or(String::new(), |terms| format!(" of {}", grouped(terms)));
    note(format_args!("note: {}{wanted} terms were listed: {reason}", grouped(terms)));
}

/// Without a last heap, the rows end with the first whole period that has no exception.
fn rows(args: &Args, last: Option<u64>, run: &mut Run, out: &mut dyn Write) -> Result<()> {
    let last = match last {
        Some(last) => last,
        None => {
            // Half of any time that was given is left for the rows of an apparent period.
            let time = run.watch().time_left().map_or(SEARCH_TIME, |left| left / 2);
            let verdict = run.under(run.watch().within(time), |run| run.period_in_time(None))?;
            let found = verdict.proved_or_apparent();
            let found = found
                .ok_or_else(|| Error::input("no period was found, so give -n N and --width W"))?;
            let width = args.width.unwrap_or(found.period);
            let clean_from = found.preperiod.max(args.from).div_ceil(width).saturating_mul(width);
            clean_from.saturating_add(found.period.next_multiple_of(width) - 1)
        }
    };
    write_rows(out, run, args.from..=last, args.width)
}
