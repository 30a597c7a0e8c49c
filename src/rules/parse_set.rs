//! Reading a subtraction set: `sub:1,3,4`, `{1,3,4}`, `S(1..5)`, `sub:1,primes`, `allbut:squares`.

use super::names;
use super::sequence::Sequence;
use super::set::{Set, Span};
use crate::text::number::typed;

/// The largest number that a set may list.
const MAX_MEMBER: u64 = 1_000_000_000;

const ELLIPSIS: &str = "an ellipsis does not say how the set goes on; list every member, write a \
                        range like 1..9 or 3.., or name the set, like sub:odd or sub:triangular";

/// Words that stand for a whole set, each with its game and that of the other numbers.
const WHOLE_SETS: [(&[&str], [&str; 2]); 4] = [
    (&["all"], ["sub:1..", "allbut:1.."]),
    (&["odd", "odds", "oddnumbers"], ["0.[30]", "0.[03]"]),
    (&["even", "evens", "evennumbers"], ["0.[03]", "0.[30]"]),
    (&["composite", "composites", "compositenumbers"], ["allbut:1,primes", "sub:1,primes"]),
];

/// The text of a set, after the word that opens it.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    /// Whether it gives the numbers that may not be taken.
    pub is_inverted: bool,
    pub body: &'a str,
}

impl<'a> Written<'a> {
    /// The set in `text`, if that opens like one.
    pub fn of(text: &'a str) -> Option<Self> {
        let outer = Self::opening(text)?;
        let inner = Self::opening(outer.body);
        Some(inner.filter(|inner| inner.is_inverted && !outer.is_inverted).unwrap_or(outer))
    }

    fn opening(text: &'a str) -> Option<Self> {
        let (word, rest) =
            text.split_at(text.find(|c: char| ":({=".contains(c) || c.is_ascii_digit())?);
        // In `sub-1` or `S_3`, the sign may mean anything.
        let is_inverted = match &*names::plain(word) {
            _ if word.trim_end().ends_with(|c: char| !c.is_alphabetic()) => return None,
            "s" | "sub" | "subtract" | "subtraction" => false,
            // Braces alone make a set. `{0|1}` is a partizan game.
            "" if rest.starts_with('{') && !rest.contains('|') => false,
            "allbut" => true,
            _ => return None,
        };
        Some(Self { is_inverted, body: unbracketed(rest.trim_start_matches([':', '='])) })
    }

    /// The usual spelling of the game, if the set is one word that is short for it.
    pub fn synonym(&self) -> Option<&'static str> {
        let word = name(self.body)?;
        let (_, games) = WHOLE_SETS.iter().find(|(words, _)| words.contains(&&*word))?;
        Some(games[usize::from(self.is_inverted)])
    }

    /// The set without its last item, if that is `@FILE`, and the file.
    pub fn without_file(self) -> Option<(Self, &'a str)> {
        let (body, file) = self.body.split_once('@')?;
        (body.is_empty() || body.trim_end().ends_with(',')).then_some((Self { body, ..self }, file))
    }

    /// The set, with `more` numbers beside those that are written.
    pub fn set(&self, mut more: Vec<Span>) -> Result<Set, String> {
        let (mut sequences, mut spans) = (Vec::new(), Vec::new());
        for item in self.body.split([',', ';']).map(str::trim).filter(|item| !item.is_empty()) {
            if let Some(sequence) = name(item).and_then(|name| Sequence::called(&name)) {
                sequences.push(sequence);
                continue;
            }
            let is_one = item.contains(['.', '-', '–', '^']) && item.matches("..").count() < 2;
            let words = if is_one { vec![item] } else { item.split_whitespace().collect() };
            for word in words {
                // Three dots are a range only if nothing stands beside it.
                let is_range = word == self.body && span(word).is_ok() && !word.ends_with('.');
                if is_ellipsis(word) && !is_range {
                    return Err(ELLIPSIS.into());
                }
                let span = span(word)?;
                if span.last == Span::ENDLESS
                    && self.body.trim_end_matches([',', ';', ' ']).ends_with(word)
                {
                    refuse_pattern(&spans, span.first)?;
                }
                spans.push(span);
            }
        }
        more.extend(spans);
        Ok(Set::new(sequences, more, self.is_inverted))
    }
}

/// `text` without the brackets that enclose it.
fn unbracketed(text: &str) -> &str {
    let mut text = text.trim();
    for (open, close) in [('(', ')'), ('{', '}'), ('[', ']')] {
        text = text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).unwrap_or(text);
    }
    text.trim()
}

/// `text` in its plain form, unless it has a hyphen that may be a minus, or two numbers.
fn name(text: &str) -> Option<String> {
    let is_formula = text.contains(['^', '!']) && text.contains(['-', '–']);
    let is_signed = !text.starts_with(char::is_alphanumeric);
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    (!is_formula && !is_signed && numbers < 2).then(|| names::plain(text))
}

fn is_ellipsis(word: &str) -> bool {
    let marks = ["...", "…", "⋯", ". .", "dots", "etc"];
    word.starts_with("..") || marks.iter().any(|mark| word.contains(mark))
}

/// Refuses `1,3,5..`, which by the rules lacks only 2 and 4, and looks like the odd numbers.
fn refuse_pattern(before: &[Span], last: u64) -> Result<(), String> {
    let terms: Vec<u64> = before.iter().map(|span| span.first).chain([last]).collect();
    let in_threes = |fits: fn(&[u64]) -> bool| terms.windows(3).all(fits);
    let opens = |named: Sequence| named.members().take(terms.len()).eq(terms.iter().copied());
    // Whoever means all numbers from some point on hardly writes three scattered ones before it.
    let is_pattern = terms.windows(2).filter(|pair| pair[0] + 1 < pair[1]).count() >= 3
        || in_threes(|three| three[0] + three[2] == 2 * three[1])
        || in_threes(|three| three[0] * three[2] == three[1] * three[1])
        || Sequence::all().any(opens);
    let has_gaps = terms.windows(2).any(|pair| pair[0] + 1 != pair[1]);
    if terms.len() < 3 || !has_gaps || !is_pattern || before.iter().any(|span| span.count() > 1) {
        return Ok(());
    }
    Err(format!(
        "`{last}..` may mean every number from {last} on, or that the pattern goes on; for the \
         first, put it at the start of the list, and for the second, name a set such as sub:odd"
    ))
}

/// Reads `3`, `1..5`, `1-5` or `3..`.
fn span(item: &str) -> Result<Span, String> {
    let ends = ["..=", "...", "..", "-", "–"].iter().find_map(|dots| item.split_once(dots));
    let (first, last) = match ends.filter(|(first, _)| !first.is_empty()) {
        Some((first, "")) if item.ends_with('.') => (member(first)?, Span::ENDLESS),
        Some((first, last)) if !last.is_empty() && !first.starts_with(char::is_alphabetic) => {
            (member(first)?, member(last)?)
        }
        _ => (member(item)?, member(item)?),
    };
    if first > last {
        return Err(format!("the range `{item}` runs backwards"));
    }
    Ok(Span { first, last })
}

/// A number as it is typed, but with no comma, which may be a decimal one. It saturates.
pub(super) fn number(text: &str) -> Option<u64> {
    let number = typed(text.trim()).filter(|_| !text.contains(','))?;
    Some(number.try_into().unwrap_or(u64::MAX))
}

fn member(text: &str) -> Result<u64, String> {
    let word = name(text).unwrap_or_default();
    match number(text) {
        None if WHOLE_SETS.iter().any(|(words, _)| words.contains(&&*word)) => Err(format!(
            "`{text}` stands alone, as in sub:{text}; to add to it, write a code such as 0.33[30], \
             or list what is left out, as in allbut:primes"
        )),
        None if Sequence::called(&word).is_some() => Err(format!(
            "`{text}` is a whole set, which takes no offset; part it from other members by commas"
        )),
        None => {
            let names: Vec<_> = Sequence::all().map(|named| named.to_string()).collect();
            Err(format!(
                "`{text}` is not a positive whole number; write a set like sub:1,3,4, sub:1..5, \
                 allbut:2 or sub:@FILE, with any of {}",
                names.join(", ")
            ))
        }
        // `1,050` is more likely to be one number than two.
        Some(1..) if text.starts_with('0') => {
            Err(format!("`{text}` starts with 0; commas part the members, so write 1050 or 1_050"))
        }
        Some(value) => checked(value),
    }
}

/// `member`, if a set may list it.
pub(super) fn checked(member: u64) -> Result<u64, String> {
    match member {
        0 => Err("a move must take at least one counter, so a set cannot hold 0".into()),
        1..=MAX_MEMBER => Ok(member),
        _ => Err("a member is past the limit of 10^9".into()),
    }
}
