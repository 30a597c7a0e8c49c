//! The expression language.

mod bars;
mod evaluate;
mod family;
mod lexer;
mod parser;
mod quantity;
mod tree;
mod value;
mod word;

use std::collections::HashMap;
use std::{panic, thread};

use self::evaluate::Evaluator;
use self::value::Value;
use super::error::{Error, Result};
use super::{Games, Outcome, ShortGame, Surreal, Thermograph};

/// The stack that the deepest allowed expression is read and evaluated on.
const STACK_BYTES: usize = 64 << 20;
/// The variable that holds the last answer.
const LAST: &str = "_";

/// Evaluates expressions such as `{2|1||0} + ^*` or `{n | w - n}`, and keeps variables.
///
/// ```
/// use sprague::partizan::Calculator;
///
/// let mut calculator = Calculator::new();
/// calculator.eval("g = {4|1}")?;
/// assert_eq!(calculator.eval("g + g")?.text(), "5");
/// assert_eq!(calculator.eval("g <> 2")?.text(), "true");
/// assert_eq!(calculator.eval("1/(g - g)").unwrap_err().span(), Some(1..2));
/// # Ok::<(), sprague::partizan::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Calculator {
    games: Games,
    variables: HashMap<String, Value>,
}

/// The value of an expression.
#[derive(Clone, Debug)]
pub struct Answer {
    value: Option<Value>,
    text: String,
    outcome: Option<Outcome>,
    variable: Option<String>,
    hints: Vec<&'static str>,
}

impl Answer {
    /// The value in canonical form, which [`Calculator::eval`] reads back. It is empty if the
    /// source held no statement.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Who wins, if the value is a game or a number.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The value, if it is a number.
    pub fn number(&self) -> Option<Surreal> {
        self.value.clone()?.game().ok()?.as_number().cloned()
    }

    /// The variable that the value was given to, if the last statement was an assignment.
    pub fn variable(&self) -> Option<&str> {
        self.variable.as_deref()
    }

    /// Remarks on spellings that often mean something else, such as `2*3`.
    pub fn hints(&self) -> impl Iterator<Item = &str> {
        self.hints.iter().copied()
    }
}

impl Calculator {
    /// A calculator with no variables.
    pub fn new() -> Self {
        Self::default()
    }

    /// A calculator that keeps its short games in `games`, under that store's limit on steps.
    pub fn with_games(games: Games) -> Self {
        Self { games, variables: HashMap::new() }
    }

    /// The store that holds the short games.
    pub fn games(&mut self) -> &mut Games {
        &mut self.games
    }

    /// Runs statements that are separated by `;`, and gives the value of the last.
    ///
    /// The work is done on a thread with a stack of its own, so no input can overflow the caller's.
    pub fn eval(&mut self, source: &str) -> Result<Answer> {
        thread::scope(|scope| {
            let worker = thread::Builder::new().stack_size(STACK_BYTES);
            let worker = worker.spawn_scoped(scope, || self.run(source)).map_err(|error| {
                Error::too_large(format!("cannot start a thread for the evaluation: {error}"))
            })?;
            worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
        })
    }

    /// An answer of this calculator as a short game in [`Calculator::games`].
    pub fn short_game(&mut self, answer: &Answer) -> Result<ShortGame> {
        let value = answer.value.clone().ok_or_else(|| Error::syntax("there is no expression"))?;
        value::short(&value.game()?, &mut self.games)
    }

    /// The thermograph of an answer of this calculator.
    pub fn thermograph(&mut self, answer: &Answer) -> Result<Thermograph> {
        let game = self.short_game(answer)?;
        self.games.thermograph(game)
    }

    fn run(&mut self, source: &str) -> Result<Answer> {
        let (statements, hints) = parser::parse(source)?;
        let mut answer =
            Answer { value: None, text: String::new(), outcome: None, variable: None, hints };
        for statement in &statements {
            let (games, variables) = (&mut self.games, &self.variables);
            let mut evaluator = Evaluator { source, games, variables, in_braces: false };
            let value = evaluator.value(&statement.value)?;
            answer.variable = None;
            if let Some(span) = &statement.target {
                let name = &source[span.clone()];
                if name.parse::<bool>().is_ok() {
                    return Err(Error::syntax("true and false cannot be variables").at(span));
                }
                self.variables.insert(name.to_owned(), value.clone());
                answer.variable = Some(name.to_owned());
            }
            self.variables.insert(LAST.to_owned(), value.clone());
            answer.value = Some(value);
        }
        if let (Some(value), Some(last)) = (&answer.value, statements.last()) {
            let placed = |error: Error| error.at(&last.value.span);
            answer.text = value.text(&mut self.games).map_err(placed)?;
            let outcome =
                value.clone().game().ok().map(|game| value::outcome(&game, &mut self.games));
            answer.outcome = outcome.transpose().map_err(placed)?;
        }
        Ok(answer)
    }
}
