//! The standard form of an octal game. `docs/surveys.md` proves the three rules used here.

use super::game::Game;

/// Longer codes stand for themselves: the rules take time cubic in the length.
const MAX_DIGITS: usize = 128;

/// The game that stands for all its cousins, whose values are provably its own up to a shift.
///
/// The values of a game are `shift` zeros, and then the values of its standard form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StandardForm {
    /// The standard game.
    pub game: Game,
    /// Heap n of the standard game has the value of heap n + `shift` of the given one.
    pub shift: u64,
}

impl StandardForm {
    /// The standard form of `game`. A game that is not octal is its own.
    pub fn of(game: &Game) -> Self {
        Self::of_octal(game).unwrap_or_else(|| Self { game: game.clone(), shift: 0 })
    }

    fn of_octal(game: &Game) -> Option<Self> {
        let moves = game.octal().filter(|moves| !moves.endless && moves.longest <= MAX_DIGITS)?;
        let digits = (0..=moves.longest).map(|take| Digit {
            whole: moves.wholes.contains(&take),
            one: moves.takes.contains(&take),
            unequal: moves.splits.contains(&take),
            equal: moves.halvings.contains(&take),
        });
        let (code, shift) = reduce(digits.collect())?;
        Some(Self { game: code.parse().ok()?, shift })
    }

    /// The code and the shift of the standard form of these octal `digits`, from the one before the
    /// point. It makes no [`Game`], which would take several times as long.
    pub fn of_digits(digits: &[u8]) -> (String, u64) {
        let digit = |&bits: &u8| {
            let [whole, one, two] = [1, 2, 4].map(|bit| bits & bit != 0);
            Digit { whole, one, unequal: two, equal: two }
        };
        reduce(digits.iter().map(digit).collect()).unwrap_or_else(|| ("0.0".into(), 0))
    }
}

/// The code of the standard form and the shift, unless the game has no move.
fn reduce(mut digits: Vec<Digit>) -> Option<(String, u64)> {
    digits.truncate(1 + digits.iter().rposition(|&digit| digit != Digit::default())?);
    let mut shift = 0;
    while !digits.get(1).is_some_and(|digit| digit.whole) {
        digits = without_heap_one(&digits);
        shift += 1;
    }
    Some((spell(&settle_idle_moves(&digits, &first_values(&digits))), shift))
}

/// The values of as many heaps as there are digits.
fn first_values(digits: &[Digit]) -> Vec<usize> {
    // A value is at most the length of play, which is under twice the heap.
    let mut reached_from = vec![0; (2 * digits.len()).next_power_of_two()];
    let mut values = vec![0; digits.len()];
    for heap in 1..digits.len() {
        if digits[heap].whole {
            reached_from[0] = heap;
        }
        for (digit, rest) in digits.iter().zip((1..=heap).rev()) {
            if digit.one {
                reached_from[values[rest]] = heap;
            }
            for small in (1..=rest / 2).filter(|&small| digit.splits(small, rest)) {
                reached_from[values[small] ^ values[rest - small]] = heap;
            }
        }
        values[heap] = reached_from.iter().take_while(|&&from| from == heap).count();
    }
    values
}

/// What may be left after taking some number of counters.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Digit {
    whole: bool,
    one: bool,
    unequal: bool,
    equal: bool,
}

impl Digit {
    /// Whether `rest` counters may be left as a heap of `small` and another.
    fn splits(self, small: usize, rest: usize) -> bool {
        if 2 * small == rest { self.equal } else { self.unequal }
    }
}

/// The same game with every heap one smaller, given that a heap of one has no move.
fn without_heap_one(digits: &[Digit]) -> Vec<Digit> {
    let at = |take: Option<usize>| take.and_then(|take| digits.get(take)).copied();
    let length = digits.len() + usize::from(digits.last().is_some_and(|digit| digit.unequal));
    (0..length)
        .map(|take| {
            let [before, here, after] = [take.checked_sub(1), Some(take), Some(take + 1)]
                .map(|take| at(take).unwrap_or_default());
            Digit {
                whole: after.whole || here.one || before.equal,
                one: here.one || before.unequal,
                unequal: before.unequal,
                equal: before.equal,
            }
        })
        .collect()
}

/// One spelling for all codes that differ only in idle moves, whose values other moves reach too.
fn settle_idle_moves(digits: &[Digit], values: &[usize]) -> Vec<Digit> {
    let reduce = |(take, &digit): (usize, &Digit)| {
        // The shorter moves from a heap of `take`, each with the counters that it leaves.
        let shorter = || digits[..take].iter().zip((1..=take).rev());
        let sheds_a_zero = shorter().any(|(digit, rest)| digit.equal && values[rest] == 0);
        let reaches_zero = shorter().any(|(digit, rest)| {
            let cancels = |part| digit.splits(part, rest) && values[part] == values[rest - part];
            (digit.one && values[rest] == 0) || (1..=rest / 2).any(cancels)
        });
        let one = digit.one && !sheds_a_zero;
        // Either choice would do. Writing 7 and not 6 gives the codes in print, such as 0.1777.
        let whole = if reaches_zero { one && digit.equal } else { digit.whole };
        Digit { whole, one, ..digit }
    };
    digits.iter().enumerate().map(reduce).collect()
}

fn spell(digits: &[Digit]) -> String {
    let last = digits.iter().rposition(|&digit| digit != Digit::default()).unwrap_or(0);
    let mut code = String::with_capacity(16);
    for (take, digit) in digits[..=last.max(1)].iter().enumerate() {
        let bits = u8::from(digit.whole) + 2 * u8::from(digit.one) + 4 * u8::from(digit.unequal);
        code.push(char::from(b'0' + bits));
        code.extend((digit.unequal && !digit.equal).then_some('!'));
        code.extend((take == 0).then_some('.'));
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::Run;
    use crate::settings::{Engine, Settings};
    use crate::verify::is_cousin;

    fn form(code: &str) -> (String, u64) {
        let form = StandardForm::of(&code.parse().unwrap());
        (form.game.to_string(), form.shift)
    }

    /// As stated in OEIS A002186, A071434, A071435, A071452 and A071509.
    #[test]
    fn published_cousins_share_a_form() {
        for (code, standard, shift) in [
            ("0.4", "0.137", 2),
            ("0.771", "0.77", 0),
            ("4.6", "0.77", 1),
            ("0.074", "0.1377", 1),
            ("0.463", "0.1377", 2),
            ("0.473", "0.177", 1),
            ("0.047", "0.11377", 2),
            ("0.476", "0.1777", 1),
            ("0.0", "0.0", 0),
        ] {
            assert_eq!(form(code), (standard.into(), shift), "{code}");
        }
        assert_ne!(form("0.161").0, form("0.36").0);
    }

    #[test]
    fn a_game_is_zeros_and_then_its_standard_form() {
        let mut random = fastrand::Rng::with_seed(6);
        let settings = Settings::default().engine(Engine::Reference);
        for _ in 0..3000 {
            let mut code = String::from(random.choice(["0.", "0.", "4.", "4!."]).unwrap());
            for _ in 0..random.usize(1..7) {
                let digits = ["0", "0", "1", "2", "3", "4", "5", "6", "7", "4!", "6!", "7!"];
                code += random.choice(digits).unwrap();
            }
            let game: Game = code.parse().unwrap();
            let form = StandardForm::of(&game);
            let values = |game, last| Run::new(game, &settings).unwrap().values(0..=last).unwrap();
            let expected = [vec![0; form.shift as usize], values(&form.game, 40)].concat();
            assert_eq!(values(&game, 40 + form.shift), expected, "{code} as {}", form.game);
            assert!(is_cousin(&game, &form.game, form.shift, settings.watch()).unwrap(), "{code}");
            assert_eq!(StandardForm::of(&form.game), StandardForm { shift: 0, ..form });
        }
    }
}
