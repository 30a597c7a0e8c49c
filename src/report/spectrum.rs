//! The hidden frequency of a game: an observation about its values, and no theorem.
//!
//! Take a frequency α, and put each heap n on the unit circle at the angle nα turns. In many games
//! there is an α at which the heaps of each value gather on one side. The mean of their points has
//! a length from 0, if they are spread evenly, to 1, if they coincide. The *coherence* of α is the
//! square of that length, averaged over the heaps of all frequent values.
//!
//! Fourier transforms for each value give the coherence on a grid of frequencies. The highest
//! points of the grid are then refined by the sum itself.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use rustfft::FftPlanner;
use rustfft::num_complex::Complex64;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::run::Run;
use crate::watch::Progress;

/// The most heaps that are taken by default. Over many more, the phase of a value drifts.
const USUAL_HEAPS: u64 = 1 << 16;

/// The fewest and the most heaps of a spectrum.
const HEAPS: RangeInclusive<u64> = 64..=1 << 22;

/// A value is frequent if it has this many heaps. The points of a few heaps gather by chance.
const FREQUENT: usize = 16;

/// Only so many of the most frequent values count, since each costs a transform.
const MOST_VALUES: usize = 64;

/// The points of the grid in the width of a peak. With four, it misses at most 5% of the height.
const PADDING: usize = 4;

/// The longest transform. It cannot be interrupted, and takes about ten milliseconds.
const LONGEST_TRANSFORM: usize = 1 << 19;
/// The most memory for each point of the grid, which is needed if no two heaps have the same value.
const BYTES_PER_POINT: u64 = 48;

/// Two peaks differ by at least this many cycles over the heaps, and so does a peak from 0.
const APART: f64 = 8.0;

/// The number of peaks that are reported.
const PEAKS: usize = 5;

/// Each step of refining keeps two thirds of the range. These leave a millionth of the grid's step.
const REFINEMENTS: usize = 36;

/// A frequency at which the heaps of each value gather.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Peak {
    /// In cycles per heap, from 0 to 1/2.
    pub frequency: f64,
    /// From 0 to 1, which says that all heaps of one value have the same phase.
    pub coherence: f64,
}

/// The strongest frequencies in some heaps of a game. They are observed, and nothing is proved.
///
/// It serializes as `sprague spectrum --json` prints it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spectrum {
    /// The code of the game.
    pub(crate) game: String,
    /// Always `observed`.
    pub(crate) status: &'static str,
    /// The first heap that was examined.
    pub(crate) first_heap: u64,
    /// The last.
    pub(crate) last_heap: u64,
    /// The frequency of the strongest peak.
    frequency: Option<f64>,
    /// Its coherence.
    coherence: Option<f64>,
    /// Up to five, the strongest first. There is none unless two values are frequent.
    pub(crate) peaks: Vec<Peak>,
    /// The number of values that count: the 64 most frequent of those with 16 heaps or more.
    pub(crate) values_counted: usize,
    /// The number of heaps that have them.
    pub(crate) heaps_counted: usize,
}

impl Spectrum {
    /// The usual heaps for a spectrum that ends at `last`: the later half, but at most 2^16.
    pub fn latest(last: u64) -> RangeInclusive<u64> {
        last.saturating_sub((last / 2).clamp(HEAPS.start() - 1, USUAL_HEAPS - 1))..=last
    }

    /// The spectrum of `heaps`.
    ///
    /// # Errors
    /// If there are fewer than 64 heaps or more than 2^22, if the transform does not fit in the
    /// budget, and those of computing the values.
    pub fn of(run: &mut Run, heaps: RangeInclusive<u64>) -> Result<Self> {
        let (first, last) = (*heaps.start(), *heaps.end());
        if first > last {
            return Err(Error::input(format!("the first heap, {first}, is past the last, {last}")));
        }
        let count = (last - first).saturating_add(1);
        if !HEAPS.contains(&count) {
            return Err(Error::limit(format!("a spectrum takes 64 to 2^22 heaps, not {count}")));
        }
        let (size, watch) = ((count as usize * PADDING).next_power_of_two(), run.watch().clone());
        let what = format!("a spectrum of {count} heaps");
        // It is refused before any heap is computed, but the values may use its memory until then.
        drop(watch.lease(BYTES_PER_POINT * size as u64, &what)?);
        let values = run.values(heaps)?;
        let _lease = watch.lease(BYTES_PER_POINT * size as u64, &what)?;
        let mut steps = 0;
        let mut look = || {
            steps += 1;
            watch.look(Progress::new(steps, "steps", "spectrum"))
        };
        let groups = Groups::of(&{ values }, &mut look)?;
        let peaks = groups.peaks(count, size, &mut look)?;
        Ok(Self {
            game: run.game().to_string(),
            status: "observed",
            first_heap: first,
            last_heap: last,
            frequency: peaks.first().map(|peak| peak.frequency),
            coherence: peaks.first().map(|peak| peak.coherence),
            peaks,
            values_counted: groups.0.len(),
            heaps_counted: groups.heaps(),
        })
    }
}

/// The places of the highest local maxima, which lie at least `gap` from 0 and from each other.
fn highest(grid: &[f64], gap: usize) -> Vec<usize> {
    let is_summit = |&at: &usize| grid[at - 1..].iter().take(3).all(|&near| near <= grid[at]);
    let mut summits: Vec<usize> = (gap..grid.len()).filter(is_summit).collect();
    let mut chosen = Vec::new();
    while chosen.len() < PEAKS
        && let Some(&best) = summits.iter().min_by(|&&a, &&b| grid[b].total_cmp(&grid[a]))
    {
        summits.retain(|other| other.abs_diff(best) >= gap);
        chosen.push(best);
    }
    chosen
}

/// For each frequent value, the places at which it stands.
struct Groups(Vec<Vec<u32>>);

impl Groups {
    fn of(values: &[u128], look: &mut impl FnMut() -> Result<()>) -> Result<Self> {
        let mut places = FxHashMap::<u128, Vec<u32>>::default();
        for (place, &value) in (0..).zip(values) {
            places.entry(value).or_default().push(place);
            if u64::from(place).is_multiple_of(USUAL_HEAPS) {
                look()?;
            }
        }
        let mut groups: Vec<_> = places.into_values().filter(|all| all.len() >= FREQUENT).collect();
        groups.sort_by_key(|places| (std::cmp::Reverse(places.len()), places[0]));
        groups.truncate(MOST_VALUES);
        Ok(Self(groups))
    }

    fn heaps(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// The strongest peaks among `count` heaps, from a grid of `size` points.
    fn peaks(
        &self,
        count: u64,
        size: usize,
        look: &mut impl FnMut() -> Result<()>,
    ) -> Result<Vec<Peak>> {
        let mut peaks = Vec::new();
        if self.0.len() < 2 {
            return Ok(peaks);
        }
        let gap = (APART * size as f64 / count as f64) as usize;
        for place in highest(&self.grid(size, look)?, gap) {
            let sides = [place - 1, (place + 1).min(size / 2)];
            let [low, high] = sides.map(|side| side as f64 / size as f64);
            peaks.push(self.refine(low, high, look)?);
        }
        // The multiples of a period's frequency may be just as strong. The least one leads.
        let strength = |peak: &Peak| (peak.coherence * 1e4).round();
        peaks.sort_by(|a, b| {
            strength(b).total_cmp(&strength(a)).then(a.frequency.total_cmp(&b.frequency))
        });
        Ok(peaks)
    }

    /// The coherence of one frequency, by its definition.
    fn coherence(&self, frequency: f64) -> f64 {
        let point = |&place: &u32| Complex64::cis(TAU * (frequency * f64::from(place)).fract());
        let power = |places: &Vec<u32>| {
            places.iter().map(point).sum::<Complex64>().norm_sqr() / places.len() as f64
        };
        (self.0.iter().map(power).sum::<f64>() / self.heaps() as f64).min(1.0)
    }

    /// The coherence of each frequency k / `size` from 0 to 1/2.
    ///
    /// The k that leave one remainder r by `stride` get a short transform of their own: that of
    /// the heaps' points at the frequency r / `size`, wrapped round its length.
    fn grid(&self, size: usize, look: &mut impl FnMut() -> Result<()>) -> Result<Vec<f64>> {
        let stride = (size / LONGEST_TRANSFORM).max(8);
        let (length, heaps) = (size / stride, self.heaps() as f64);
        let transform = FftPlanner::new().plan_fft_forward(length);
        let (mut sums, mut grid) = (vec![Complex64::ZERO; length], vec![0.0; size / 2 + 1]);
        for places in &self.0 {
            let weight = 1.0 / (places.len() as f64 * heaps);
            for remainder in 0..=stride / 2 {
                look()?;
                sums.fill(Complex64::ZERO);
                for place in places.iter().map(|&place| place as usize) {
                    let turn = (remainder * place) as f64 / size as f64;
                    sums[place % length] += Complex64::cis(-TAU * turn.fract());
                }
                transform.process(&mut sums);
                // The frequency 1 - α is as coherent as α, which gives the other remainders.
                let is_own_mirror = remainder.is_multiple_of(stride / 2);
                let end = if is_own_mirror { size / 2 + 1 } else { size };
                for (k, sum) in (remainder..end).step_by(stride).zip(&sums) {
                    grid[k.min(size - k)] += sum.norm_sqr() * weight;
                }
            }
        }
        Ok(grid)
    }

    /// The summit between two frequencies, by ternary search.
    fn refine(
        &self,
        mut low: f64,
        mut high: f64,
        look: &mut impl FnMut() -> Result<()>,
    ) -> Result<Peak> {
        for _ in 0..REFINEMENTS {
            let third = (high - low) / 3.0;
            if self.coherence(low + third) < self.coherence(high - third) {
                low += third;
            } else {
                high -= third;
            }
            look()?;
        }
        // Further digits would only be noise.
        let frequency = (low.midpoint(high) * 1e10).round() / 1e10;
        Ok(Peak { frequency, coherence: (self.coherence(frequency) * 1e6).round() / 1e6 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_transform_agrees_with_the_definition() {
        let mut random = fastrand::Rng::with_seed(4);
        let values: Vec<_> = (0..300).map(|_| random.u128(..7)).collect();
        let groups = Groups::of(&values, &mut || Ok(())).unwrap();
        for (place, found) in groups.grid(1024, &mut || Ok(())).unwrap().into_iter().enumerate() {
            assert!((found - groups.coherence(place as f64 / 1024.0)).abs() < 1e-9, "{place}");
        }
    }
}
