//! Deciding how to meet a request: with every value kept, in a window, or not at all.

/// Which values a run keeps. Its caller chooses that, and no query changes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keep {
    /// All of them, unless a request is too large for that.
    All,
    /// A window of at least this depth, or of the usual one, as soon as the game allows.
    Window { depth: Option<u64> },
}

/// What is wanted of the heaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    /// Their values in the table.
    Stored,
    /// Their values, in any order. A window gives old ones slowly.
    Values,
    /// Each value once, in order, from an early heap on.
    Passing,
    /// Only what a window keeps.
    Summary,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub last: u64,
    pub need: Need,
}

/// What a run that keeps every value has so far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Have {
    pub heaps: u64,
    /// Bytes for each.
    pub width: u64,
    pub on_disk: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    /// The most bytes of values that can be kept, those already there included.
    pub bytes: u64,
    /// A run that chooses a window by itself keeps this many values first, if there is room.
    pub fold_at: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Plan {
    /// The number of heaps from which the run folds into a window, as soon as the game allows.
    pub fold_from: Option<u64>,
    /// The bytes that all the values would take, if there is no room for them. The request can then
    /// be met only by a window or by a period.
    pub too_many: Option<u128>,
}

pub(super) fn plan(request: Request, keep: Keep, have: Have, room: Room) -> Plan {
    let Request { last, need } = request;
    let bytes = (u128::from(last) + 1) * u128::from(have.width);
    let too_many = (last >= have.heaps && bytes > room.bytes.into()).then_some(bytes);
    // A window gives up quick access to old values, so the more that matters, the later it comes.
    let (from, worthwhile) = match need {
        Need::Passing => (room.fold_at / 4, room.fold_at / 3),
        Need::Summary => (room.fold_at, 2 * room.fold_at),
        _ => (room.fold_at, 8 * room.fold_at),
    };
    let soon = if from * have.width <= room.bytes / 4 { from } else { 0 };
    let fold_from = match (keep, need) {
        (Keep::Window { .. }, _) => Some(0),
        (_, Need::Stored) => None,
        // A long table is not given up unless its owner asks.
        _ if have.on_disk => {
            let short = have.heaps <= room.fold_at;
            (need == Need::Summary && too_many.is_some() && short).then_some(soon)
        }
        (_, Need::Values) if too_many.is_some() => None,
        _ => (last > worthwhile || too_many.is_some()).then_some(soon),
    };
    Plan { fold_from, too_many }
}

#[cfg(test)]
mod tests {
    use super::Need::*;
    use super::*;

    #[test]
    fn each_request_gets_its_plan() {
        let (all, window, memory, disk) = (Keep::All, Keep::Window { depth: None }, false, true);
        for (need, last, keep, heaps, on_disk, bytes, fold_from, too_many) in [
            (Summary, 200, all, 0, memory, 10_000, None, false),
            (Summary, 201, all, 0, memory, 10_000, Some(100), false),
            (Summary, 150, all, 0, memory, 200, Some(0), true),
            (Passing, 33, all, 0, memory, 10_000, None, false),
            (Passing, 9000, all, 0, memory, 10_000, Some(25), true),
            (Values, 800, all, 0, memory, 10_000, None, false),
            (Values, 801, all, 0, memory, 10_000, Some(100), false),
            (Values, 9000, all, 0, memory, 10_000, None, true),
            (Stored, 900, all, 0, memory, 10_000, None, false),
            (Stored, 9000, all, 0, disk, 10_000, None, true),
            (Summary, 4999, all, 0, disk, 10_000, None, false),
            (Summary, 5000, all, 100, disk, 10_000, Some(100), true),
            (Summary, 5000, all, 101, disk, 10_000, None, true),
            (Summary, 5000, all, 6000, disk, 10, None, false),
            (Passing, 5000, all, 0, disk, 10_000, None, true),
            (Stored, 9, window, 5000, disk, 10_000, Some(0), false),
        ] {
            let (have, room) = (Have { heaps, width: 2, on_disk }, Room { bytes, fold_at: 100 });
            let plan = plan(Request { last, need }, keep, have, room);
            let found = (plan.fold_from, plan.too_many.is_some());
            assert_eq!(found, (fold_from, too_many), "{need:?} to {last} with {have:?}");
        }
    }
}
