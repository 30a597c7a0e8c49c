//! Pictures of a game's values, as PNG and SVG.
//!
//! The values stream into a grid no larger than the picture. `figure` describes what is to be seen,
//! `draw` lays it out with plotters, and `encode` makes the files.

mod colour;
mod draw;
mod encode;
mod figure;
mod grid;

use self::figure::Figure;
use crate::{Error, Result, Run};

/// The last heap of a picture. Every heap is visited, even once a period is proved.
const MAX_HEAP: u64 = 100_000_000_000;

/// A picture of the heaps from 0 to some last one. Its size is `(width, height)` in pixels.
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
}

impl Picture {
    /// Value against heap, with the rare heaps marked. Many heaps are shown by their density.
    pub fn values(run: &mut Run, last: u64, size: (u32, u32)) -> Result<Self> {
        Ok(Self { figure: Figure::values(run, last, area(last, size)?)?, size })
    }

    /// How many heaps have each value, coloured by rare and common.
    pub fn histogram(run: &mut Run, last: u64, size: (u32, u32)) -> Result<Self> {
        Ok(Self { figure: Figure::histogram(run, last, area(last, size)?)?, size })
    }

    /// The values as colours, in rows of `width` heaps, so that a period shows as stripes.
    ///
    /// The default width is the period if one shows, and otherwise makes a square.
    pub fn wrapped(run: &mut Run, last: u64, width: Option<u64>, size: (u32, u32)) -> Result<Self> {
        let area = area(last, size)?;
        if width.is_some_and(|width| !(1..=MAX_HEAP).contains(&width)) {
            return Err(Error::Refused(format!("a row holds 1 to {MAX_HEAP} heaps")));
        }
        let verdict = super::verdict_for(run, last)?;
        Ok(Self { figure: Figure::wrapped(run, last, width, &verdict, area)?, size })
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        encode::png(&self.figure, self.size)
    }

    /// The text of an SVG file. Axes and marks are vectors, and a grid is an embedded image.
    pub fn to_svg(&self) -> Result<String> {
        encode::svg(&self.figure, self.size)
    }
}

/// The size of the part within the axes, if such a picture can be made.
fn area(last: u64, size: (u32, u32)) -> Result<(u32, u32)> {
    if last > MAX_HEAP {
        return Err(Error::Refused("a picture ends at heap 10^11 at most".into()));
    }
    if !(640..=6000).contains(&size.0) || !(360..=6000).contains(&size.1) {
        return Err(Error::Refused("a picture measures from 640x360 to 6000x6000".into()));
    }
    Ok(draw::area(size))
}
