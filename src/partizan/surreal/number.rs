//! Quotients of finite normal forms, and their arithmetic.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Neg;

use num_bigint::BigInt;

use super::form::Form;
use super::gcd::{self, divide, gcd};
use super::signs::Signs;
use super::{decode, encode, root};
use crate::error::{Error, Result};
use crate::partizan::meter::Meter;
use crate::partizan::rational::{self, Rational};

/// A number in the field that the finite normal forms generate, such as `1/3`, `w - 1`, `w^(1/2)`
/// or `1/(w + 1)`.
///
/// It is kept in lowest terms, so equal numbers print alike. A
/// [`Calculator`](crate::partizan::Calculator) does its arithmetic, within limits on size.
///
/// ```
/// use sprague::partizan::{Calculator, Surreal};
///
/// let number = Calculator::new().eval("{n | w}")?.number().unwrap();
/// assert!(number > Surreal::from(i64::MAX));
/// assert_eq!(number.to_string(), "w - 1");
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Surreal {
    pub(super) numerator: Form,
    /// Normalised as in [`gcd::normaliser`], and so positive. It is 1 for a finite normal form.
    denominator: Form,
}

impl Surreal {
    /// The first infinite ordinal.
    pub(in crate::partizan) fn omega() -> Self {
        Form::omega_to(Form::one()).into()
    }

    /// The number as a fraction, if it is one.
    pub(crate) fn to_rational(&self) -> Option<Rational> {
        self.numerator.as_rational().filter(|_| self.denominator.is_one())
    }

    /// The sum.
    pub(in crate::partizan) fn checked_add(&self, other: &Self, meter: &Meter) -> Result<Self> {
        if self.denominator.is_one() && other.denominator.is_one() {
            return Ok((&self.numerator + &other.numerator).checked()?.into());
        }
        let meter = &mut meter.for_numbers();
        // Only a factor that the denominators share can cancel.
        let shared = gcd(&self.denominator, &other.denominator, meter)?;
        let mine = divide(&self.denominator, &shared, meter)?;
        let theirs = divide(&other.denominator, &shared, meter)?;
        let sum = &self.numerator.times(&theirs, meter)? + &other.numerator.times(&mine, meter)?;
        if sum.is_zero() {
            return Ok(Self::default());
        }
        let (sum, shared) = cancelled(&sum, &shared, meter)?;
        Self::quotient(&sum, &mine.times(&theirs, meter)?.times(&shared, meter)?)
    }

    /// The difference.
    pub(in crate::partizan) fn checked_sub(&self, other: &Self, meter: &Meter) -> Result<Self> {
        self.checked_add(&-other, meter)
    }

    /// The product.
    pub(in crate::partizan) fn checked_mul(&self, other: &Self, meter: &Meter) -> Result<Self> {
        self.times(other, &mut meter.for_numbers())
    }

    /// The quotient.
    pub(in crate::partizan) fn checked_div(&self, other: &Self, meter: &Meter) -> Result<Self> {
        self.checked_mul(&other.reciprocal()?, meter)
    }

    /// The number to a power: any number to an integer, or to half of one if it has a
    /// [square root](Self::checked_sqrt); a single term to a fraction if the root of its
    /// coefficient is rational; or `w` to any normal form (Conway's omega-map).
    pub(in crate::partizan) fn checked_pow(&self, exponent: &Self, meter: &Meter) -> Result<Self> {
        if *self == Self::omega() {
            return Ok(Form::omega_to(exponent.form()?.clone()).checked()?.into());
        }
        let Some(exponent) = exponent.to_rational() else {
            return Err(Error::input("only w can be raised to a power that is not a fraction"));
        };
        if let Some(base) = self.to_rational() {
            return Ok(base.power(&exponent)?.into());
        }
        if let ([term], true) = (&self.numerator.0[..], self.denominator.is_one()) {
            let power =
                Form::term(term.exponent.scaled(&exponent), term.coefficient.power(&exponent)?);
            return Ok(power.checked()?.into());
        }
        if exponent.is_dyadic() && exponent.twos() == 1 {
            return self.checked_sqrt(meter)?.checked_pow(&(&exponent + &exponent).into(), meter);
        }
        let count = exponent.as_integer().ok_or_else(|| {
            Error::input("only the square root is taken of more than a single term")
        })?;
        let base = if exponent.sign().is_lt() { self.reciprocal()? } else { self.clone() };
        let meter = &mut meter.for_numbers();
        let mut raise = |base: &Form| {
            (0..count.bits()).rev().try_fold(Form::one(), |power, bit| {
                let square = power.times(&power, meter)?;
                if count.magnitude().bit(bit) { square.times(base, meter) } else { Ok(square) }
            })
        };
        Self::quotient(&raise(&base.numerator)?, &raise(&base.denominator)?)
    }

    /// The square root that is not negative.
    pub(in crate::partizan) fn checked_sqrt(&self, meter: &Meter) -> Result<Self> {
        let meter = &mut meter.for_numbers();
        let [above, below] =
            [&self.numerator, &self.denominator].map(|x| root::square_root(x, meter));
        Self::quotient(&above?, &below?)
    }

    /// The sign expansion of a finite normal form, such as `+-+` for 3/4.
    ///
    /// `[..]` repeats for `n = 1, 2, 3, ...`, `(+)^k` is a run of `k` pluses, and `()` is empty.
    pub(in crate::partizan) fn signs(&self, meter: &Meter) -> Result<String> {
        Ok(self.expansion(&mut meter.for_numbers())?.to_string())
    }

    /// The ordinal day on which a finite normal form is born: the length of its sign expansion.
    pub(in crate::partizan) fn birthday(&self, meter: &Meter) -> Result<Self> {
        Ok(match self.to_rational() {
            Some(number) if number.is_dyadic() => {
                Rational::integer(number.dyadic_birthday()).into()
            }
            Some(_) => Self::omega(),
            None => self.expansion(&mut meter.for_numbers())?.count(None).checked()?.into(),
        })
    }

    pub(in crate::partizan) fn from_signs(signs: &Signs, meter: &Meter) -> Result<Self> {
        decode::decode(signs, &mut meter.for_numbers()).map(Self::from)
    }

    pub(in crate::partizan) fn sign(&self) -> Ordering {
        self.numerator.sign()
    }

    /// About the bytes that the number points to.
    pub(in crate::partizan) fn bytes(&self) -> usize {
        self.numerator.bytes() + self.denominator.bytes()
    }

    /// Whether some exponent is not a fraction. Arithmetic then recurses through the exponents.
    pub(in crate::partizan) fn has_tower(&self) -> bool {
        let mut terms = self.numerator.0.iter().chain(&self.denominator.0);
        terms.any(|term| term.exponent.0.iter().any(|part| !part.exponent.is_zero()))
    }

    /// The number as the length of a run of signs, if it is an ordinal.
    pub(in crate::partizan) fn as_ordinal(&self) -> Option<&Form> {
        fn is_ordinal(form: &Form) -> bool {
            form.0.iter().all(|term| {
                let whole = term.coefficient.as_integer().is_some();
                whole && term.coefficient.sign().is_gt() && is_ordinal(&term.exponent)
            })
        }
        self.form().ok().filter(|form| is_ordinal(form))
    }

    pub(super) fn expansion(&self, meter: &mut Meter) -> Result<Signs> {
        encode::of_form(self.form()?, meter)
    }

    pub(super) fn form(&self) -> Result<&Form> {
        self.denominator.is_one().then_some(&self.numerator).ok_or_else(|| {
            Error::input(
                "this needs a finite normal form, and that of a quotient such as 1/(w + 1) \
                 has infinitely many terms",
            )
        })
    }

    /// The quotient of two forms with no common factor.
    fn quotient(numerator: &Form, denominator: &Form) -> Result<Self> {
        let (exponent, factor) = gcd::normaliser(denominator)?;
        Ok(Self {
            numerator: numerator.times_term(&exponent, &factor).checked()?,
            denominator: denominator.times_term(&exponent, &factor).checked()?,
        })
    }

    fn reciprocal(&self) -> Result<Self> {
        Self::quotient(&self.denominator, &self.numerator)
    }

    fn times(&self, other: &Self, meter: &mut Meter) -> Result<Self> {
        if self.numerator.is_zero() || other.numerator.is_zero() {
            return Ok(Self::default());
        }
        let (a, d) = cancelled(&self.numerator, &other.denominator, meter)?;
        let (c, b) = cancelled(&other.numerator, &self.denominator, meter)?;
        Self::quotient(&a.times(&c, meter)?, &b.times(&d, meter)?)
    }
}

fn cancelled(a: &Form, b: &Form, meter: &mut Meter) -> Result<(Form, Form)> {
    let common = gcd(a, b, meter)?;
    Ok((divide(a, &common, meter)?, divide(b, &common, meter)?))
}

impl Default for Surreal {
    fn default() -> Self {
        Form::default().into()
    }
}

impl From<Form> for Surreal {
    fn from(numerator: Form) -> Self {
        Self { numerator, denominator: Form::one() }
    }
}

impl From<Rational> for Surreal {
    fn from(number: Rational) -> Self {
        Form::from(number).into()
    }
}

impl From<i64> for Surreal {
    fn from(number: i64) -> Self {
        Rational::from(number).into()
    }
}

impl Neg for &Surreal {
    type Output = Surreal;

    fn neg(self) -> Surreal {
        Surreal { numerator: -&self.numerator, denominator: self.denominator.clone() }
    }
}

impl Ord for Surreal {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.denominator == other.denominator {
            return self.numerator.cmp(&other.numerator);
        }
        // The first terms in which the cross products differ decide.
        let mut mine = self.numerator.product(&other.denominator);
        let mut theirs = other.numerator.product(&self.denominator);
        loop {
            let (a, b) = (mine.next(), theirs.next());
            if a != b || a.is_none() {
                return Form(Vec::from_iter(a)).cmp(&Form(Vec::from_iter(b)));
            }
        }
    }
}

impl PartialOrd for Surreal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Surreal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.denominator.is_one() {
            return self.numerator.fmt(f);
        }
        // Fractions and negative powers are cleared from both parts.
        let terms = self.numerator.0.iter().chain(&self.denominator.0);
        let below = terms.clone().map(|term| term.coefficient.denominator());
        let lcm = |all: BigInt, next: &BigInt| next / rational::gcd(&all, next) * all;
        let factor = Rational::integer(below.fold(BigInt::from(1), lcm));
        let exponent = -&gcd::lowest_degrees(terms);
        let [above, below] =
            [&self.numerator, &self.denominator].map(|part| part.times_term(&exponent, &factor));
        if above.0.len() == 1 {
            write!(f, "{above}/({below})")
        } else {
            write!(f, "({above})/({below})")
        }
    }
}
