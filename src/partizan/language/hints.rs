//! Remarks on spellings that other programs, or a quick reader, take for something else.

use super::lexer::{Token, Tokens, opens_operand};

pub const STAR: &str = "`*` is the game star and never multiplies: 2*3 is 2 + *3. \
                        The product is `x`, as in 2 x 3";
pub const UP: &str = "this `^` is the game up. It is a power only with no spaces round it, \
                      after a number, w or `)`, as in 2^3 or (a)^2";
const POWER: &str = "this `^` is a power: 2^3 is 8. CGSuite and cgt print 2 plus three ups \
                     that way; for that, write 2+^3";
const NIMBER_POWER: &str = "*2^4 is the nimber *2 to the power 4. For *16 write *(2^4), \
                            and for *2 plus four ups write ^4*2";
const SIGNS: &str = "these signs are read as operators. To calculate with a sign expansion, \
                     put it in parentheses, as in (+-+) + 1";
const SIGNS_POWER: &str = "this `^` is a power of the number that the signs spell, and does not \
                           repeat them";

/// The hint, if any, for what starts at each token.
pub fn of_spellings<'a>(source: &'a str, tokens: &'a Tokens) -> impl Iterator<Item = &'static str> {
    (0..tokens.len()).filter_map(move |index| {
        let previous = index.checked_sub(1).map(|index| &tokens[index]);
        match &tokens[index..] {
            [
                (Token::Symbol('*'), star),
                (Token::Number(_), index),
                (Token::Symbol('^'), _),
                ..,
            ] if star.end == index.start => Some(NIMBER_POWER),
            [
                (Token::Number(base), _),
                (Token::Symbol('^'), _),
                (Token::Number(ups), _),
                after,
                ..,
            ] => {
                // 2^20 and 10^30 are surely meant as powers, and so is w^2^3.
                let likely =
                    *ups < 10.into() || base.is_one() || matches!(after.0, Token::Symbol('*'));
                let inner = matches!(previous, Some((Token::Symbol('*' | '^'), _)));
                (likely && !inner && ups.as_integer().is_some()).then_some(POWER)
            }
            [(Token::Signs(_), _), (Token::Symbol(')'), _), (Token::Symbol('^'), _), ..] => {
                Some(SIGNS_POWER)
            }
            [(Token::Symbol('+' | '-' | '±'), span), ..] if opens_operand(previous) => {
                let rest = &source[span.start..];
                let after = rest.trim_start_matches(['+', '-']);
                let (signs, goes_on) =
                    (rest.len() - after.len(), after.trim_start().starts_with(['+', '-']));
                (signs > 2 || signs == 2 && goes_on).then_some(SIGNS)
            }
            _ => None,
        }
    })
}
