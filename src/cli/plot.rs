//! `sprague plot`

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::numbers::{self, grouped};
use super::options::Global;
use super::output::{self, Out};
use super::source::Source;
use crate::error::{Error, Result};
use crate::output::Target;
use crate::report::{Kind, Spectrum, View};

/// Draw the nim-values, their histogram, their period or their phases, as PNG or SVG
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague plot officers -n 1e5 -o officers.png
  sprague plot 0.6 -n 1e6 --kind histogram -o histogram.svg
  sprague plot 0.356 -n 15000 --kind wrap -o stripes.png
  sprague plot 0.06 -n 2^17 --kind phase -o phase.png
  sprague plot grundy -n 30000 --width 150 -o grundy.png")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The last heap, included [default: the table's last]
    #[arg(short = 'n', value_name = "N", value_parser = numbers::count)]
    #[arg(required_unless_present = "table")]
    last: Option<u64>,
    /// The first heap [default: 0, and for phases that of `sprague spectrum`]
    #[arg(long, value_name = "A", value_parser = numbers::count)]
    from: Option<u64>,
    /// The file to write, ending in .png or .svg
    #[arg(short = 'o', long = "out", visible_alias = "output", value_name = "FILE")]
    file: PathBuf,
    /// What to draw [default: values, or wrap if --width is given]
    #[arg(long, value_enum, ignore_case = true)]
    kind: Option<Kind>,
    /// Wrap the sequence after this many heaps [default: the period]
    #[arg(long, value_name = "W", value_parser = numbers::count)]
    width: Option<u64>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1200x720", value_parser = size)]
    size: (u32, u32),
    /// The line above the picture [default: what is drawn, and the game]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let pixels = |text: &str| text.trim().parse().ok();
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(width, height)| Some((pixels(width)?, pixels(height)?)));
    size.ok_or_else(|| format!("`{text}` is not a size; write it like 1200x720"))
}

impl Args {
    fn ends_in(&self, ending: &str) -> bool {
        self.file.extension().is_some_and(|its| its.eq_ignore_ascii_case(ending))
    }

    /// Refuses a file that cannot or must not be written, before any work is done.
    fn target(&self) -> Result<Target> {
        let (file, name) = (&self.file, self.file.display());
        let problem = if !self.ends_in("png") && !self.ends_in("svg") {
            "it must end in .png or .svg"
        } else if file.parent().is_some_and(|at| !at.as_os_str().is_empty() && !at.is_dir()) {
            "its folder does not exist"
        } else {
            return Target::new(file, self.source.table.as_deref());
        };
        Err(Error::input(format!("cannot write {name}: {problem}")))
    }
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Result<()> {
    let kind = match (args.kind, args.width) {
        (None | Some(Kind::Wrap), Some(_)) => Kind::Wrap,
        (kind, None) => kind.unwrap_or(Kind::Values),
        _ => return Err(Error::input("--width goes with --kind wrap; for pixels, use --size")),
    };
    let target = args.target()?;
    let (mut run, last) = args.source.open_to(args.last, global, &global.settings())?;
    let usual = if kind == Kind::Phase { *Spectrum::latest(last).start() } else { 0 };
    let first = args.from.unwrap_or(usual);
    let Args { size, width, ref title, .. } = *args;
    let view = View { kind, heaps: first..=last, size, width, title: title.as_deref() };
    if args.ends_in("png") {
        view.admit_png(&run)?;
    }
    let picture = view.draw(&mut run)?;
    let game = run.game().clone();
    // The file is made in the memory that the values took.
    drop(run);

    let bytes =
        if args.ends_in("png") { picture.to_png()? } else { picture.to_svg()?.into_bytes() };
    target.write(bytes)?;
    let name = args.file.display().to_string();
    if global.json {
        let game = game.to_string();
        let answer = json!({"game": game, "last_heap": last, "file": name, "first_heap": first});
        return output::json(out, &answer);
    }
    let (first, last) = (grouped(first), grouped(last));
    Ok(writeln!(out, "{}, heaps {first} to {last}: wrote {name}", game.title())?)
}
