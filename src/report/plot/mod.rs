//! Pictures of a game's values, as PNG and SVG.
//!
//! `grid` gathers the values into cells, no more than the picture has pixels. `scene` makes a
//! `figure` of each kind from them, `draw` lays it out with plotters, and `encode` makes the files.

mod colour;
mod draw;
mod encode;
mod figure;
mod grid;
mod scene;

use std::ops::RangeInclusive;

use self::figure::{Figure, Raster};
use self::scene::Scene;
use crate::error::{Error, Result};
use crate::run::Run;
use crate::text::file::excerpt;
use crate::watch::{Lease, Watch};

/// The most characters of a title.
const TITLE: usize = 120;

/// A picture of some heaps. Its size is `(width, height)` in pixels.
///
/// The functions here draw the heaps from 0 to `last`.
///
/// # Errors
///
/// Drawing fails if the size is not from 640x360 to 6000x6000, or if the last heap is past 10^18,
/// or past 10^11 with no proved period. Also [as any call does](Run#errors).
///
/// ```
/// use sprague::{Run, Settings, report::Picture};
///
/// let mut run = Run::new(&"kayles".parse()?, &Settings::default())?;
/// let picture = Picture::wrapped(&mut run, 300, None, (800, 600))?;
/// assert!(picture.to_svg()?.contains("proved period 12"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Picture {
    figure: Figure,
    size: (u32, u32),
    watch: Watch,
    /// For the pixels within the axes.
    _lease: Lease,
}

impl Picture {
    /// Value against heap.
    ///
    /// # Errors
    /// As for [any drawing](Picture#errors).
    pub fn values(run: &mut Run, last: u64, size: (u32, u32)) -> Result<Self> {
        View::new(Kind::Values, 0..=last, size).draw(run)
    }

    /// How many heaps have each value.
    ///
    /// # Errors
    /// As for [any drawing](Picture#errors).
    pub fn histogram(run: &mut Run, last: u64, size: (u32, u32)) -> Result<Self> {
        View::new(Kind::Histogram, 0..=last, size).draw(run)
    }

    /// The values as colours, in rows of `width` heaps, or else of the period.
    ///
    /// # Errors
    /// If the width is 0 or past 10^18, and as for [any drawing](Picture#errors).
    pub fn wrapped(run: &mut Run, last: u64, width: Option<u64>, size: (u32, u32)) -> Result<Self> {
        View { width, ..View::new(Kind::Wrap, 0..=last, size) }.draw(run)
    }

    /// The bytes of a PNG file.
    ///
    /// # Errors
    /// If it passes the limits of the run that it was drawn from, or the drawing library fails.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let _canvas = lease_png(&self.watch, self.size)?;
        encode::png(&self.figure, self.size, &self.watch)
    }

    /// The text of an SVG file. Axes and marks are vectors, and a grid is an embedded image.
    ///
    /// # Errors
    /// If it passes the limits of the run that it was drawn from, or the drawing library fails.
    pub fn to_svg(&self) -> Result<String> {
        self.watch.check_time()?;
        encode::svg(&self.figure, self.size)
    }
}

fn lease_png(watch: &Watch, size @ (width, height): (u32, u32)) -> Result<Lease> {
    watch.lease(encode::png_bytes(size), format_args!("a PNG of {width}x{height} pixels"))
}

/// What a picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Kind {
    /// Value against heap, with the rare heaps marked
    Values,
    /// How many heaps have each value, coloured by rare and common
    Histogram,
    /// The values as colours in rows, so that a period shows as stripes
    Wrap,
    /// Value against heap times the strongest frequency, mod 1
    Phase,
}

/// What to draw, of which heaps, at what size in pixels and under what title.
#[derive(Clone, Debug)]
pub(crate) struct View<'a> {
    pub kind: Kind,
    pub heaps: RangeInclusive<u64>,
    pub size: (u32, u32),
    /// The heaps in a row. The default is the period if one shows, and otherwise makes a square.
    pub width: Option<u64>,
    /// The default names the game.
    pub title: Option<&'a str>,
}

impl View<'_> {
    fn new(kind: Kind, heaps: RangeInclusive<u64>, size: (u32, u32)) -> Self {
        Self { kind, heaps, size, width: None, title: None }
    }

    /// Refuses a picture whose [PNG](Picture::to_png) would not fit in the run's budget, so that
    /// no heap is computed in vain.
    pub(crate) fn admit_png(&self, run: &Run) -> Result<()> {
        lease_png(run.watch(), self.checked_size()?).map(drop)
    }

    fn checked_size(&self) -> Result<(u32, u32)> {
        if !(640..=6000).contains(&self.size.0) || !(360..=6000).contains(&self.size.1) {
            return Err(Error::input("a picture measures from 640x360 to 6000x6000"));
        }
        Ok(self.size)
    }

    pub fn draw(&self, run: &mut Run) -> Result<Picture> {
        if self.width.is_some_and(|width| !(1..=scene::MAX_SOLVED).contains(&width)) {
            return Err(Error::input("a row holds 1 to 10^18 heaps"));
        }
        let (size, first, last) = (self.checked_size()?, *self.heaps.start(), *self.heaps.end());
        if first > last {
            return Err(Error::input(format!("the first heap, {first}, is past the last, {last}")));
        }
        let (watch, (width, height)) = (run.watch().clone(), draw::area(size));
        let what = format_args!("a drawing of {width}x{height} pixels within its axes");
        let _lease = watch.lease(Raster::size_in_bytes((width, height)), what)?;
        let scene = Scene::new(run, first, last, (width, height))?;
        let mut figure = match self.kind {
            Kind::Values => scene.values(),
            Kind::Histogram => scene.histogram(),
            Kind::Wrap => scene.wrapped(self.width),
            Kind::Phase => scene.phases(),
        }?;
        figure.title = self.title.map_or(figure.title, |title| excerpt(title, TITLE));
        Ok(Picture { figure, size, watch, _lease })
    }
}
