//! Making a graph from text or from pairs of names, within limits.

use std::ops::ControlFlow;
use std::str::FromStr;
use std::time::Duration;

use super::build::Builder;
use super::moves::Graph;
use super::{dot, doubts, list};
use crate::error::{Error, Result};
use crate::settings::Settings;

/// Reads a [`Graph`] as `parse` does, with limits of your own. They hold for solving it too.
///
/// ```
/// use sprague::play::GraphReader;
///
/// assert!(GraphReader::new().memory(1 << 20).read("a b\nb c").is_ok());
/// assert!(GraphReader::new().memory(100).read("a b\nb c").is_err());
/// ```
#[derive(Clone, Debug, Default)]
pub struct GraphReader(Settings);

impl From<&Settings> for GraphReader {
    fn from(settings: &Settings) -> Self {
        Self(settings.clone())
    }
}

impl GraphReader {
    /// A reader with the limits of the default [`Settings`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives up before the graph and its solution take about this many bytes, besides the text.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self(self.0.memory(bytes))
    }

    /// Gives up this long from now.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self(self.0.time(time))
    }

    /// Tells `observer` now and then how many moves have been read. It breaks to stop the reading.
    #[must_use]
    pub fn on_progress(
        self,
        mut observer: impl FnMut(u64) -> ControlFlow<()> + Send + 'static,
    ) -> Self {
        Self(self.0.on_progress(move |progress| match progress.unit {
            "moves" => observer(progress.done),
            _ => ControlFlow::Continue(()),
        }))
    }

    /// Reads an edge list or DOT.
    ///
    /// # Errors
    /// If the text is neither, can be read in two ways, names no position, or passes a limit.
    pub fn read(self, text: &str) -> Result<Graph> {
        let text = text.trim_start_matches('\u{feff}');
        let mut builder = Builder::new(self.0.watch().clone());
        dot::read(text, &mut builder).unwrap_or_else(|| list::read(text, &mut builder))?;
        if builder.names.count() == 0 {
            return Err(Error::input(
                "there are no positions; write one move a line, as `from to`",
            ));
        }
        doubts::refuse_twins(&builder)?;
        builder.finish()
    }
}

impl FromStr for Graph {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        GraphReader::new().read(text)
    }
}

impl Graph {
    /// The graph of these moves, each from one name to another.
    ///
    /// # Errors
    /// If the graph does not fit in memory.
    pub fn from_moves<S: AsRef<str>>(moves: impl IntoIterator<Item = (S, S)>) -> Result<Self> {
        let mut builder = Builder::new(Settings::default().watch().clone());
        for (from, to) in moves {
            let [from, to] = [builder.number(from.as_ref())?, builder.number(to.as_ref())?];
            builder.add_moves(&[from], &[to])?;
        }
        builder.finish()
    }
}
