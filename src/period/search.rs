//! Finding the shortest period of a sequence's tail, in linear time and constant memory.

use memchr::memmem;

use super::verdict::Period;
use crate::values::Values;

/// How much of a needle is read to find a rare byte. More finds a rarer one, but takes longer.
const SAMPLE: usize = 1 << 14;

/// The tail of a sequence from `preperiod` on repeats with `period`, as far as it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Repeat {
    pub period: usize,
    pub preperiod: usize,
}

impl From<Repeat> for Period {
    fn from(repeat: Repeat) -> Self {
        Self { period: repeat.period as u64, preperiod: repeat.preperiod as u64, saltus: 0 }
    }
}

/// The least shift under which at least the last `matched` values agree with earlier ones.
///
/// It looks back for a short suffix first. Whenever the match around an occurrence is too short, the
/// search goes on from there with a suffix twice as long as that match, so no stretch is searched
/// twice and the comparisons add up to a multiple of the length.
pub(crate) fn least_repeat(values: Values<'_>, matched: usize) -> Option<Repeat> {
    let (bytes, width, len) = (values.bytes(), values.width(), values.len());
    let matched = matched.max(1);
    let mut suffix = matched.min((len / 64).clamp(32, SAMPLE));
    let mut least_shift = 1;
    // How far from the end the last failed shift met a value that breaks it.
    let mut exception = 0;
    loop {
        let latest_end = len.checked_sub(least_shift).filter(|&end| end >= matched)?;
        let earliest = (matched - suffix) * width;
        let needle = &bytes[(len - suffix) * width..];
        let telling = suffix.saturating_sub(exception) * width;
        let haystack = &bytes[earliest..latest_end * width];
        let end = earliest + rfind(haystack, needle, telling)? + needle.len();
        let period = len - end / width;
        least_shift = period;
        if end.is_multiple_of(width) {
            let agreeing = common_suffix(&bytes[..end], bytes) / width;
            if agreeing >= matched {
                return Some(Repeat { period, preperiod: len - period - agreeing });
            }
            suffix = matched.min(2 * agreeing);
            exception = agreeing + period + 1;
            // By Fine and Wilf's theorem, a longer match at a shift within this one would extend it.
            least_shift = period.max(agreeing) + 1;
        }
    }
}

/// The last place of `needle` in `haystack`.
///
/// A few nim-values are far rarer than the rest, so this leaps between the places of the needle's
/// rarest byte with a vector scan. If that wastes more than it saves, two-way search does the rest.
/// A false candidate is likeliest to differ at `telling`, so those bytes are compared first.
fn rfind(haystack: &[u8], needle: &[u8], telling: usize) -> Option<usize> {
    /// What a false candidate costs, in bytes that two-way search would pass meanwhile.
    const MISS: usize = 16;
    let starts = haystack.len().checked_sub(needle.len())? + 1;
    if needle.len() < 256 {
        return memmem::rfind(haystack, needle);
    }
    let sample = needle.len().saturating_sub(SAMPLE)..needle.len();
    let mut counts = [0u32; 256];
    needle[sample.clone()].iter().for_each(|&byte| counts[usize::from(byte)] += 1);
    let anchor = sample.min_by_key(|&at| counts[usize::from(needle[at])])?;
    let telling = telling.min(needle.len() - 4);
    let mut wasted = 0;
    for start in memchr::memrchr_iter(needle[anchor], &haystack[anchor..][..starts]) {
        let reach = &haystack[..start + needle.len()];
        let likely = reach[start + telling..][..4] == needle[telling..][..4];
        let agreeing = if likely { common_suffix(reach, needle) } else { 0 };
        if agreeing == needle.len() {
            return Some(start);
        }
        wasted += MISS + agreeing / 16;
        if wasted > starts - start + needle.len() {
            return memmem::rfind(reach, needle);
        }
    }
    None
}

/// The number of bytes at the end of `a` and `b` that agree.
fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    const CHUNK: usize = 32;
    let chunks = a.as_rchunks::<CHUNK>().1.iter().rev().zip(b.as_rchunks().1.iter().rev());
    let whole = CHUNK * chunks.take_while(|(a, b): &(_, &[u8; CHUNK])| a == b).count();
    let (a, b) = (&a[..a.len() - whole], &b[..b.len() - whole]);
    whole + a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_trying_each(values: &[u16], matched: usize) -> Option<Repeat> {
        (1..values.len()).find_map(|period| {
            let pairs = values.iter().rev().zip(values.iter().rev().skip(period));
            let agreeing = pairs.take_while(|(a, b)| a == b).count();
            let preperiod = values.len() - period - agreeing;
            (agreeing >= matched).then_some(Repeat { period, preperiod })
        })
    }

    #[test]
    fn leaping_finds_what_two_way_search_finds() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let (period, rarity) = (random.usize(1..300), random.usize(2..3000));
            let cycle: Vec<u8> = (0..period).map(|_| random.u8(..2)).collect();
            let noisy =
                |at: usize| if random.usize(..rarity) == 0 { 9 } else { cycle[at % period] };
            let bytes: Vec<u8> = (0..6000).map(noisy).collect();
            let needle = &bytes[random.usize(..5000)..][..random.usize(200..1000)];
            let haystack = &bytes[..random.usize(..=6000)];
            assert_eq!(
                rfind(haystack, needle, random.usize(..1000)),
                memmem::rfind(haystack, needle)
            );
        }
    }

    #[test]
    fn agrees_with_trying_each_shift() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            // These values also match at odd byte offsets.
            let mut pick = || [0, 1, 256, 257][random.usize(..4)];
            let cycle: Vec<u16> = (0..60).map(|_| pick()).collect();
            let period = random.usize(1..60);
            let mut values: Vec<u16> =
                (0..random.usize(1..400)).map(|i| cycle[i % period]).collect();
            for _ in 0..random.usize(..4) {
                let at = random.usize(..values.len());
                values[at] = 1;
            }
            let matched = random.usize(1..=values.len());
            let found = least_repeat(Values::U16(&values), matched);
            assert_eq!(found, by_trying_each(&values, matched), "{values:?}, {matched}");
        }
    }
}
