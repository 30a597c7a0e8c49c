//! Fixed pieces of work for timing each kernel beside a plain scalar loop.
//!
//! The program's `bench` command and the criterion benchmarks both time these.

mod kernels;
mod sequences;
mod task;

pub use task::Workload;

impl Workload {
    /// The memory that the inputs of all workloads take, at most.
    pub const BYTES: u64 = 16_000_000;

    /// Every task: first as a plain scalar loop, then with each kernel of this processor.
    pub fn all() -> Vec<Self> {
        let tasks = [
            kernels::mex(),
            kernels::xor_marking(),
            kernels::thin_taps(),
            kernels::thick_taps(),
            kernels::tap_marking(),
            kernels::tap_comparing(),
            kernels::sieve(),
            kernels::slot_bitmaps(),
            kernels::cover(),
            kernels::witness_list(),
            kernels::search(),
            kernels::hunt(),
            sequences::period_search(),
            sequences::bfile(),
        ];
        tasks.into_iter().flatten().collect()
    }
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
