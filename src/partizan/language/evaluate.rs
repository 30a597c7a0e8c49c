//! From expressions to values.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use super::family::Family;
use super::function::Function;
use super::moves::Component;
use super::quantity::Quantity;
use super::token::Relation;
use super::tree::{Expr, Kind, Operator, Word};
use super::value::{self, Value};
use super::word::{self, Item};
use crate::error::{Error, Result};
use crate::partizan::hackenbush::{self, MAX_EDGES};
use crate::partizan::meter::Charge;
use crate::partizan::player::Outcome;
use crate::partizan::ruleset::Board;
use crate::partizan::short::{Games, ShortGame, Simple};
use crate::partizan::surreal::{RUN_BYTES, Surreal, simplest_between};
use crate::text::file::shown;

/// The value of a statement, which its variables and its answer share.
#[derive(Debug)]
pub struct Stored {
    pub value: Value,
    /// The terms as they were written, if the value is a sum that has a board or the like.
    pub components: Vec<Component>,
    pub _memory: Charge,
}

pub type Variables = HashMap<String, Arc<Stored>>;

/// Names that CGSuite has for games in which play need not end.
const LOOPY: [&str; 7] = ["on", "off", "over", "under", "upon", "dud", "pass"];

pub struct Evaluator<'a> {
    pub source: &'a str,
    pub games: &'a mut Games,
    pub variables: &'a Variables,
    /// Whether `n` has a meaning here.
    pub in_braces: bool,
    /// The memory of the operands that the present expression has evaluated so far.
    pub operands: Charge,
}

impl Evaluator<'_> {
    pub fn value(&mut self, expr: &Expr) -> Result<Value> {
        self.games.stack.check()?;
        let outer = mem::take(&mut self.operands);
        let value = self.unplaced(expr);
        self.operands = outer;
        value.and_then(|value| self.counted(value)).map_err(|error| error.at(&expr.span))
    }

    /// Counts an operand against the limits.
    fn counted(&mut self, value: Value) -> Result<Value> {
        self.games.meter.look()?;
        if value.has_tower() {
            self.games.stack.need_ample()?;
        }
        self.operands.add(value.bytes(), &self.games.meter).map(|()| value)
    }

    pub fn game(&mut self, expr: &Expr) -> Result<Quantity> {
        self.value(expr)?.game().map_err(|error| error.at(&expr.span))
    }

    fn short(&mut self, game: ShortGame) -> Result<Value> {
        Quantity::short(game, self.games).map(Value::Game)
    }

    fn unplaced(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            Kind::Number(number) => Ok(number.clone().into()),
            Kind::Omega => Ok(Surreal::omega().into()),
            Kind::Index if self.in_braces => Ok(Value::Family(Family::index())),
            Kind::Index => Err(Error::input("n has a meaning only between braces, as in {n|}")),
            Kind::Name => self.variable(&self.source[expr.span.clone()]),
            Kind::Signs(word) => {
                let word = self.word(word, false)?;
                self.number(&word).map(Value::Signs)
            }
            Kind::Stalk(word) => self.word(word, true).and_then(|word| self.stalk(&word)),
            Kind::Strip => {
                let game = self.games.toads_and_frogs(&self.source[expr.span.clone()])?;
                self.short(game)
            }
            Kind::Board => {
                let game = Board::read(&self.source[expr.span.clone()])?.value(self.games)?;
                self.short(game)
            }
            Kind::Call(_, arguments)
                if matches!(arguments[..], [Expr { kind: Kind::Board, .. }]) =>
            {
                self.value(&arguments[0])
            }
            Kind::Tiny(owner, threat) => {
                let threat = value::short(&self.game(threat)?, self.games)?;
                let game = self.games.begin().tiny(*owner, threat)?;
                self.short(game)
            }
            Kind::Root(square) => Function::named("sqrt")?.call(&[self.game(square)?], self.games),
            Kind::Uptimal(uptimal) => {
                let game = self.games.begin().uptimal(*uptimal)?;
                self.short(game)
            }
            Kind::Ups(count) => {
                let whole = || Error::input("a multiple of up must be a whole number");
                let game = self.games.begin().ups(count.as_integer().ok_or_else(whole)?)?;
                self.short(game)
            }
            Kind::Star(index) => self.nimber(index),
            Kind::Negative(inner) => match self.value(inner)? {
                Value::Family(family) => Ok(Value::Family(family.negative())),
                value => value.game()?.negative(self.games).map(Value::Game),
            },
            Kind::Switch(options) => {
                Quantity::from_options(&self.switch(options)?, self.games).map(Value::Game)
            }
            Kind::Braces(sides) => self.braces(sides),
            Kind::List(items) => {
                let item = |item| match self.value(item)? {
                    Value::List(_) => Err(Error::input("a list cannot hold a list")),
                    value => Ok(value),
                };
                items.iter().map(item).collect::<Result<_>>().map(Value::List)
            }
            Kind::Call(name, arguments) => {
                let function =
                    Function::named(&self.source[name.clone()]).map_err(|e| e.at(name))?;
                let arguments = arguments.iter().map(|argument| self.game(argument));
                function.call(&arguments.collect::<Result<Vec<_>>>()?, self.games)
            }
            Kind::Chain(first, steps) => {
                steps.iter().try_fold(self.value(first)?, |value, (operator, span, operand)| {
                    let operand = self.value(operand)?;
                    let value = self.apply(value, *operator, operand);
                    self.operands = Charge::default();
                    value.and_then(|value| self.counted(value)).map_err(|error| error.at(span))
                })
            }
        }
    }

    /// The value of a variable, or else of a constant.
    fn variable(&mut self, name: &str) -> Result<Value> {
        if let Some(Stored { value, .. }) = self.variables.get(name).map(Arc::as_ref) {
            if value.has_tower() {
                self.games.stack.need_ample()?;
            }
            let _copy = self.games.meter.charge(value.bytes())?;
            return Ok(value.clone());
        }
        let marks = [("up", 1, 0), ("down", -1, 0), ("star", 0, 1)];
        if let Some((_, ups, nimber)) = marks.into_iter().find(|mark| mark.0 == name) {
            let game = self.games.begin().simple(Simple { ups, nimber, ..Simple::default() })?;
            return self.short(game);
        }
        let outcomes = [Outcome::Left, Outcome::Right, Outcome::Next, Outcome::Previous];
        let outcome = outcomes.into_iter().find(|outcome| outcome.to_string() == name);
        name.parse().ok().map(Value::Truth).or(outcome.map(Value::Outcome)).ok_or_else(|| {
            let name = shown(name);
            Error::input(match Function::named(&name) {
                Ok(function) => format!("`{name}` is a function; write {}", function.usage),
                Err(_) if LOOPY.contains(&&*name) => {
                    format!(
                        "`{name}` has no value; games in which play need not end are not supported"
                    )
                }
                Err(_) => format!("`{name}` has no value; give it one as in {name} = {{1|0}}"),
            })
        })
    }

    /// The items of a word, with the values of its formulas in them.
    pub fn word(&mut self, word: &Word, letters: bool) -> Result<Vec<Item>> {
        let outer = mem::replace(&mut self.in_braces, true);
        let mut lengths = Vec::new();
        for formula in &word.formulas {
            let length = match self.value(formula)? {
                Value::Family(_) => Err(Error::input(
                    "a length that depends on n must be a sum of terms such as 2n or nw",
                )),
                value => value.game().and_then(|game| {
                    let length = game.as_number().and_then(Surreal::as_ordinal).cloned();
                    length.ok_or_else(|| Error::input("the length of a run must be an ordinal"))
                }),
            };
            lengths.push(length.map_err(|error| error.at(&formula.span))?);
        }
        self.in_braces = outer;
        Ok(word::scan(&self.source[word.span.clone()], letters, &lengths).word)
    }

    /// The number that a word with no green in it spells.
    fn number(&self, word: &[Item]) -> Result<Surreal> {
        let meter = &self.games.meter;
        let _memory = meter.charge(RUN_BYTES * word::count_runs(word))?;
        Surreal::from_signs(&word::signs(word)?, meter)
    }

    fn stalk(&mut self, word: &[Item]) -> Result<Value> {
        if !word::has_green(word) {
            return self.number(word).map(Value::from);
        }
        let game = hackenbush::stalk(&word::edges(word, MAX_EDGES)?, self.games.begin())?;
        self.short(game)
    }

    fn nimber(&mut self, index: &Expr) -> Result<Value> {
        let index = self.game(index)?.as_number().and_then(Surreal::to_rational);
        let index = index.as_ref().filter(|n| n.sign().is_ge()).and_then(|n| n.as_integer());
        let index = index.ok_or_else(|| Error::input("a nimber is *0, *1, *2 and so on"))?;
        let past = |_| Error::limit("this nimber is past the limit of *(2^64 - 1)");
        let game = self.games.nimber(index.try_into().map_err(past)?)?;
        self.short(game)
    }

    /// Both players' options in a switch.
    pub fn switch(&mut self, options: &[Expr]) -> Result<[Vec<Quantity>; 2]> {
        let left: Vec<_> = options.iter().map(|option| self.game(option)).collect::<Result<_>>()?;
        let right = left.iter().map(|option| option.negative(self.games)).collect::<Result<_>>()?;
        Ok([left, right])
    }

    /// What stands on each side of the bar.
    pub fn sides(&mut self, sides: &[Vec<Expr>; 2]) -> Result<[Vec<Value>; 2]> {
        let outer = mem::replace(&mut self.in_braces, true);
        let mut values = [Vec::new(), Vec::new()];
        for (side, values) in sides.iter().zip(&mut values) {
            for option in side {
                values.push(self.value(option)?);
            }
        }
        self.in_braces = outer;
        Ok(values)
    }

    fn braces(&mut self, sides: &[Vec<Expr>; 2]) -> Result<Value> {
        let [left, right] = self.sides(sides)?;
        let has_family = left.iter().chain(&right).any(|value| matches!(value, Value::Family(_)));
        let values = [(left, &sides[0]), (right, &sides[1])]
            .map(|(values, side)| values.into_iter().zip(side.iter().map(|option| &option.span)));
        if !has_family {
            let [left, right] = values.map(|side| -> Result<Vec<_>> {
                side.map(|(value, span)| value.game().map_err(|e| e.at(span))).collect()
            });
            return Quantity::from_options(&[left?, right?], self.games).map(Value::Game);
        }
        let [left, right] = values.map(|side| -> Result<Vec<_>> {
            let options = |(value, span): (Value, _)| {
                value.family().map(Family::into_options).map_err(|error| error.at(span))
            };
            side.map(options).collect()
        });
        simplest_between(&[left?, right?], &self.games.meter)?.map(Value::from).ok_or_else(|| {
            Error::input(
                "this is not a number, since some Left option is at least as great as some \
                 Right option; a game with infinitely many options has to be a number",
            )
        })
    }

    fn apply(&mut self, a: Value, operator: Operator, b: Value) -> Result<Value> {
        if matches!(a, Value::Family(_)) || matches!(b, Value::Family(_)) {
            let family = a.family()?.apply(operator, &b.family()?, &self.games.meter)?;
            return Ok(family.as_constant().cloned().map_or(Value::Family(family), Value::from));
        }
        if let Operator::Compare(relation @ (Relation::Equal | Relation::Unequal)) = operator {
            return Ok(Value::Truth(a.same(&b) == (relation == Relation::Equal)));
        }
        let (a, b, games) = (a.game()?, b.game()?, &mut *self.games);
        Ok(Value::Game(match operator {
            Operator::Add | Operator::Attach => a.add(&b, games)?,
            Operator::Subtract => a.add(&b.negative(games)?, games)?,
            Operator::Multiply => a.multiply(&b, games)?,
            Operator::Dot => a.dot(&b, games)?,
            Operator::Divide => a.divide(&b, games)?,
            Operator::Power => a.power(&b, games)?,
            Operator::Ordinal => {
                let (base, branch) = (value::short(&a, games)?, value::short(&b, games)?);
                Quantity::short(games.ordinal_sum(base, branch)?, games)?
            }
            Operator::Compare(relation) => {
                return Ok(Value::Truth(holds(relation, a.compare(&b, games)?)));
            }
        }))
    }
}

fn holds(relation: Relation, order: Option<Ordering>) -> bool {
    match relation {
        Relation::Equal => order.is_some_and(Ordering::is_eq),
        Relation::Unequal => order.is_none_or(Ordering::is_ne),
        Relation::Less => order.is_some_and(Ordering::is_lt),
        Relation::AtMost => order.is_some_and(Ordering::is_le),
        Relation::Greater => order.is_some_and(Ordering::is_gt),
        Relation::AtLeast => order.is_some_and(Ordering::is_ge),
        Relation::Confused => order.is_none(),
        Relation::LessOrConfused => order.is_none_or(Ordering::is_lt),
        Relation::GreaterOrConfused => order.is_none_or(Ordering::is_gt),
    }
}
