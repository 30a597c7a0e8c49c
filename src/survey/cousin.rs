//! The shortest code among a game's cousins, by which a known game is recognised.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::standard::StandardForm;

/// For each number of digits, the first code of that length of each standard form.
static FIRST_CODES: [OnceLock<HashMap<String, String>>; 4] = [const { OnceLock::new() }; 4];

fn first_codes(digits: usize) -> HashMap<String, String> {
    let mut codes = HashMap::new();
    for head in [0, 4] {
        for tail in 0..1 << (3 * digits) {
            let Ok(game) = format!("{head}.{tail:0digits$o}").parse() else { continue };
            let standard = StandardForm::of(&game).game.to_string();
            codes.entry(standard).or_insert_with(|| game.to_string());
        }
    }
    codes
}

/// The shortest of `game`, its `standard` form and its cousins of up to four digits.
///
/// Of equally short ones the standard form comes first, and then the least.
pub(super) fn shortest_cousin(game: &str, standard: &str) -> String {
    let own = if game.len() < standard.len() { game } else { standard };
    let is_octal = standard.bytes().all(|byte| matches!(byte, b'.' | b'0'..=b'7'));
    let shorter = (1..).zip(&FIRST_CODES).filter(|(digits, _)| digits + 2 < standard.len());
    let mut codes = shorter
        .filter(|_| is_octal)
        .filter_map(|(digits, codes)| codes.get_or_init(|| first_codes(digits)).get(standard));
    codes.next().map_or(own, String::as_str).into()
}
