//! The one display of progress: a bar on a terminal, and otherwise a line a minute for the log.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::interrupt;
use super::numbers::grouped;
use crate::watch::{Pass, Progress};

/// Work that is quicker than this shows no bar, and the bar is drawn this often.
const REDRAW: Duration = Duration::from_millis(250);

/// Without a terminal, the time between two lines of progress.
const LOG_INTERVAL: Duration = Duration::from_secs(60);

/// The least time over which a rate is measured.
const STRETCH: Duration = Duration::from_secs(1);

/// Work that has this long to go gets one early note.
const LONG: Duration = Duration::from_secs(3600);

/// The observer of every command. It shows `progress`, and breaks after a caught signal.
pub fn observe(progress: Progress<'_>) -> ControlFlow<()> {
    screen().show(progress, Instant::now());
    if interrupt::requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// Writes a line to stderr, above the bar. Unlike `eprintln!`, it does not panic if that is closed.
pub fn note(message: impl Display) {
    screen().note(message);
}

/// Takes the bar off the terminal, which is about to be written to or read from.
///
/// It comes back if work goes on quietly, unless the cursor is left in the middle of a line.
pub fn make_way(mid_line: bool) {
    let mut screen = screen();
    screen.clear();
    (screen.shown, screen.mid_line) = (Instant::now(), mid_line);
}

fn screen() -> MutexGuard<'static, Screen> {
    static SCREEN: LazyLock<Mutex<Screen>> = LazyLock::new(|| {
        let is_terminal = io::stderr().is_terminal();
        let (bar, shown, pace) = (None, Instant::now(), Pace::default());
        Mutex::new(Screen { is_terminal, bar, shown, mid_line: false, pace, warned: false })
    });
    SCREEN.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Screen {
    is_terminal: bool,
    bar: Option<ProgressBar>,
    /// When something was last written.
    shown: Instant,
    mid_line: bool,
    pace: Pace,
    warned: bool,
}

impl Screen {
    fn show(&mut self, progress: Progress<'_>, now: Instant) {
        self.pace.measure(progress, now);
        if !self.warned
            && let Some(forecast) = self.pace.forecast(progress)
        {
            self.warned = true;
            self.note(forecast);
        }
        let interval = if self.is_terminal { REDRAW } else { LOG_INTERVAL };
        if self.mid_line || now.saturating_duration_since(self.shown) < interval {
            return;
        }
        self.shown = now;
        let line = self.pace.describe(progress);
        if !self.is_terminal {
            return self.note(line);
        }
        let template = progress.total.map_or("{spinner} {wide_msg}", |_| "{bar:20} {wide_msg}");
        let bar = self.bar.get_or_insert_with(ProgressBar::no_length);
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        bar.update(|state| {
            state.set_len(progress.total.unwrap_or(0));
            state.set_pos(progress.done);
        });
        bar.set_message(line);
    }

    fn note(&mut self, message: impl Display) {
        self.clear();
        let _ = writeln!(io::stderr(), "{message}");
    }

    fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

/// How fast the work goes.
#[derive(Default)]
struct Pace {
    /// Where the present measurement began.
    start: Option<Mark>,
    /// Units a second, with recent stretches weighing most.
    rate: Option<f64>,
}

#[derive(Clone, Copy)]
struct Mark {
    done: u64,
    unit: &'static str,
    at: Instant,
}

impl Pace {
    fn measure(&mut self, progress: Progress<'_>, now: Instant) {
        let here = Mark { done: progress.done, unit: progress.unit, at: now };
        let start = *self.start.get_or_insert(here);
        if start.unit != here.unit || here.done < start.done {
            *self = Self { start: Some(here), rate: None };
        } else if progress.pass.is_some() {
            // Time spent on old heaps says nothing of the rate of new ones.
            self.start = Some(here);
        } else if now - start.at >= STRETCH && here.done > start.done {
            let rate = (here.done - start.done) as f64 / (now - start.at).as_secs_f64();
            self.rate = Some(self.rate.map_or(rate, |before| 0.75 * before + 0.25 * rate));
            self.start = Some(here);
        }
    }

    fn time_left(&self, progress: Progress<'_>) -> Option<Duration> {
        let left = progress.total?.saturating_sub(progress.done) as f64;
        let at_this_rate = Duration::from_secs_f64((left / self.rate?).min(1e18));
        Some(progress.time_left.map_or(at_this_rate, |allowed| allowed.min(at_this_rate)))
    }

    /// `60,000 heaps, 1,000/s, 20 minutes left (sparse)`
    fn describe(&self, progress: Progress<'_>) -> String {
        // A run's last heap is only a limit, and is often far beyond where it ends.
        let total = progress.total.filter(|_| progress.unit != "heaps");
        let total = total.map_or(String::new(), |total| format!(" of {}", grouped(total)));
        let mut line = format!("{}{total} {}", grouped(progress.done), progress.unit);
        if let Some(rate) = self.rate.filter(|&rate| rate >= 1.0) {
            line += &format!(", {}/s", grouped(rate as u64));
        }
        // Other units are too uneven for their rate to say more than a deadline does.
        let foretold = self
            .time_left(progress)
            .filter(|_| progress.unit == "heaps" || progress.time_left.is_none());
        match (foretold, progress.time_left) {
            (Some(left), _) => line += &format!(", {} left", HumanDuration(left)),
            (None, Some(left)) => line += &format!(", at most {} left", HumanDuration(left)),
            (None, None) => {}
        }
        match (progress.activity, progress.pass) {
            ("", _) => line,
            (activity, None) => format!("{line} ({activity})"),
            (activity, Some(Pass { done, total })) => {
                format!("{line} ({activity}, {:.0}%)", 100.0 * done as f64 / total.max(1) as f64)
            }
        }
    }

    /// A warning, if the last heap is very far off. Other units are too uneven to foretell from.
    fn forecast(&self, progress: Progress<'_>) -> Option<String> {
        let left = self.time_left(progress).filter(|&left| left > LONG)?;
        let (rate, left) = (grouped(self.rate? as u64), HumanDuration(left));
        (progress.unit == "heaps" && progress.time_left.is_none()).then(|| {
            format!(
                "note: at the present {rate} heaps a second, the end is {left} away; Ctrl-C stops"
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_leaves_out_passes_and_foretells_long_work() {
        let (mut pace, start) = (Pace::default(), Instant::now());
        let at = |heaps| Progress::heaps(heaps, "sparse").of(1_260_000);
        for second in 0..=60 {
            pace.measure(at(1000 * second), start + Duration::from_secs(second));
        }
        assert_eq!(pace.describe(at(60_000)), "60,000 heaps, 1,000/s, 20 minutes left (sparse)");
        assert_eq!(pace.forecast(at(60_000)), None);

        pace.measure(at(60_000).in_pass(1, 4), start + Duration::from_secs(500));
        pace.measure(at(61_000), start + Duration::from_secs(501));
        assert!(pace.describe(at(61_000).in_pass(1, 4)).ends_with("20 minutes left (sparse, 25%)"));
        assert!(pace.forecast(at(61_000).of(259_261_000)).unwrap().contains("is 3 days away"));

        let time_left = Some(Duration::from_secs(7200));
        let survey = Progress { time_left, ..Progress::new(3, "standard forms", "").of(4) };
        let line = pace.describe(survey);
        assert!(
            line.starts_with("3 of 4 standard forms") && line.ends_with("at most 2 hours left")
        );
    }
}
