//! `sprague plot`

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use sprague::report::Picture;

use super::{Failure, Global, Out, Outcome, Source, numbers, output, progress};

/// Draw the nim-values, their histogram or their period, as PNG or SVG
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague plot officers -n 1e5 -o officers.png
  sprague plot 0.6 -n 1e6 --kind histogram -o histogram.svg
  sprague plot 0.356 -n 15000 --kind wrap -o stripes.png
  sprague plot grundy -n 30000 --width 150 -o grundy.png")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The last heap, included
    #[arg(short = 'n', value_name = "N", value_parser = numbers::count)]
    last: u64,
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
}

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum Kind {
    /// Value against heap, with the rare heaps marked
    Values,
    /// How many heaps have each value, coloured by rare and common
    Histogram,
    /// The values as colours in rows, so that a period shows as stripes
    Wrap,
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let pixels = |text: &str| text.trim().parse().ok();
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(width, height)| Some((pixels(width)?, pixels(height)?)));
    size.ok_or_else(|| format!("`{text}` is not a size; write it like 1200x720"))
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Outcome {
    let (last, size, name) = (args.last, args.size, args.file.display());
    let ends_in =
        |ending| args.file.extension().is_some_and(|its| its.eq_ignore_ascii_case(ending));
    if !ends_in("png") && !ends_in("svg") {
        return Err(Failure::usage(format!("{name} must end in .png or .svg")));
    }
    if args.file.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err(Failure::usage(format!("cannot write {name}: its folder does not exist")));
    }
    let mut run = args.source.open(global)?;
    let watch = progress::watch(&mut run, Some(last));
    let picture = match (args.kind, args.width) {
        (None | Some(Kind::Values), None) => Picture::values(&mut run, last, size)?,
        (Some(Kind::Histogram), None) => Picture::histogram(&mut run, last, size)?,
        (None | Some(Kind::Wrap), width) => Picture::wrapped(&mut run, last, width, size)?,
        _ => return Err(Failure::usage("--width goes with --kind wrap; for pixels, use --size")),
    };
    drop(watch);

    let bytes = if ends_in("png") { picture.to_png()? } else { picture.to_svg()?.into_bytes() };
    output::write_file(&args.file, bytes)?;
    let game = run.game();
    if global.json {
        let answer = json!({"game": game.to_string(), "last_heap": last, "file": name.to_string()});
        return output::json(out, &answer);
    }
    Ok(writeln!(out, "{}, heaps 0 to {}: wrote {name}", game.title(), numbers::grouped(last))?)
}
