//! What a picture shows, apart from how it is drawn.

use std::ops::Range;

use plotters::style::RGBColor;

use super::colour::Ramp;
use super::grid::Bins;
use crate::error::Result;
use crate::rules::Game;
use crate::text::file::excerpt;
use crate::watch::Watch;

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
    pub boundary: Option<Boundary>,
}

/// A labelled line across the picture.
pub(super) struct Boundary {
    /// Whether its place is along `x`, and not along `y`.
    pub is_upright: bool,
    pub place: f64,
    pub label: String,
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
    /// The axis runs from 0 to 1, and has ticks between them.
    Fractions,
}

pub(super) struct Mark {
    pub rare: bool,
    pub glyph: Glyph,
}

pub(super) enum Glyph {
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
    pub fn size_in_bytes(size: (u32, u32)) -> u64 {
        3 * u64::from(size.0) * u64::from(size.1)
    }

    /// Stretches a grid over `size`, with its row 0 at the top.
    pub fn new(
        size: (u32, u32),
        x: Bins,
        y: Bins,
        watch: &Watch,
        cell: impl Fn(usize, usize) -> RGBColor,
    ) -> Result<Self> {
        let bin = |pixel: u32, of: u32, bins: Bins| pixel as usize * bins.count / of as usize;
        let mut bytes = Vec::with_capacity(Self::size_in_bytes(size) as usize);
        for down in 0..size.1 {
            watch.check_time()?;
            let row = bin(down, size.1, y);
            if down > 0 && row == bin(down - 1, size.1, y) {
                bytes.extend_from_within(bytes.len() - 3 * size.0 as usize..);
                continue;
            }
            for across in 0..size.0 {
                let RGBColor(red, green, blue) = cell(bin(across, size.0, x), row);
                bytes.extend([red, green, blue]);
            }
        }
        Ok(Self { size, bytes })
    }
}

impl Axis {
    pub fn linear(name: impl Into<String>, span: Range<f64>) -> Self {
        Self { name: name.into(), span, ticks: Ticks::Times(1) }
    }
}

impl Figure {
    /// Empty axes, under the title "`what` of `game`".
    pub fn new(game: &Game, what: &str, subtitle: String, x: Axis, y: Axis) -> Self {
        let title = format!("{what} of {}", excerpt(&game.title(), 40));
        let (raster, marks, scale, boundary) = (None, vec![], None, None);
        Self { title, subtitle, x, y, raster, marks, has_classes: false, scale, boundary }
    }
}

/// A number with commas between its thousands.
pub(super) fn grouped(number: u64) -> String {
    thousands::Separable::separate_with_commas(&number)
}
