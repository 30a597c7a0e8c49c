//! The checker must reject each kind of false claim about a window.

use super::*;
use crate::values::Values;
use crate::{Event, EventKind, Game, Run, Settings};

const HEAPS: usize = 30_000;
const DEPTH: usize = 4096;

/// True claims about 0.106, to be spoilt.
struct Case {
    game: Game,
    values: Vec<u32>,
    snapshot: Vec<u32>,
    depth: u64,
    events: Vec<Event>,
    histogram: Vec<u128>,
}

impl Case {
    fn new() -> Self {
        let game = "0.106".parse().unwrap();
        let mut run = Run::new(&game, &Settings::default()).unwrap();
        let values = run.values(0..=HEAPS as u64 - 1).unwrap();
        let values: Vec<u32> = values.into_iter().map(|value| value as u32).collect();
        // The last rare heap is 1103, and the longest move takes 3.
        let snapshot = values[20_000 - 1106..20_000].to_vec();
        let histogram = run.stats(HEAPS as u64 - 1).unwrap().histogram;
        Self { game, values, snapshot, depth: DEPTH as u64, events: Vec::new(), histogram }
    }

    fn check(&self) -> Result<Verified, String> {
        let moves = self.game.splitting().unwrap();
        let mask = crate::Mask::new(&moves, 0xd, true).unwrap();
        let window = WindowClaims {
            mask,
            len: HEAPS as u64,
            began: 10_000,
            depth: self.depth,
            events: &self.events,
            snapshots: [(20_000, Values::U32(&self.snapshot))].into(),
            histogram: self.histogram.clone(),
        };
        let stored = Values::U32(&self.values[..=DEPTH]);
        let claims = Claims {
            game: &self.game,
            stored,
            mask: Some(mask),
            window: Some(window),
            period: None,
        };
        claims.check(Check::default().full(), 2, &mut |_| Ok(())).unwrap()
    }

    /// The witnesses that heaps from 10,000 on need past the depth, by the definition.
    fn deep_witnesses(&self) -> Vec<Event> {
        let mut events = Vec::new();
        for heap in 10_000..HEAPS {
            let (total, mut missing) = (heap - 3, (1u64 << self.values[heap]) - 1);
            missing &= !(1 << self.values[total]) & !u64::from(total % 2 == 0);
            for smaller in 1..total.div_ceil(2) {
                let value = self.values[smaller] ^ self.values[total - smaller];
                if missing >> value & 1 == 1 && smaller as u64 > self.depth {
                    let (value, smaller_value) = (value.into(), self.values[smaller].into());
                    let kind = EventKind::DeepWitness {
                        value,
                        take: 3,
                        smaller: smaller as u64,
                        smaller_value,
                    };
                    events.push(Event { heap: heap as u64, kind });
                }
                missing &= !(1 << value);
                if missing == 0 {
                    break;
                }
            }
        }
        events
    }
}

#[test]
fn true_claims_pass() {
    let verified = Case::new().check().unwrap();
    assert_eq!((verified.recomputed + verified.undecided, verified.snapshots), (HEAPS as u64, 1));
}

#[test]
fn a_wrong_snapshot_is_rejected() {
    let mut case = Case::new();
    case.snapshot[700] ^= 3;
    assert!(case.check().unwrap_err().contains("snapshot at heap 20000"));
}

#[test]
fn a_wrong_histogram_is_rejected() {
    let mut case = Case::new();
    case.histogram.swap(2, 3);
    assert!(case.check().unwrap_err().contains("histogram"));
}

#[test]
fn a_missing_or_false_witness_is_rejected() {
    let mut case = Case { depth: 16, ..Case::new() };
    assert!(case.check().unwrap_err().contains("has no witness"));
    case.events = case.deep_witnesses();
    case.check().unwrap();
    for (spoil, complaint) in [(0, "does not have the value"), (1, "is no move")] {
        let sound = case.events[0];
        let EventKind::DeepWitness { take, smaller_value, .. } = &mut case.events[0].kind else {
            unreachable!()
        };
        *[smaller_value, take][spoil] ^= 1;
        assert!(case.check().unwrap_err().contains(complaint));
        case.events[0] = sound;
    }
}

#[test]
fn a_wrong_period_is_rejected() {
    let game: Game = "0.77".parse().unwrap();
    let values = Run::new(&game, &Settings::default()).unwrap().values(0..=400).unwrap();
    let values: Vec<u32> = values.into_iter().map(|value| value as u32).collect();
    for (period, preperiod, right) in
        [(12, 71, true), (24, 71, false), (12, 70, false), (12, 72, false)]
    {
        let period = Some(crate::Period { period, preperiod, saltus: 0 });
        let claims =
            Claims { game: &game, stored: Values::U32(&values), mask: None, window: None, period };
        assert_eq!(claims.check(Check::default(), 1, &mut |_| Ok(())).unwrap().is_ok(), right);
    }
}
