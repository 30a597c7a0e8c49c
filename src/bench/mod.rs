//! Fixed pieces of work for timing each kernel beside a plain scalar loop.
//!
//! The program's `bench` command and the criterion benchmarks both time these.

mod kernels;
mod sequences;

/// One task, done in one way.
pub struct Workload {
    task: &'static str,
    way: &'static str,
    unit: &'static str,
    items: u64,
    /// Does the work, and tells whether its answer was right.
    work: Box<dyn FnMut() -> bool>,
}

impl Workload {
    /// Every task: first as a plain scalar loop, then with each kernel of this processor.
    pub fn all() -> Vec<Self> {
        let tasks = [
            kernels::mex(),
            kernels::xor_marking(),
            kernels::taps(),
            kernels::distant_taps(),
            kernels::tap_marking(),
            kernels::sieve(),
            kernels::cover(),
            kernels::hunt(),
            sequences::period_search(),
            sequences::bfile(),
        ];
        tasks.into_iter().flatten().collect()
    }

    /// What is computed, such as `mex`.
    pub fn task(&self) -> &'static str {
        self.task
    }

    /// `scalar` for the baseline, a kernel's name, or `library` for code that needs no kernel.
    pub fn way(&self) -> &'static str {
        self.way
    }

    /// What [`Workload::items`] counts, such as `splits`.
    pub fn unit(&self) -> &'static str {
        self.unit
    }

    /// How much one run gets through.
    pub fn items(&self) -> u64 {
        self.items
    }

    /// Does the work once, and tells whether the answer was right.
    #[must_use]
    pub fn run(&mut self) -> bool {
        (self.work)()
    }
}

/// A task and its right answer, to which the ways of doing it are added.
struct Task<A> {
    name: &'static str,
    unit: &'static str,
    items: usize,
    answer: A,
}

impl<A: Clone + PartialEq + 'static> Task<A> {
    fn way(&self, way: &'static str, mut work: impl FnMut() -> A + 'static) -> Workload {
        let answer = self.answer.clone();
        let work = Box::new(move || work() == answer);
        Workload { task: self.name, way, unit: self.unit, items: self.items as u64, work }
    }
}

/// `count` scattered numbers below `bound`, the same for each `seed`.
fn scattered(seed: u64, count: usize, bound: usize) -> impl Iterator<Item = usize> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(move |_| random.usize(..bound))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_kernel_agrees_with_the_scalar_loop() {
        let workloads = super::Workload::all();
        assert!(workloads.len() >= 14);
        for mut workload in workloads {
            assert!(workload.run() && workload.run(), "{} {}", workload.task(), workload.way());
        }
    }
}
