//! The functions that an expression can call.

use super::quantity::Quantity;
use super::value::{Value, outcome, short};
use crate::error::{Error, Result};
use crate::partizan::meter::Charge;
use crate::partizan::player::Player;
use crate::partizan::rational::Rational;
use crate::partizan::ruleset::Board;
use crate::partizan::short::{Games, ShortGame};
use crate::partizan::surreal::Surreal;
use crate::text::file::shown;

#[derive(Clone, Copy)]
enum Body {
    One(fn(Quantity, &mut Games) -> Result<Value>),
    /// From short games to a short game.
    Short(fn(&mut Games, ShortGame) -> Result<ShortGame>),
    ShortPair(fn(&mut Games, ShortGame, ShortGame) -> Result<ShortGame>),
    Board,
}

#[derive(Clone, Copy)]
pub struct Function {
    /// A call, such as `cool(G, t)`.
    pub usage: &'static str,
    body: Body,
}

const FUNCTIONS: [(&str, Body); 25] = [
    ("atomicweight(G)", Body::Short(Games::atomic_weight)),
    ("birthday(G)", Body::One(birthday)),
    ("born(day)", Body::One(born)),
    ("cool(G, t)", Body::ShortPair(cool)),
    ("domineering(rows, columns)", Body::Board),
    ("freeze(G)", Body::Short(Games::freeze)),
    ("heat(G, t)", Body::ShortPair(Games::heat)),
    ("left(G)", Body::One(|game, games| options(&game, Player::Left, games))),
    ("leftstop(G)", Body::One(|game, games| stop(&game, Player::Left, games))),
    ("mean(G)", Body::One(mean)),
    ("miny(G)", Body::Short(|games, threat| games.begin().tiny(Player::Right, threat))),
    ("moves(G + H)", Body::One(|_, _| Err(Error::input("moves(..) must be the whole statement")))),
    ("norton(G, U)", Body::ShortPair(Games::norton_product)),
    ("number(signs)", Body::One(|game, _| Ok(number(&game)?.clone().into()))),
    ("outcome(G)", Body::One(|game, games| outcome(&game, games).map(Value::Outcome))),
    ("reduced(G)", Body::Short(Games::reduced)),
    ("right(G)", Body::One(|game, games| options(&game, Player::Right, games))),
    ("rightstop(G)", Body::One(|game, games| stop(&game, Player::Right, games))),
    ("signs(number)", Body::One(|game, _| Ok(Value::Signs(number(&game)?.clone())))),
    (
        "sqrt(number)",
        Body::One(|game, games| number(&game)?.checked_sqrt(&games.meter).map(Value::from)),
    ),
    // What stands in the parentheses of `stalk` and `toads` is read by rules of its own.
    ("stalk(BRG)", Body::One(|game, _| Ok(Value::Game(game)))),
    ("stops(G)", Body::One(stops)),
    ("temperature(G)", Body::One(temperature)),
    ("tiny(G)", Body::Short(|games, threat| games.begin().tiny(Player::Left, threat))),
    ("toads(T.F)", Body::One(|game, _| Ok(Value::Game(game)))),
];

impl Function {
    /// The function of this name, in any letter case.
    pub fn named(name: &str) -> Result<Self> {
        let all = FUNCTIONS.map(|(usage, body)| Self { usage, body });
        all.into_iter().find(|known| known.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = all.map(Self::name).join(", ");
            Error::input(format!("there is no function `{}`; there are {names}", shown(name)))
        })
    }

    fn name(self) -> &'static str {
        self.usage.split('(').next().unwrap_or(self.usage)
    }

    pub fn call(self, arguments: &[Quantity], games: &mut Games) -> Result<Value> {
        let game = match (self.body, arguments) {
            (Body::One(body), [game]) => return body(game.clone(), games),
            (Body::Short(body), [game]) => short(game, games).and_then(|game| body(games, game))?,
            (Body::ShortPair(body), [first, second]) => {
                let (first, second) = (short(first, games)?, short(second, games)?);
                body(games, first, second)?
            }
            (Body::Board, [rows, columns]) => rectangle(rows, columns)?.value(games)?,
            (Body::Board, _) => {
                let message = "write a board as domineering(rows, columns), or draw it as in \
                               domineering(..#/.../#..)";
                return Err(Error::input(message));
            }
            (body, _) => {
                let wanted =
                    if let Body::ShortPair(_) = body { "two arguments" } else { "one argument" };
                let (usage, given) = (self.usage, arguments.len());
                return Err(Error::input(format!("{usage} takes {wanted}, and not {given}")));
            }
        };
        Quantity::short(game, games).map(Value::Game)
    }
}

fn cool(games: &mut Games, game: ShortGame, tax: ShortGame) -> Result<ShortGame> {
    let tax = games.as_number(tax).cloned();
    games.cool(game, &tax.ok_or_else(|| Error::input("a game is cooled by a number"))?)
}

/// The empty board with these sides.
pub fn rectangle(rows: &Quantity, columns: &Quantity) -> Result<Board> {
    let [rows, columns] = [rows, columns].map(|side| {
        count(side)
            .ok_or_else(|| Error::input("a board has 0, 1, 2 or more whole rows and columns"))
    });
    Board::rectangle(rows?, columns?)
}

/// The number as a count, if it is one. It saturates.
fn count(game: &Quantity) -> Option<u32> {
    let number = game.as_number()?.to_rational()?;
    let count = number.as_integer().filter(|_| number.sign().is_ge())?;
    Some(count.try_into().unwrap_or(u32::MAX))
}

fn number(game: &Quantity) -> Result<&Surreal> {
    game.as_number().ok_or_else(|| Error::input("this needs a number, and the game is not one"))
}

fn birthday(game: Quantity, games: &mut Games) -> Result<Value> {
    if let Some(number) = game.as_number() {
        return Ok(number.birthday(&games.meter)?.into());
    }
    let game = short(&game, games)?;
    Ok(Rational::integer(games.birthday(game)?).into())
}

/// The `2^(day + 1) - 1` numbers that are born by a day, in ascending order.
fn born(day: Quantity, games: &mut Games) -> Result<Value> {
    let day = count(&day);
    let day = day.ok_or_else(|| Error::input("this needs a finite day: 0, 1, 2 and so on"))?;
    if day > 16 {
        return Err(Error::limit("the numbers are listed up to the limit of day 16"));
    }
    let _memory = games.meter.charge(Value::from(Rational::from(1)).bytes() << (day + 1))?;
    let mut numbers = vec![Rational::default()];
    for today in 1..=i64::from(day) {
        games.meter.look()?;
        let mut next = vec![Rational::from(-today)];
        for (index, number) in numbers.iter().enumerate() {
            let mean = |above| &(number + above) * &Rational::dyadic(1, 1);
            next.extend([number.clone(), numbers.get(index + 1).map_or(today.into(), mean)]);
        }
        numbers = next;
    }
    Ok(Value::List(numbers.into_iter().map(Value::from).collect()))
}

fn options(game: &Quantity, player: Player, games: &mut Games) -> Result<Value> {
    let game = short(game, games)?;
    let (mut named, mut memory) = (Vec::new(), Charge::default());
    for option in games.options(game, player)? {
        let text = games.text(option)?;
        memory.add(text.len(), &games.meter)?;
        named.push((text, option));
    }
    named.sort_by(|(a, x), (b, y)| {
        let later = |game| games.as_number(game).is_none();
        (later(*x), a.len(), a).cmp(&(later(*y), b.len(), b))
    });
    let values =
        named.into_iter().map(|(_, option)| Quantity::short(option, games).map(Value::Game));
    values.collect::<Result<_>>().map(Value::List)
}

fn stop(game: &Quantity, player: Player, games: &mut Games) -> Result<Value> {
    Ok(game.number.checked_add(&games.stop(game.game, player).clone().into(), &games.meter)?.into())
}

fn stops(game: Quantity, games: &mut Games) -> Result<Value> {
    Ok(Value::List(vec![stop(&game, Player::Left, games)?, stop(&game, Player::Right, games)?]))
}

fn mean(game: Quantity, games: &mut Games) -> Result<Value> {
    Ok(game
        .number
        .checked_add(&games.thermograph(game.game)?.mean().clone().into(), &games.meter)?
        .into())
}

fn temperature(game: Quantity, games: &mut Games) -> Result<Value> {
    let game = if game.as_number().is_some() { short(&game, games)? } else { game.game };
    Ok(games.thermograph(game)?.temperature().clone().into())
}
