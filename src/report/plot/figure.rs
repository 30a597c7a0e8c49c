//! What each kind of picture shows, apart from how it is drawn.

use std::ops::Range;

use plotters::style::{RGBColor, WHITE};

use super::colour::{self, BLUES, ORANGES, Ramp, VIRIDIS};
use super::grid::{Bins, Grid, Mean};
use crate::report::{Sequence, largest_value};
use crate::{Mask, Result, Run, Verdict};

/// Up to this many heaps are drawn one by one, and up to this many rare ones get a mark.
const MAX_MARKS: u64 = 3000;

/// A picture in the units of its axes.
pub(super) struct Figure {
    pub title: String,
    pub subtitle: String,
    pub x: Axis,
    pub y: Axis,
    /// Fills the area within the axes, under everything else.
    pub raster: Option<Raster>,
    pub marks: Vec<Mark>,
    /// Whether rare and common heaps are told apart, which needs a legend.
    pub has_classes: bool,
    pub scale: Option<Scale>,
}

pub(super) struct Axis {
    pub name: String,
    /// From the left or the bottom.
    pub span: Range<f64>,
    pub ticks: Ticks,
}

/// What the whole numbers along an axis stand for.
#[derive(Clone, Copy)]
pub(super) enum Ticks {
    /// Multiples of this.
    Times(u64),
    PowersOfTen,
}

pub(super) struct Mark {
    pub rare: bool,
    pub shape: Shape,
}

pub(super) enum Shape {
    Point(f64, f64),
    /// A bar over this stretch, up to this height.
    Bar(Range<f64>, f64),
}

/// The key to a raster's colours.
pub(super) struct Scale {
    pub axis: Axis,
    pub ramps: Vec<Ramp>,
}

/// Pixels as red, green and blue bytes, row after row from the top.
pub(super) struct Raster {
    pub size: (u32, u32),
    pub bytes: Vec<u8>,
}

impl Raster {
    /// Stretches a grid over `size`, with its row 0 at the top.
    fn new(size: (u32, u32), x: Bins, y: Bins, cell: impl Fn(usize, usize) -> RGBColor) -> Self {
        let bin = |pixel: u32, of: u32, bins: Bins| pixel as usize * bins.count / of as usize;
        let pixels = (0..size.1).flat_map(|down| (0..size.0).map(move |across| (across, down)));
        let bytes = pixels.flat_map(|(across, down)| {
            let RGBColor(red, green, blue) = cell(bin(across, size.0, x), bin(down, size.1, y));
            [red, green, blue]
        });
        Self { size, bytes: bytes.collect() }
    }
}

impl Axis {
    fn linear(name: impl Into<String>, span: Range<f64>) -> Self {
        Self { name: name.into(), span, ticks: Ticks::Times(1) }
    }
}

/// What a first pass over the values finds.
struct Outline {
    largest: u64,
    mask: Option<Mask>,
    rare: u64,
    subtitle: String,
}

impl Outline {
    fn of(run: &mut Run, last: u64) -> Result<Self> {
        let heaps = format!("heaps 0 to {}", grouped(last));
        if run.game().splitting().is_some() {
            let stats = run.stats(last)?;
            if let (Some(mask), Some(rare)) = (stats.mask, stats.rare) {
                let (rare, largest) = (rare.count as u64, stats.histogram.len() as u64 - 1);
                let subtitle = format!("{heaps}; {} {}", grouped(rare), Sequence::RareHeaps(mask));
                return Ok(Self { largest, mask: Some(mask), rare, subtitle });
            }
        }
        let largest = largest_value(run, 0..=last)? as u64;
        Ok(Self { largest, mask: None, rare: 0, subtitle: heaps })
    }
}

impl Figure {
    fn new(run: &Run, what: &str, subtitle: String, x: Axis, y: Axis) -> Self {
        let mut game = run.game().title();
        if let Some((cut, _)) = game.char_indices().nth(40) {
            game.replace_range(cut.., "…");
        }
        let title = format!("{what} of {game}");
        Self { title, subtitle, x, y, raster: None, marks: vec![], has_classes: false, scale: None }
    }

    pub fn values(run: &mut Run, last: u64, area: (u32, u32)) -> Result<Self> {
        let Outline { largest, mask, rare, subtitle } = Outline::of(run, last)?;
        // A little air above the largest value keeps its mark clear of the frame.
        let top = largest + largest / 40 + 1;
        let (x, y) = (Bins::new(last, area.0 / 2), Bins::new(top, area.1));
        let axes =
            (Axis::linear("heap", x.whole_span()), Axis::linear("nim-value", y.whole_span()));
        let mut figure = Self::new(run, "Nim-values", subtitle, axes.0, axes.1);
        figure.has_classes = mask.is_some();
        if last <= MAX_MARKS {
            let mark = |(heap, value): (u64, u128)| Mark {
                rare: mask.is_some_and(|mask| mask.is_rare(heap, value as u64)),
                shape: Shape::Point(heap as f64, value as f64),
            };
            figure.marks = (0..).zip(run.values(0..=last)?).map(mark).collect();
            figure.marks.sort_by_key(|mark| mark.rare);
            return Ok(figure);
        }

        let grid = Grid::counts(run, last, mask, x, y)?;
        let fullest = grid.cells().map(|(.., [common, rare])| common + rare).fold(10, u64::max);
        let decades = (fullest as f64).log10();
        figure.raster = Some(Raster::new(area, x, y, |column, row| {
            let [common, rare] = grid.get(column, y.count - 1 - row).map(|count| count as f64);
            if common + rare == 0.0 {
                return WHITE;
            }
            let depth = (common + rare).log10() / decades;
            let [blue, orange] = [BLUES, ORANGES].map(|ramp| colour::along(ramp, depth));
            colour::blend(blue, orange, rare / (common + rare))
        }));
        // A few rare heaps among millions would be lost in their cells.
        let rare_cells = || grid.cells().filter(|&(.., [_, rare])| rare > 0);
        if rare <= MAX_MARKS || rare <= last / 100 && rare_cells().count() as u64 <= MAX_MARKS {
            let point = |(column, row, _)| Shape::Point(x.middle(column), y.middle(row));
            figure.marks =
                rare_cells().map(|cell| Mark { rare: true, shape: point(cell) }).collect();
        }
        let name = format!("heaps in a cell of {} × {}", grouped(x.size), grouped(y.size));
        figure.scale = Some(Scale {
            axis: Axis { name, span: 0.0..decades, ticks: Ticks::PowersOfTen },
            ramps: if mask.is_some() { vec![BLUES, ORANGES] } else { vec![BLUES] },
        });
        Ok(figure)
    }

    pub fn histogram(run: &mut Run, last: u64, area: (u32, u32)) -> Result<Self> {
        let Outline { largest, mask, subtitle, .. } = Outline::of(run, last)?;
        let bins = Bins::new(largest, area.0);
        let grid = Grid::counts(run, last, mask, Bins::new(last, 1), bins)?;
        let (mut marks, mut highest) = (Vec::new(), 1.0_f64);
        for (_, bin, [common, rare]) in grid.cells() {
            // Under a parity mask one value has heaps of both classes. The lower bar goes in front.
            let mut bars = [(common, false), (rare, true)];
            bars.sort_by_key(|bar| std::cmp::Reverse(bar.0));
            for (count, rare) in bars.into_iter().filter(|bar| bar.0 > 0) {
                let height = (count as f64).log10();
                highest = highest.max(height);
                marks.push(Mark { rare, shape: Shape::Bar(bins.span(bin..bin + 1), height) });
            }
        }
        let name = match bins.size {
            1 => "nim-value".into(),
            size => format!("nim-value, {} to a bar", grouped(size)),
        };
        let x = Axis::linear(name, bins.whole_span());
        let name = "heaps (logarithmic)".into();
        let y = Axis { name, span: -0.3..highest + 0.2, ticks: Ticks::PowersOfTen };
        let figure = Self::new(run, "Histogram", subtitle, x, y);
        Ok(Self { marks, has_classes: mask.is_some(), ..figure })
    }

    pub fn wrapped(
        run: &mut Run,
        last: u64,
        width: Option<u64>,
        verdict: &Verdict,
        area: (u32, u32),
    ) -> Result<Self> {
        let period = verdict.proved_or_apparent().map(|found| found.period);
        let width = width.or(period).unwrap_or(last.isqrt() + 1);
        let (x, y) = (Bins::new(width - 1, area.0), Bins::new(last / width, area.1));
        let grid = Grid::<Mean>::wrapped(run, last, width, x, y)?;
        let means = || grid.cells().filter_map(|(.., mean)| mean.get());
        let lowest = means().fold(f64::MAX, f64::min).floor();
        let highest = means().fold(lowest + 1.0, f64::max).ceil();
        let shade = |mean| colour::along(VIRIDIS, (mean - lowest) / (highest - lowest));
        let raster =
            Raster::new(area, x, y, |column, row| grid.get(column, row).get().map_or(WHITE, shade));

        let (heaps, row) = (grouped(last), grouped(width));
        let subtitle = format!("heaps 0 to {heaps} in rows of {row}; {verdict}");
        let across = Axis::linear(format!("heap modulo {row}"), x.whole_span());
        let (name, span) = ("first heap of the row".into(), y.whole_span());
        let down = Axis { name, span: span.end..span.start, ticks: Ticks::Times(width) };
        let name = match x.size * y.size {
            1 => "nim-value".into(),
            heaps => format!("mean nim-value of {} heaps", grouped(heaps)),
        };
        let scale = Scale { axis: Axis::linear(name, lowest..highest), ramps: vec![VIRIDIS] };
        let figure = Self::new(run, "Nim-values", subtitle, across, down);
        Ok(Self { raster: Some(raster), scale: Some(scale), ..figure })
    }
}

/// A number with commas between its thousands.
pub(super) fn grouped(number: u64) -> String {
    thousands::Separable::separate_with_commas(&number)
}
