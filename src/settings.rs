//! The choices that change how long a computation takes, and never its result.

use std::fmt;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::str::FromStr;
use std::time::Duration;

use crate::error::Error;
use crate::kernel::Kernel;
use crate::tuning;
use crate::tuning::Thresholds;
use crate::watch::{Lease, Progress, Watch};

/// A way to compute nim-values. All are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Engine {
    /// Whichever is cheapest, chosen again as the run grows.
    #[default]
    Auto,
    /// The definition: the mex over every option.
    Reference,
    /// Every split is examined, 32 at a time.
    Dense,
    /// The rare heaps propose each value, and witnesses certify it.
    Sparse,
    /// Of the sparse methods, the one that marks a split for each rare heap.
    Marks,
    /// The one that marks a sample, and compares the rare heaps with what that missed.
    Compare,
    /// The one that generates rows of bits for many heaps at once, and certifies them afterwards.
    Rows,
}

const NAMES: [(Engine, &str); 7] = [
    (Engine::Auto, "auto"),
    (Engine::Reference, "reference"),
    (Engine::Dense, "dense"),
    (Engine::Sparse, "sparse"),
    (Engine::Marks, "marks"),
    (Engine::Compare, "compare"),
    (Engine::Rows, "rows"),
];

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        NAMES.iter().filter(|named| named.0 == *self).try_for_each(|named| f.pad(named.1))
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let named = NAMES.iter().find(|named| named.1.eq_ignore_ascii_case(name.trim()));
        named.map(|named| named.0).ok_or_else(|| {
            let names = NAMES.map(|named| named.1).join(", ");
            Error::input(format!("there is no engine `{name}`; choose from {names}"))
        })
    }
}

/// How to compute, and within what limits. No setting changes a value.
///
/// ```
/// let settings = sprague::Settings::default().memory(1 << 30).threads(1);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub(crate) engine: Engine,
    pub(crate) kernel: Kernel,
    threads: Option<NonZero<usize>>,
    watch: Watch,
    pub(crate) thresholds: Thresholds,
}

impl Settings {
    /// Forces an engine. The default is [`Engine::Auto`].
    #[must_use]
    pub(crate) fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Forces an instruction set. The default is the fastest that this processor has.
    #[must_use]
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Uses at most this many threads, and never more than there are cores. 0, the default, is all.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: NonZero::new(threads), ..self }
    }

    /// Keeps all that is made with these settings and their clones within about this many bytes.
    ///
    /// The default is three quarters of what the process may use. Work that cannot fit is refused.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        self.watched(self.watch.with_budget(bytes))
    }

    /// Ends all work this long from now. The default is never.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        self.watched(self.watch.with_time(Some(time)))
    }

    /// Calls `observer` several times a second during long work, from any of its threads.
    ///
    /// If it breaks, the call in progress saves its work and ends with
    /// [`ErrorKind::Stopped`](crate::ErrorKind::Stopped).
    #[must_use]
    pub fn on_progress(
        self,
        observer: impl FnMut(Progress<'_>) -> ControlFlow<()> + Send + 'static,
    ) -> Self {
        self.watched(self.watch.with_observer(observer))
    }

    /// The [limit on memory](Settings::memory), in bytes.
    pub(crate) fn budget(&self) -> u64 {
        self.watch.budget()
    }

    /// An empty lease on the budget, for the Python package's own buffers.
    #[doc(hidden)]
    pub fn lease(&self) -> Lease {
        self.watch.empty_lease()
    }

    pub(crate) fn watch(&self) -> &Watch {
        &self.watch
    }

    /// The same choices under another watch.
    pub(crate) fn watched(&self, watch: Watch) -> Self {
        Self { watch, ..self.clone() }
    }

    /// The depth to keep unless another is asked for: the usual one, if the budget allows.
    pub(crate) fn depth(&self) -> u64 {
        let room = self.budget() / tuning::BYTES_PER_DEPTH;
        self.thresholds.depth.min(1 << room.max(tuning::LEAST_DEPTH).ilog2())
    }

    /// The depth that an engine starts with if every value is kept, since a lap is then cheap.
    pub(crate) fn first_depth(&self) -> u64 {
        self.depth().div_ceil(tuning::SHALLOWER_START)
    }

    /// The number of threads to start. More than one a core would only make them wait in turn.
    pub(crate) fn thread_count(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        self.threads.map_or(cores, |threads| threads.get().min(cores))
    }
}
