//! The limits of a search for a period.

use std::time::Duration;

/// When to give up looking for a period. The default is never.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limit {
    pub(crate) last_heap: Option<u64>,
    pub(crate) time: Option<Duration>,
}

impl Limit {
    /// Looks at no heap past this one.
    #[must_use]
    pub fn last_heap(self, heap: u64) -> Self {
        Self { last_heap: Some(heap), ..self }
    }

    /// Stops after about this long.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }
}
