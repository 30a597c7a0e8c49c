//! Pictures as text: one `from to colour` edge a line.

use std::str::FromStr;
use std::sync::Arc;

use super::picture::{Colour, Picture, spelt};
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::text::cells::Separator;
use crate::text::file::shown;
use crate::text::header::{FROM, Format, TITLE_LINES, TO};
use crate::text::lines::Line;
use crate::text::names::{self, appearance, is_gap, spelt_out, twins};
use crate::text::rows::Layout;
use crate::watch::Watch;

const FORMAT: Format = Format {
    columns: &[FROM, TO, &["colour", "color", "edgecolour", "edgecolor"]],
    has_key_title: true,
    has_names: true,
};

/// The memory of an edge, and of a vertex besides its name, in tables that double. An edge at one
/// of several ground vertices takes as much as a vertex more.
const EDGE_BYTES: u64 = 36;
const VERTEX_BYTES: u64 = 96;

impl FromStr for Colour {
    type Err = Error;

    /// Reads `blue`, `red` or `green`, or the first letter, in any letter case.
    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "blue" | "b" => Ok(Self::Blue),
            "red" | "r" => Ok(Self::Red),
            "green" | "g" => Ok(Self::Green),
            _ => Err(Error::input(format!(
                "`{}` is not a colour; write blue, red or green",
                shown(text)
            ))),
        }
    }
}

impl FromStr for Picture {
    type Err = Error;

    /// Reads one `from to colour` edge a line. Comments and blank lines are skipped, and a header
    /// may put the columns in another order or add others.
    fn from_str(text: &str) -> Result<Self> {
        Self::new().read(text, &Settings::default())
    }
}

impl Picture {
    /// Adds the edges of a text as [`FromStr`] reads them, within the limits of the `settings`.
    ///
    /// # Errors
    /// If a line is not an edge, the text can be read in two ways, or it passes a limit.
    pub fn read(mut self, text: &str, settings: &Settings) -> Result<Self> {
        let (watch, layout) = (settings.watch(), Layout::of(text, FORMAT)?);
        // The first line that has each name, and the lines that are no edges.
        let (mut lines, mut others) = (watch.list("the picture"), watch.list("the picture"));
        let (mut lease, mut first_edge) = (watch.empty_lease(), None);
        lines.resize(self.names.len(), 0)?;
        others.extend(
            layout.header.as_ref().map_or(&[][..], |header| &header.above).iter().copied(),
        )?;
        for row in layout.rows(watch) {
            let row = row?;
            let colour = row.cells[2].as_ref().and_then(|cell| cell.text.parse().ok());
            let ([Some(from), Some(to), _], Some(colour), true) =
                (&row.cells, colour, row.filled <= layout.width)
            else {
                others.push(row.line)?;
                continue;
            };
            if is_gap(from) || is_gap(to) {
                let problem = "may have a gap, or a vertex; fill it in, or put the name in quotes";
                return Err(row.line.refusal(problem));
            }
            let at_line = |error: Error| error.about(format_args!("line {}", row.line.number));
            let ends =
                [layout.name(from, 0).map_err(at_line)?, layout.name(to, 1).map_err(at_line)?];
            let (known, edge) = (self.names.len(), self.add_edge(&ends[0], &ends[1], colour)?);
            let added = self.names[known..].iter().map(|name| VERTEX_BYTES + name.len() as u64);
            let is_alias = self.ground_count > 1 && self.links[edge].ends.contains(&0);
            lease.grow(
                EDGE_BYTES + added.sum::<u64>() + u64::from(is_alias) * VERTEX_BYTES,
                "the picture",
            )?;
            lines.resize(self.names.len(), row.line.number as u32)?;
            first_edge.get_or_insert(row.line.number);
        }
        self.lease = Some(Arc::new(lease));
        // A vertex on a line of its own adds nothing, and a title could not have reached the ground.
        let is_vertex = |text: &str| {
            names::name(text.trim_matches(|c| " \t,;\"".contains(c)))
                .is_ok_and(|name| self.names.contains(spelt(&name)))
        };
        let top = layout.header.as_ref().map(|header| header.line.number).or(first_edge);
        let is_title = |line: &Line<'_>| {
            let words = Separator::Any.split(line.text);
            top.is_some_and(|top| line.number < top)
                && words.clone().last().is_none_or(|word| word.text.parse::<Colour>().is_err())
                && (layout.header.is_some() || !words.take(2).any(|word| is_vertex(&word.text)))
        };
        let is_harmless = |(at, line): &(usize, &Line<'_>)| {
            is_vertex(line.text) || *at < TITLE_LINES && is_title(line)
        };
        if let Some((_, line)) = others.iter().enumerate().find(|other| !is_harmless(other)) {
            return Err(line.refusal(
                "is no edge such as `ground a blue`, in blue, red or green and below any header; a \
                 comment starts with `# `",
            ));
        }
        self.refuse_twins(|name| lines[name as usize], watch).map(|()| self)
    }

    /// Refuses a picture in which a vertex may be meant as another one, or in which one of several
    /// ground vertices has no edge. [`Picture::read`] has done this.
    ///
    /// # Errors
    /// If so.
    #[doc(hidden)]
    pub fn refuse_doubts(&self) -> Result<()> {
        self.refuse_twins(|_| 0, Settings::default().watch())
    }

    /// `line_of` gives the first line that has a name, or 0.
    fn refuse_twins(&self, line_of: impl Fn(u32) -> u32, watch: &Watch) -> Result<()> {
        let names = (self.names.len() as u32, |index: u32| &*self.names[index as usize]);
        let refusal = |[first, second]: [u32; 2], consequence: &str| {
            let [one, other] = [first, second].map(|index| spelt_out(names.1(index)));
            let error = Error::input(format!(
                "`{other}` may be the vertex `{one}`, or another one{consequence}; spell them alike, \
                 or rename one"
            ));
            Err(match line_of(second) {
                0 => error,
                line => error.about(format_args!("line {line}")),
            })
        };
        if let Some(pair) =
            twins(names, appearance, |a, b| self.vertex(a) != self.vertex(b), watch)?
        {
            return refusal(pair, "");
        }
        let stands = self.standing();
        let loosely = |name| appearance(name).trim_end_matches('.').to_lowercase().into();
        let differ = |a: u32, b: u32| stands[a as usize] != stands[b as usize];
        if stands.contains(&false)
            && let Some(pair) = twins(names, loosely, differ, watch)?
        {
            return refusal(pair, ", which leaves edges floating");
        }
        let is_used = |name: &str| {
            let mut edges = (0..self.links.len()).filter_map(|number| self.edge(number));
            edges.any(|edge| edge.from == name || edge.to == name)
        };
        let mut grounds =
            self.names.iter().take(self.ground_count).filter(|_| self.ground_count > 1);
        match grounds.find(|name| !is_used(name)) {
            Some(name) => {
                Err(Error::input(format!("no edge has the ground vertex `{}`", shown(name))))
            }
            None => Ok(()),
        }
    }
}
