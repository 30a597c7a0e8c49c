//! The codes of up to five digits, among which a game's cousins are sought.

use std::collections::HashMap;
use std::fmt;
use std::sync::OnceLock;

use crate::rules::StandardForm;

/// The most digits after the point.
const DIGITS: usize = 5;

/// The digits of a code such as 4.045, from the one before the point, with zeros after its last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ShortCode(pub [u8; DIGITS + 1]);

impl ShortCode {
    /// Each code once, the shorter first and then the lesser.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=DIGITS).flat_map(Self::of_length)
    }

    fn of_length(length: usize) -> impl Iterator<Item = Self> {
        let numbers = (0..2 << (3 * length)).filter(move |number| length == 1 || number % 8 != 0);
        numbers.map(move |number: usize| {
            Self(std::array::from_fn(|take| match length.checked_sub(take) {
                Some(after) if take == 0 => 4 * (number >> (3 * after)) as u8,
                Some(after) => (number >> (3 * after)) as u8 % 8,
                None => 0,
            }))
        })
    }

    /// The number of digits after the point.
    pub fn length(self) -> usize {
        self.0.iter().rposition(|&digit| digit != 0).unwrap_or(0).max(1)
    }

    /// The code of its standard form, and the shift.
    pub fn standard(self) -> (String, u64) {
        StandardForm::of_digits(&self.0)
    }
}

impl fmt::Display for ShortCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.", self.0[0])?;
        self.0[1..=self.length()].iter().try_for_each(|digit| write!(f, "{digit}"))
    }
}

/// For each number of digits, the first code of that length of each standard form.
static FIRST_CODES: [OnceLock<HashMap<String, ShortCode>>; DIGITS] =
    [const { OnceLock::new() }; DIGITS];

fn first_codes(length: usize) -> HashMap<String, ShortCode> {
    let mut codes = HashMap::new();
    for code in ShortCode::of_length(length) {
        codes.entry(code.standard().0).or_insert(code);
    }
    codes
}

/// The shortest of `game`, its `standard` form and its cousins of up to five digits.
///
/// Of equally short ones the standard form comes first, and then the least.
pub(crate) fn shortest_cousin(game: &str, standard: &str) -> String {
    let own = if game.len() < standard.len() { game } else { standard };
    let is_octal = standard.bytes().all(|byte| matches!(byte, b'.' | b'0'..=b'7'));
    let shorter = (1..).zip(&FIRST_CODES).filter(|(digits, _)| digits + 2 < standard.len());
    let mut codes = shorter
        .filter(|_| is_octal)
        .filter_map(|(digits, codes)| codes.get_or_init(|| first_codes(digits)).get(standard));
    codes.next().map_or_else(|| own.into(), ShortCode::to_string)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::rules::Game;

    #[test]
    fn each_code_comes_once_with_the_form_of_its_game() {
        let (mut codes, mut forms) = (HashSet::new(), HashSet::new());
        for code in ShortCode::all() {
            let game: Game = code.to_string().parse().unwrap();
            let form = StandardForm::of(&game);
            assert_eq!(game.to_string(), code.to_string());
            assert_eq!(code.standard(), (form.game.to_string(), form.shift), "{code}");
            codes.insert(game);
            forms.insert(form.game);
        }
        assert_eq!((codes.len(), forms.len()), (1 << 16, 4855));
    }
}
