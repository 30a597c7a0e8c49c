//! Claims about windows.

use std::collections::BTreeMap;

use super::values::best_rarity;
use super::{narrow, values_of};
use crate::error::{ErrorKind, Result};
use crate::period::Period;
use crate::rules::Game;
use crate::shard::Shard;
use crate::table::{Event, EventKind};
use crate::values::Values;
use crate::verify::scalar::{Scalar, rare_heaps};
use crate::verify::{
    Cell, Claim, Claims, Fault, PeriodClaim, Questions, Rarity, Supplier, Supply, Verified,
    WindowClaims, check,
};
use crate::watch::Watch;

const HEAPS: usize = 30_000;

/// Supplies the values of a list, whatever the state is.
struct Listed<'a>(&'a [u32]);

impl Supplier for Listed<'_> {
    fn start(&self, first: usize, _: &[u16]) -> Result<Supply<'_>> {
        let mut rest = self.0.iter().skip(first).map(|&value| value as u16);
        Ok(Box::new(move |count| Ok(rest.by_ref().take(count).collect())))
    }

    fn bytes(&self) -> u64 {
        0
    }
}

/// True claims about a window, to be spoilt.
#[derive(Clone)]
struct Case {
    game: Game,
    rarity: Rarity,
    values: Vec<u32>,
    heaps: usize,
    stored: usize,
    began: u64,
    depth: u64,
    snapshots: BTreeMap<u64, Vec<u32>>,
    landmark: Vec<u64>,
    tally: Vec<[Cell; 2]>,
    events: Vec<Event>,
    questions: Questions,
}

impl Case {
    /// A window with snapshots at every 10,000th heap, and a landmark just before the second.
    fn of(game: Game, values: Vec<u32>, depth: usize) -> Self {
        let rarity = best_rarity(&game, &values);
        let last_rare = rare_heaps(rarity, 0, &values).last().unwrap().heap;
        let (heaps, reach) = (values.len(), last_rare + game.splitting().unwrap().longest);
        let state = |end: usize| values[end - reach..end].to_vec();
        let digit = |hash: u64, value: u32| {
            hash.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(value.into())
        };
        let mut tally = vec![<[Cell; 2]>::default(); 256];
        for (heap, &value) in (0..).zip(&values) {
            let cell = &mut tally[value as usize][heap as usize % 2];
            (cell.count, cell.last) = (cell.count + 1, heap);
            cell.first.extend((cell.count <= 256).then_some(heap));
        }
        Self {
            snapshots: (10_000..heaps)
                .step_by(10_000)
                .filter(|&end| end >= reach)
                .map(|end| (end as u64, state(end)))
                .collect(),
            landmark: (19_990..20_010.min(heaps))
                .map(|end| state(end).into_iter().fold(0, digit))
                .collect(),
            stored: depth.max(reach) + 1,
            began: 10_000.min(heaps as u64),
            depth: depth as u64,
            events: Vec::new(),
            questions: Questions::default(),
            game,
            rarity,
            values,
            heaps,
            tally,
        }
    }

    /// 0.106, whose last rare heap is 1103, with the witnesses that lie past this depth logged.
    fn new(depth: usize) -> Self {
        let game = "0.106".parse().unwrap();
        let values = values_of(&game, HEAPS);
        let mut case = Self::of(game, values, depth);
        for heap in 10_000..HEAPS {
            let values = &case.values;
            let (total, mut missing) = (heap - 3, (1u64 << values[heap]) - 1);
            missing &= !(1 << values[total]) & !u64::from(total % 2 == 0);
            let mut smaller = 0;
            while missing != 0 {
                smaller += 1;
                let value = values[smaller] ^ values[total - smaller];
                let is_rare = case.rarity.is_rare(heap, value as usize);
                if missing >> value & 1 == 1 && smaller > depth && is_rare {
                    let (value, smaller_value) = (value.into(), values[smaller].into());
                    let smaller = smaller as u64;
                    let kind = EventKind::DeepWitness { value, take: 3, smaller, smaller_value };
                    case.events.push(Event { heap: heap as u64, kind });
                }
                missing &= !(1 << value);
            }
        }
        case
    }

    fn verdict(&self, shard: Shard, watch: &Watch) -> Verified {
        let window = WindowClaims {
            mask_bits: self.rarity.bits() as u64,
            mask_uses_parity: self.rarity.uses_parity(),
            len: self.heaps as u64,
            began: self.began,
            depth: self.depth,
            snapshots: self
                .snapshots
                .iter()
                .map(|(&end, state)| (end, Values::U32(state)))
                .collect(),
            landmarks: [(19_990, &self.landmark[..])].into(),
            tally: self.tally.clone(),
            supplier: Box::new(Listed(&self.values)),
            _lease: watch.empty_lease(),
        };
        let stored = narrow(&self.values[..self.stored]);
        let bytes: Option<Vec<u8>> = stored.iter().map(|&value| value.try_into().ok()).collect();
        let claims = Claims {
            game: &self.game,
            stored: bytes.as_deref().map_or(Values::U16(&stored), Values::U8),
            window: Some(window),
            events: &self.events,
            questions: self.questions.clone(),
        };
        check(&claims, shard, 2, watch).verified
    }

    /// What the whole check finds once the case is spoilt. Some share must find something too.
    fn fault(&self, spoil: impl FnOnce(&mut Self)) -> Option<Fault> {
        let (mut case, watch) = (self.clone(), Watch::default());
        spoil(&mut case);
        let share = |index| case.verdict(Shard::new(index, 2).unwrap(), &watch).ok;
        let whole = case.verdict(Shard::WHOLE, &watch);
        assert_eq!(share(1).min(share(2)), whole.ok, "{whole:?}");
        whole.fault
    }

    fn finding(&self, spoil: impl FnOnce(&mut Self)) -> (Claim, Option<u64>) {
        self.fault(spoil).map(|fault| (fault.claim, fault.heap)).unwrap()
    }
}

#[test]
fn true_claims_pass_and_shards_cover_each_heap_and_snapshot_once() {
    let (case, watch) = (Case::new(2000), Watch::default());
    let whole = case.verdict(Shard::WHOLE, &watch);
    assert_eq!((whole.ok, whole.heaps_recomputed, whole.snapshots), (Some(true), HEAPS as u64, 2));
    let shares = [1, 2, 3].map(|index| case.verdict(Shard::new(index, 3).unwrap(), &watch));
    let total = |count: fn(&Verified) -> u64| shares.iter().map(count).sum::<u64>();
    assert_eq!(total(|share| share.heaps_recomputed), HEAPS as u64);
    assert_eq!(
        (total(|share| share.snapshots), total(|share| share.statistics_checked.into())),
        (2, 0)
    );
}

#[test]
fn a_wrong_record_is_named() {
    let case = Case::new(2000);
    let snapshot = (Claim::Snapshot, Some(20_000));
    assert_eq!(case.finding(|case| case.snapshots.get_mut(&20_000).unwrap()[0] ^= 6), snapshot);
    assert_eq!(case.finding(|case| case.snapshots.get_mut(&20_000).unwrap()[1100] ^= 3), snapshot);
    assert_eq!(case.finding(|case| _ = case.snapshots.get_mut(&20_000).unwrap().pop()), snapshot);
    for index in [0, 10, 19] {
        assert_eq!(case.finding(|case| case.landmark[index] ^= 1), (Claim::Landmark, Some(19_990)));
    }
    let value = case.values[HEAPS - 2] as usize;
    assert_eq!(case.finding(|case| case.tally[value][0].count += 1).0, Claim::Statistics);
    assert_eq!(case.finding(|case| case.tally[value][0].last -= 2).0, Claim::Statistics);
    assert_eq!(case.finding(|case| case.tally[value][0].first[9] += 2).0, Claim::Statistics);
    let event = Event { heap: 1103, kind: EventKind::RareHeap { value: 99 } };
    assert_eq!(case.finding(|case| case.events.push(event)), (Claim::Log, Some(1103)));
}

#[test]
fn a_wrong_value_is_named_whether_stored_or_supplied() {
    let (case, mut random) = (Case::new(2000), fastrand::Rng::with_seed(3));
    // Both ends of the prefix, of a stretch, and of the heaps where two stretches overlap.
    let edges = [0, 1, 1103, 2000, 2001, 19_999, 20_000, 20_897, 20_898, HEAPS - 1];
    for round in 0..14 {
        let heap = edges.get(round).copied().unwrap_or_else(|| random.usize(..HEAPS));
        let fault = [random.u32(1..32), 1 << random.u32(..16)][round % 2];
        assert_eq!(
            case.finding(|case| case.values[heap] ^= fault),
            (Claim::Value, Some(heap as u64))
        );
    }
    assert!(case.fault(|case| _ = case.values.pop()).unwrap().problem.contains("regenerated"));
}

#[test]
fn a_window_of_many_taps_is_swept_in_bytes_until_a_value_is_wider() {
    // It has 2,960 taps and values up to 211.
    let game = "4.37347".parse().unwrap();
    let values = values_of(&game, 45_000);
    let case = Case { began: 45_000, ..Case::of(game, values, 19_000) };
    assert_eq!(case.fault(|_| ()), None);
    // The low byte of the second value is right.
    for (heap, fault) in [(21_000, 3), (40_000, 256)] {
        let finding = case.finding(|case| case.values[heap] ^= fault);
        assert_eq!(finding, (Claim::Value, Some(heap as u64)));
    }
}

#[test]
fn each_logged_witness_is_needed_and_must_be_true() {
    let case = Case::new(32);
    assert!(case.events.len() >= 10 && case.fault(|_| ()).is_none());
    for index in [0, case.events.len() / 2, case.events.len() - 1] {
        let heap = Some(case.events[index].heap);
        assert_eq!(case.finding(|case| _ = case.events.remove(index)), (Claim::Value, heap));
    }
    for field in 0..2 {
        let spoil = |case: &mut Case| {
            if let EventKind::DeepWitness { take, smaller_value, .. } = &mut case.events[0].kind {
                *[take, smaller_value][field] ^= 1;
            }
        };
        assert_eq!(case.finding(spoil), (Claim::Log, Some(case.events[0].heap)));
    }
}

#[test]
fn heaps_before_the_window_are_decided_in_any_memory_that_is_not_refused() {
    let case = Case { began: HEAPS as u64, events: Vec::new(), ..Case::new(32) };
    for budget in (1..).map(|step| step << 18) {
        let verified = case.verdict(Shard::WHOLE, &Watch::default().with_budget(budget));
        let Some(limit) = verified.stopped else {
            assert_eq!((verified.ok, verified.heaps_undecided), (Some(true), 0));
            assert!(verified.heaps_recomputed == HEAPS as u64 && budget < 4 << 20);
            break;
        };
        assert_eq!((verified.ok, limit.kind()), (None, ErrorKind::Memory));
    }
}

#[test]
fn a_rare_heap_that_a_window_passed_over_is_found() {
    // The sequence that the taps of the first 1,000 heaps give. It is wrong from heap 1103 on.
    let game: Game = "0.106".parse().unwrap();
    let (mut values, moves) = (values_of(&game, 1000), game.splitting().unwrap());
    let rarity = best_rarity(&game, &values);
    let rare = Vec::from_iter(rare_heaps(rarity, 0, &values));
    let mut scalar = Scalar::new(&moves, rarity, &[], &rare);
    scalar.admit(255);
    for heap in 1000..5000 {
        values.push(scalar.least_common(heap, &values) as u32);
    }
    for (depth, began) in [(999, 1000), (999, 5000), (16, 5000)] {
        let case = Case::of(game.clone(), values.clone(), depth);
        assert_eq!(case.finding(|case| case.began = began), (Claim::Value, Some(1103)));
    }
}

#[test]
fn a_snapshot_is_the_needle_of_an_earlier_bound() {
    let mut case = Case::new(1500);
    case.questions.lower_bound = Some(25_000);
    // The second share has heaps 10,000 to 20,000 or so. Only a needle makes it look at others.
    let second = |case: &Case| case.verdict(Shard::new(2, 3).unwrap(), &Watch::default()).ok;
    case.values[24_000] ^= 1;
    assert_eq!(second(&case), Some(false));
    case.questions.lower_bound = Some(8000);
    case.values[5000] ^= 1;
    assert_eq!(second(&case), Some(true));
}

#[test]
fn only_the_least_period_passes_and_only_a_true_bound() {
    let game = "0.356".parse().unwrap();
    let values = values_of(&game, 14_000);
    let case = Case::of(game, values, 2000);
    let fault = |period, preperiod, until, began| {
        let period = Period { period, preperiod, saltus: 0 };
        let fault = case.fault(|case| {
            case.questions.periods = vec![PeriodClaim { period, until }];
            case.began = began;
        });
        fault.map(|fault| fault.problem).unwrap_or_default()
    };
    assert_eq!(fault(142, 7315, None, 13_858), "");
    assert!(fault(142, 7315, None, 13_859).contains("no theorem"));
    assert_eq!(fault(142, 7315, Some(7460), 13_859), "");
    assert!(fault(426, 7315, None, 10_000).contains("not the least"));
    assert!(fault(142, 7316, None, 10_000).contains("no exception"));
    assert!(fault(142, 7314, None, 10_000).contains("from heap 7314"));
    assert!(fault(71, 7315, None, 10_000).contains("does not agree"));
    for (bound, holds) in [(2, true), (7457, true), (7458, false), (13_000, false), (14_001, false)]
    {
        let fault = case.fault(|case| case.questions.lower_bound = Some(bound));
        assert_eq!(
            fault.map(|fault| fault.claim),
            (!holds).then_some(Claim::LowerBound),
            "{bound}"
        );
    }
}
