//! How much memory this process may use.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use sysinfo::System;

/// The default budget is this many quarters of what the process may use. The rest is left for
/// stacks, the allocator's slack and the system's cache of files.
const QUARTERS: u64 = 3;

/// Under a limit on address space, this much goes to the program itself and is never data.
#[cfg(unix)]
const PROGRAM_SPACE: u64 = 1 << 26;

/// The bytes that work may take unless it is told otherwise.
///
/// That is a share of the least of the machine's free memory, the limits of the process's control
/// groups (as set by a container or by `sbatch --mem`), and `ulimit -v`. It is read once.
pub(crate) fn default_budget() -> u64 {
    static BUDGET: OnceLock<u64> = OnceLock::new();
    *BUDGET.get_or_init(|| {
        let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let limits = [free(), group_limit(&groups, Path::new("/sys/fs/cgroup")), address_limit()];
        limits.into_iter().flatten().min().unwrap_or(u64::MAX) / 4 * QUARTERS
    })
}

fn free() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

/// The least limit on the control groups that `groups` lists, and on those that contain them.
fn group_limit(groups: &str, root: &Path) -> Option<u64> {
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group: &Path| fs::read_to_string(root.join(group).join(file)).ok();
        let limits = Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit);
        limits.filter_map(|text| text.trim().parse().ok()).min()
    });
    limits.min()
}

#[cfg(unix)]
fn address_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    // The allocator reserves far more addresses than it fills, so only half can be counted on.
    getrlimit(Resource::As).current.map(|limit| limit.saturating_sub(PROGRAM_SPACE) / 2)
}

#[cfg(not(unix))]
fn address_limit() -> Option<u64> {
    None
}

/// Writes `1_500_000` as `1.5 MB`.
pub(crate) fn size(bytes: impl Into<u128>) -> String {
    let (bytes, units) = (bytes.into(), ["kB", "MB", "GB", "TB", "PB", "EB"]);
    let power = (bytes.max(1).ilog10() / 3).clamp(1, 6);
    format!("{:.1} {}", bytes as f64 / 1000f64.powi(power as i32), units[power as usize - 1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_of_a_group_and_its_parents_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("slurm/memory.max", "5000\n"),
            ("slurm/job/memory.max", "max\n"),
            ("slurm/other/memory.max", "10\n"),
            ("memory/old/memory.limit_in_bytes", "700\n"),
        ] {
            let file = root.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        assert_eq!(group_limit("0::/slurm/job\n", root.path()), Some(5000));
        assert_eq!(group_limit("4:memory:/old\n2:cpu:/\n0::/\n", root.path()), Some(700));
        assert_eq!(group_limit("0::/\n", root.path()), None);
    }
}
