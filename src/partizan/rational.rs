//! Exact fractions, and the simplicity rule.
//!
//! `BigRational` reduces with a binary gcd, which is quadratic even when the denominator is a
//! power of two, and compares by recursion on continued fractions. The values of games are long
//! dyadic fractions, so this wrapper reduces and compares for itself.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Bound, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::player::Player;
use crate::error::{Error, Result};

/// The most bits in a numerator or a denominator.
pub(super) const MAX_BITS: u64 = 1 << 22;
/// The most bits in the odd part of a denominator, which decides the cost of a gcd.
const MAX_ODD_BITS: u64 = 1 << 18;

/// An exact fraction in lowest terms. It converts to and from [`BigRational`].
#[derive(Clone, Debug, Default)]
pub struct Rational(BigRational);

impl Rational {
    /// `numerator / denominator`, where the denominator is positive.
    pub(super) fn new(numerator: BigInt, denominator: BigInt) -> Self {
        let Some(twos) = numerator.trailing_zeros() else { return Self::default() };
        let twos_below = denominator.trailing_zeros().unwrap_or(0);
        let shift = twos.min(twos_below);
        let (mut numerator, mut denominator) = (numerator >> shift, denominator >> shift);
        let odd = &denominator >> (twos_below - shift);
        if !odd.is_one() {
            let common = gcd(&numerator, &odd);
            numerator /= &common;
            denominator /= &common;
        }
        Self(BigRational::new_raw(numerator, denominator))
    }

    /// `numerator / 2^exponent`.
    pub(super) fn dyadic(numerator: impl Into<BigInt>, exponent: u64) -> Self {
        Self::new(numerator.into(), BigInt::one() << exponent)
    }

    pub(super) fn integer(value: impl Into<BigInt>) -> Self {
        Self(BigRational::from_integer(value.into()))
    }

    pub(super) fn numerator(&self) -> &BigInt {
        self.0.numer()
    }

    pub(super) fn denominator(&self) -> &BigInt {
        self.0.denom()
    }

    pub(super) fn sign(&self) -> Ordering {
        self.numerator().sign().cmp(&num_bigint::Sign::NoSign)
    }

    pub(super) fn is_zero(&self) -> bool {
        self.numerator().is_zero()
    }

    pub(super) fn is_one(&self) -> bool {
        self.as_integer().is_some_and(BigInt::is_one)
    }

    pub(super) fn as_integer(&self) -> Option<&BigInt> {
        self.denominator().is_one().then(|| self.numerator())
    }

    /// The number of times that 2 divides the denominator.
    pub(super) fn twos(&self) -> u64 {
        self.denominator().trailing_zeros().unwrap_or(0)
    }

    /// Whether the denominator is a power of two, which makes the number a short game.
    pub(super) fn is_dyadic(&self) -> bool {
        self.denominator().bits() == self.twos() + 1
    }

    pub(super) fn bits(&self) -> u64 {
        self.numerator().bits().max(self.denominator().bits())
    }

    pub(super) fn floor(&self) -> BigInt {
        if self.is_dyadic() {
            self.numerator() >> self.twos()
        } else {
            self.numerator().div_floor(self.denominator())
        }
    }

    pub(super) fn abs(&self) -> Self {
        Self(self.0.abs())
    }

    pub(super) fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or(0.0)
    }

    pub(super) fn reciprocal(&self) -> Result<Self> {
        if self.is_zero() {
            return Err(Error::input("division by zero"));
        }
        Self(self.0.recip()).checked()
    }

    /// The number itself, if it is within the limits on size.
    pub(super) fn checked(self) -> Result<Self> {
        self.check_size().map(|()| self)
    }

    pub(super) fn check_size(&self) -> Result<()> {
        if self.bits() > MAX_BITS {
            return Err(too_many_bits());
        }
        if self.denominator().bits() - self.twos() > MAX_ODD_BITS {
            return Err(Error::limit(format!(
                "the odd part of a denominator is past the limit of {MAX_ODD_BITS} bits"
            )));
        }
        Ok(())
    }

    /// The number to a rational power, if that is rational.
    pub(super) fn power(&self, exponent: &Self) -> Result<Self> {
        let base = if exponent.sign().is_lt() { self.reciprocal()? } else { self.clone() };
        if base.sign().is_lt() && exponent.denominator().is_even() {
            return Err(Error::input("a negative number has no even root"));
        }
        let raise = |whole: &BigInt| {
            if whole.bits() <= 1 {
                let even = exponent.numerator().is_even();
                return Ok(whole.pow(if exponent.is_zero() { 0 } else { 1 + u32::from(even) }));
            }
            let degree = exponent.denominator().to_u32().filter(|&d| u64::from(d) < whole.bits());
            if degree.is_some_and(|degree| degree > 1) && whole.bits() > MAX_ODD_BITS {
                return Err(Error::limit(format!("roots stop at {MAX_ODD_BITS} bits")));
            }
            let root = degree
                .map(|degree| (whole.nth_root(degree), degree))
                .filter(|(root, degree)| root.pow(*degree) == *whole)
                .ok_or_else(|| Error::input("this root is irrational"))?
                .0;
            let times = exponent.numerator().magnitude().to_u32();
            let times = times.filter(|&times| u64::from(times) * (root.bits() - 1) <= MAX_BITS);
            Ok(root.pow(times.ok_or_else(too_many_bits)?))
        };
        Self(BigRational::new_raw(raise(base.numerator())?, raise(base.denominator())?)).checked()
    }

    /// The day on which a dyadic fraction is born.
    pub(super) fn dyadic_birthday(&self) -> BigInt {
        let fraction = if self.twos() == 0 { 0 } else { self.twos() + 1 };
        self.abs().floor() + fraction
    }

    /// A player's option in the canonical form of a dyadic fraction.
    pub(super) fn dyadic_option(&self, player: Player) -> Option<Self> {
        let exists = self.twos() > 0 || player.view(self.sign()).is_gt();
        exists.then(|| self - &Self::dyadic(player.unit(), self.twos()))
    }

    /// The simplest number in an interval, if it is not empty.
    pub(super) fn simplest(low: Bound<&Self>, high: Bound<&Self>) -> Option<Self> {
        use Bound::{Excluded, Included, Unbounded};
        use std::ops::RangeBounds;

        match (low, high) {
            (Included(low), Included(high)) if low == high => return Some(low.clone()),
            (Included(low) | Excluded(low), Included(high) | Excluded(high)) if low >= high => {
                return None;
            }
            _ if (low, high).contains(&Self::default()) => return Some(Self::default()),
            _ => {}
        }
        let start = match low {
            Included(start) | Excluded(start) if start.sign().is_ge() => start,
            _ => {
                let (low, high) = (high.map(Neg::neg), low.map(Neg::neg));
                return Self::simplest(low.as_ref(), high.as_ref()).map(|mirrored| -&mirrored);
            }
        };
        // The first multiple of 2^-exponent past the lower end, if it is short of the upper end.
        let candidate = |exponent: u64| {
            let (multiple, rest) = (start.numerator() << exponent).div_rem(start.denominator());
            let on_the_end = rest.is_zero() && matches!(low, Included(_));
            Some(Self::dyadic(multiple + u8::from(!on_the_end), exponent))
                .filter(|number| (Unbounded, high).contains(number))
        };
        // An interval holds one multiple at most of a power of two that exceeds its width. If it
        // holds one, that is the simplest number. If not, halving soon finds one.
        let coarse = match high {
            Included(end) | Excluded(end) => {
                let width = end - start;
                width.denominator().bits().saturating_sub(width.numerator().bits() + 2)
            }
            Unbounded => 0,
        };
        (coarse..).find_map(candidate)
    }
}

/// The greatest common divisor, by Lehmer's method. `b` is not zero.
///
/// Most of Euclid's quotients follow from the leading bits of the two numbers. So dozens of steps
/// are made on those bits alone, and then applied to the whole numbers at once.
pub(super) fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    let (mut a, mut b) = (b.abs(), (a % b).abs());
    while b.bits() > 64 {
        let shift = a.bits().saturating_sub(126);
        let [mut x, mut y] =
            [&a, &b].map(|whole| (whole >> shift).to_i128().expect("126 bits fit"));
        // The steps so far take (a, b) to (pa + qb, ra + sb), whose ratio lies between these two.
        let (mut p, mut q, mut r, mut s) = (1, 0, 0, 1);
        while let Some(quotient) = i128::checked_div(x + p, y + r)
            && Some(quotient) == i128::checked_div(x + q, y + s)
        {
            (x, y) = (y, x - quotient * y);
            (p, q, r, s) = (r, s, p - quotient * r, q - quotient * s);
        }
        (a, b) = if q == 0 { (b.clone(), a % b) } else { (&a * p + &b * q, a * r + b * s) };
    }
    if b.is_zero() { a } else { (a % &b).gcd(&b) }
}

pub(super) fn too_many_bits() -> Error {
    Error::limit(format!("a number is past the limit of {MAX_BITS} bits"))
}

impl From<i64> for Rational {
    fn from(value: i64) -> Self {
        Self::integer(value)
    }
}

impl From<BigRational> for Rational {
    fn from(value: BigRational) -> Self {
        Self(value.reduced())
    }
}

impl From<Rational> for BigRational {
    fn from(value: Rational) -> Self {
        value.0
    }
}

impl Add for &Rational {
    type Output = Rational;

    fn add(self, other: Self) -> Rational {
        let (a, b) = (self.numerator(), self.denominator());
        let (c, d) = (other.numerator(), other.denominator());
        if b == d {
            Rational::new(a + c, b.clone())
        } else if self.is_dyadic() && other.is_dyadic() {
            let twos = self.twos().max(other.twos());
            Rational::dyadic((a << (twos - self.twos())) + (c << (twos - other.twos())), twos)
        } else {
            Rational::new(a * d + c * b, b * d)
        }
    }
}

impl Sub for &Rational {
    type Output = Rational;

    fn sub(self, other: Self) -> Rational {
        self + &-other
    }
}

impl Mul for &Rational {
    type Output = Rational;

    fn mul(self, other: Self) -> Rational {
        let numerator = self.numerator() * other.numerator();
        Rational::new(numerator, self.denominator() * other.denominator())
    }
}

impl Neg for &Rational {
    type Output = Rational;

    fn neg(self) -> Rational {
        Rational(-&self.0)
    }
}

impl PartialEq for Rational {
    fn eq(&self, other: &Self) -> bool {
        self.numerator() == other.numerator() && self.denominator() == other.denominator()
    }
}

impl Eq for Rational {}

impl Ord for Rational {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.denominator() == other.denominator() {
            return self.numerator().cmp(other.numerator());
        }
        (self.numerator() * other.denominator()).cmp(&(other.numerator() * self.denominator()))
    }
}

impl PartialOrd for Rational {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Rational {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.numerator(), self.denominator()).hash(state);
    }
}

impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use std::ops::RangeBounds;

    use super::*;

    fn random(rng: &mut fastrand::Rng) -> BigRational {
        BigRational::new(rng.i32(-40..=40).into(), rng.i32(1..=16).into())
    }

    #[test]
    fn arithmetic_agrees_with_big_rational() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (a, b) = (random(&mut rng), random(&mut rng));
            let (x, y) = (Rational::from(a.clone()), Rational::from(b.clone()));
            assert_eq!(&x - &y, (&a - &b).into());
            assert_eq!(&x * &y, (&a * &b).into());
            assert_eq!(x.cmp(&y), a.cmp(&b));
            assert_eq!(x.floor(), a.floor().to_integer());
        }
    }

    #[test]
    fn lehmers_gcd_agrees_with_the_binary_one() {
        let mut rng = fastrand::Rng::with_seed(3);
        // Long runs of equal bits give large quotients, and leading bits that decide nothing.
        let mut number = || {
            let mut word = || [0, u32::MAX, rng.u32(..), rng.u32(..)][rng.usize(..4)];
            let words: Vec<u32> = (0..20).map(|_| word()).collect();
            BigInt::from_slice(num_bigint::Sign::Plus, &words[rng.usize(..20)..]) + 1u8
        };
        for _ in 0..3000 {
            let common = number();
            let (a, b) = (-number() * &common, number() * &common);
            assert_eq!(gcd(&a, &b), a.gcd(&b));
        }
    }

    #[test]
    fn the_simplest_number_is_the_first_born() {
        let mut numbers: Vec<_> = (-42 * 256..=42 * 256).map(|k| Rational::dyadic(k, 8)).collect();
        numbers.sort_by_cached_key(Rational::dyadic_birthday);
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let [low, high] = [(); 2].map(|()| match Rational::from(random(&mut rng)) {
                _ if rng.u8(..10) == 0 => Bound::Unbounded,
                end if end.is_dyadic() && rng.bool() => Bound::Included(end),
                end => Bound::Excluded(end),
            });
            let interval = (low.as_ref(), high.as_ref());
            let first = numbers.iter().find(|&number| interval.contains(number));
            assert_eq!(Rational::simplest(interval.0, interval.1).as_ref(), first, "{interval:?}");
        }
    }
}
