//! The games that the calculator works with: a surreal number plus a short game.

use std::cmp::Ordering;

use crate::error::{Error, Result};
use crate::partizan::player::Player;
use crate::partizan::short::{Games, ShortGame, nim_product};
use crate::partizan::surreal::{Options, Surreal, simplest_between};

/// `number + game`, in the one way that has either `game` zero, or `game` not a number and `number`
/// zero, or `game` not a number but of mean zero and `number` not dyadic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quantity {
    pub number: Surreal,
    pub game: ShortGame,
}

impl From<Surreal> for Quantity {
    fn from(number: Surreal) -> Self {
        Self { number, game: ShortGame::ZERO }
    }
}

impl Quantity {
    pub fn new(number: Surreal, game: ShortGame, games: &mut Games) -> Result<Self> {
        if let Some(part) = games.as_number(game) {
            return Ok(number.checked_add(&part.clone().into(), &games.meter)?.into());
        }
        let shift = match number.to_rational().filter(|number| number.is_dyadic()) {
            Some(whole) => whole,
            None => -games.thermograph(game)?.mean(),
        };
        let moved = games.number(&shift)?;
        Ok(Self {
            number: number.checked_sub(&shift.into(), &games.meter)?,
            game: games.add(game, moved)?,
        })
    }

    pub fn short(game: ShortGame, games: &mut Games) -> Result<Self> {
        Self::new(Surreal::default(), game, games)
    }

    pub fn as_number(&self) -> Option<&Surreal> {
        (self.game == ShortGame::ZERO).then_some(&self.number)
    }

    pub fn as_short(&self, games: &mut Games) -> Result<Option<ShortGame>> {
        match self.number.to_rational().filter(|number| number.is_dyadic()) {
            Some(number) if self.game == ShortGame::ZERO => games.number(&number).map(Some),
            Some(_) => Ok(Some(self.game)),
            None => Ok(None),
        }
    }

    fn as_nimber(&self, games: &Games) -> Option<u64> {
        games.as_nimber(self.game).filter(|_| self.number.sign().is_eq())
    }

    pub fn add(&self, other: &Self, games: &mut Games) -> Result<Self> {
        let game = games.add(self.game, other.game)?;
        Self::new(self.number.checked_add(&other.number, &games.meter)?, game, games)
    }

    pub fn negative(&self, games: &mut Games) -> Result<Self> {
        Ok(Self { number: -&self.number, game: games.negate(self.game)? })
    }

    pub fn multiply(&self, other: &Self, games: &mut Games) -> Result<Self> {
        if let (Some(a), Some(b)) = (self.as_number(), other.as_number()) {
            return Ok(a.checked_mul(b, &games.meter)?.into());
        }
        for (factor, rest) in [(self, other), (other, self)] {
            let fraction = factor.as_number().and_then(Surreal::to_rational);
            if let Some(count) = fraction.as_ref().and_then(|fraction| fraction.as_integer()) {
                let game = games.begin().multiple(rest.game, count)?;
                return Self::new(
                    rest.number.checked_mul(&factor.number, &games.meter)?,
                    game,
                    games,
                );
            }
        }
        let (Some(a), Some(b)) = (self.as_short(games)?, other.as_short(games)?) else {
            return Err(Error::input(
                "this product is not defined; one can multiply two numbers, two short games, \
                 or a game and an integer",
            ));
        };
        Self::short(games.conway_product(a, b)?, games)
    }

    /// The papers' `·`, where they agree on it: between two numbers, and after an integer.
    pub fn dot(&self, other: &Self, games: &mut Games) -> Result<Self> {
        let fraction = self.as_number().and_then(Surreal::to_rational);
        let is_integer = fraction.is_some_and(|fraction| fraction.as_integer().is_some());
        if is_integer || self.as_number().and(other.as_number()).is_some() {
            return self.multiply(other, games);
        }
        Err(Error::input(
            "this `·` is Norton's product in some books and Conway's in others; \
             write norton(G, U) or G x H",
        ))
    }

    pub fn divide(&self, other: &Self, games: &mut Games) -> Result<Self> {
        let undefined = || {
            Error::input("this quotient is not defined; one can divide two numbers, or two nimbers")
        };
        if let Some(divisor) = other.as_number() {
            let inverse = Surreal::from(1).checked_div(divisor, &games.meter)?;
            return Ok(self
                .as_number()
                .ok_or_else(undefined)?
                .checked_mul(&inverse, &games.meter)?
                .into());
        }
        self.as_nimber(games).and(other.as_nimber(games)).ok_or_else(undefined)?;
        let inverse = other.power(&Surreal::from(-1).into(), games)?;
        self.multiply(&inverse, games)
    }

    pub fn power(&self, exponent: &Self, games: &mut Games) -> Result<Self> {
        let undefined = || {
            Error::input(
                "this power is not defined; one can raise a number to a number, \
                 or a nimber to an integer",
            )
        };
        let exponent = exponent.as_number().ok_or_else(undefined)?;
        if let Some(base) = self.as_number() {
            return Ok(base.checked_pow(exponent, &games.meter)?.into());
        }
        let base = self.as_nimber(games).ok_or_else(undefined)?;
        let exponent = exponent.to_rational().ok_or_else(undefined)?;
        // The nimbers from *1 to *(2^64 - 1) are a group, so exponents count modulo its order.
        let count = exponent.as_integer().ok_or_else(undefined)? % u64::MAX + u64::MAX;
        let power = (0..count.bits()).rev().fold(1, |power, bit| {
            nim_product(nim_product(power, power), if count.bit(bit) { base } else { 1 })
        });
        Self::short(games.nimber(power)?, games)
    }

    /// The order, with `None` for confused.
    pub fn compare(&self, other: &Self, games: &mut Games) -> Result<Option<Ordering>> {
        if self.game == other.game {
            return Ok(Some(self.number.cmp(&other.number)));
        }
        let gap = other.number.checked_sub(&self.number, &games.meter)?;
        if let Some(gap) = gap.to_rational().filter(|gap| gap.is_dyadic()) {
            let gap = games.number(&gap)?;
            let theirs = games.add(other.game, gap)?;
            return games.compare(self.game, theirs);
        }
        // The gap is not a stop, so the stops decide.
        let theirs = games.negate(other.game)?;
        let difference = games.add(self.game, theirs)?;
        let [left, right] = Player::BOTH
            .map(|player| Surreal::from(games.stop(difference, player).clone()).cmp(&gap));
        Ok((left == right).then_some(left))
    }

    pub fn text(&self, games: &mut Games, names: bool) -> Result<String> {
        // The digits, and what finding them takes.
        let _memory = games.meter.charge(4 * self.number.bytes())?;
        if let Some(number) = self.as_number() {
            return Ok(number.to_string());
        }
        let game = games.spelled(self.game, names)?;
        Ok(if self.number.sign().is_eq() { game } else { format!("{} + {game}", self.number) })
    }

    /// The game with finitely many options.
    pub fn from_options(sides: &[Vec<Self>; 2], games: &mut Games) -> Result<Self> {
        if sides.iter().flatten().all(|option| option.as_number().is_some()) {
            let numbers =
                |side: &Vec<Self>| side.iter().map(|x| Options::One(x.number.clone())).collect();
            if let Some(number) = simplest_between(&sides.each_ref().map(numbers), &games.meter)? {
                return Ok(number.into());
            }
        }
        // A game that is not a number can be translated, so the options may share a long part.
        let long = |option: &&Self| option.number.to_rational().is_none_or(|x| !x.is_dyadic());
        let offset = sides.iter().flatten().find(long).map(|option| option.number.clone());
        let back = Self::from(offset.as_ref().map(|offset| -offset).unwrap_or_default());
        let outside = || {
            Error::input(
                "this game is neither a number between numbers, nor a number plus a short game",
            )
        };
        let mut short = [Vec::new(), Vec::new()];
        for (side, short) in sides.iter().zip(&mut short) {
            for option in side {
                short.push(option.add(&back, games)?.as_short(games)?.ok_or_else(outside)?);
            }
        }
        let game = games.from_options(&short[0], &short[1])?;
        if offset.is_some() && games.as_number(game).is_some() {
            return Err(outside());
        }
        Self::new(offset.unwrap_or_default(), game, games)
    }
}
