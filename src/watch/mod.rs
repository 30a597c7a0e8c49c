//! The one watch over long work: its deadline, its memory budget and its observer.
//!
//! Work [looks](Watch::look) at its watch every few milliseconds, which is where it learns that the
//! time is up or that the user wants it to stop. Before it allocates, it takes a [`Lease`].

mod lease;
mod progress;
mod system;
mod tally;

use std::fmt::{self, Display};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use lease::Account;
pub use lease::Lease;
pub(crate) use lease::{LeasedVec, size};
pub use progress::Progress;
pub(crate) use progress::{Pass, Ticker};
pub(crate) use system::default_budget;
pub(crate) use tally::Tally;

use crate::error::{Error, ErrorKind, Remedy, Result};

type Observer = dyn FnMut(Progress<'_>) -> ControlFlow<()> + Send;

/// Clones draw on one budget. A new deadline or observer holds only for the watch that gets it.
#[derive(Clone)]
pub(crate) struct Watch {
    account: Arc<Account>,
    deadline: Option<Deadline>,
    observer: Option<Arc<Mutex<Observer>>>,
}

#[derive(Clone, Copy, Debug)]
struct Deadline {
    at: Instant,
    /// The time that was allowed, for the message.
    after: Duration,
}

impl Default for Watch {
    fn default() -> Self {
        Self { account: Account::new(default_budget(), None), deadline: None, observer: None }
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { account, deadline, .. } = self;
        f.debug_struct("Watch").field("account", account).field("deadline", deadline).finish()
    }
}

impl Watch {
    /// The same with a budget of its own, on which nothing is leased yet.
    pub fn with_budget(&self, bytes: u64) -> Self {
        Self { account: Account::new(bytes, None), ..self.clone() }
    }

    /// The same for a part of the work, which may hold `bytes`. Its leases count here too.
    pub fn share(&self, bytes: u64) -> Self {
        Self { account: Account::new(bytes, Some(self.account.clone())), ..self.clone() }
    }

    /// The same deadline and observer, with the budget of `other`.
    pub fn on_budget_of(&self, other: &Self) -> Self {
        Self { account: other.account.clone(), ..self.clone() }
    }

    /// The same with a deadline this long from now, or with none.
    pub fn with_time(&self, time: Option<Duration>) -> Self {
        let deadline = |after| Some(Deadline { at: Instant::now().checked_add(after)?, after });
        Self { deadline: time.and_then(deadline), ..self.clone() }
    }

    /// The same, but ending after `time` if the deadline has not come by then.
    pub fn within(&self, time: Duration) -> Self {
        match self.time_left() {
            Some(left) if left <= time => self.clone(),
            _ => self.with_time(Some(time)),
        }
    }

    /// The same with another observer.
    pub fn with_observer(
        &self,
        observer: impl FnMut(Progress<'_>) -> ControlFlow<()> + Send + 'static,
    ) -> Self {
        Self { observer: Some(Arc::new(Mutex::new(observer))), ..self.clone() }
    }

    /// Tells the observer how far the work has come. It fails if that breaks, or the time is up.
    pub fn look(&self, progress: Progress<'_>) -> Result<()> {
        if let Some(observer) = &self.observer {
            let progress =
                Progress { time_left: progress.time_left.or(self.time_left()), ..progress };
            if observer.lock().unwrap_or_else(PoisonError::into_inner)(progress).is_break() {
                return Err(Error::stopped());
            }
        }
        self.check_time()
    }

    /// Fails if the time is up, for work that has no progress to tell.
    pub fn check_time(&self) -> Result<()> {
        match self.deadline {
            Some(Deadline { at, after }) if Instant::now() >= at => {
                let message = format!("the time ran out after {after:?}");
                Err(Error::new(ErrorKind::Time, message).with_remedy(Remedy::MoreTime))
            }
            _ => Ok(()),
        }
    }

    pub fn is_late(&self) -> bool {
        self.time_left() == Some(Duration::ZERO)
    }

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.at.saturating_duration_since(Instant::now()))
    }

    /// Asks for memory, before it is taken. A refusal says that `what` needs it.
    pub fn lease(&self, bytes: u64, what: impl Display) -> Result<Lease> {
        let mut lease = self.empty_lease();
        lease.resize(bytes, what).map(|()| lease)
    }

    /// A lease for a buffer that has yet to grow.
    pub fn empty_lease(&self) -> Lease {
        Lease::on(self.account.clone())
    }

    /// An empty list that leases its memory as it grows. A refusal calls it `what`.
    pub fn list<T>(&self, what: &'static str) -> LeasedVec<T> {
        LeasedVec::new(self.empty_lease(), what)
    }

    /// The most bytes that a new lease could get.
    pub fn room(&self) -> u64 {
        self.account.room()
    }

    pub fn budget(&self) -> u64 {
        self.account.budget()
    }

    /// Changes the budget, for every clone. What is leased stays leased, even if that is more.
    pub fn set_budget(&self, bytes: u64) {
        self.account.set_budget(bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leases_add_up_in_a_share_and_in_its_parent() {
        let whole = Watch::default().with_budget(100);
        let part = whole.share(60);
        let mut lease = part.lease(50, "a table").unwrap();
        assert_eq!((whole.room(), part.room()), (50, 10));
        let refusal = lease.resize(61, "a table").unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Memory);
        assert_eq!(refusal.remedy(), Some(&Remedy::MoreMemory));

        let other = whole.lease(45, "a picture").unwrap();
        assert!(lease.resize(56, "a table").is_err());
        assert_eq!((whole.room(), part.room()), (5, 5));
        drop((other, lease));
        assert_eq!((whole.room(), part.room()), (100, 60));
    }

    #[test]
    fn a_list_grows_until_the_budget_is_spent() {
        let watch = Watch::default().with_budget(8000);
        let mut list = watch.list("a list");
        while list.push(0u64).is_ok() {}
        assert!((800..=1000).contains(&list.len()), "{}", list.len());
        drop(list);
        assert_eq!(watch.room(), 8000);
    }

    #[test]
    fn the_clock_and_the_observer_end_work_with_their_own_kinds() {
        let kind = |watch: Watch| watch.look(Progress::heaps(1, "")).err().map(|e| e.kind());
        let (watch, hour) = (Watch::default(), Duration::from_secs(3600));
        assert_eq!(kind(watch.within(hour)), None);
        assert_eq!(kind(watch.within(Duration::ZERO).within(hour)), Some(ErrorKind::Time));
        assert_eq!(kind(watch.with_observer(|_| ControlFlow::Break(()))), Some(ErrorKind::Stopped));
    }
}
