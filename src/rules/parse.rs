//! Reading a game as people write it.

use std::path::Path;
use std::str::FromStr;

use super::code::{Code, Digit};
use super::game::Game;
use super::parse_set::{Written, checked};
use super::set::{Set, Span};
use super::{names, set_file};
use crate::error::{Error, ErrorKind, Result};
use crate::settings::Settings;
use crate::text::file::{Encoding, Text, name_of, shown};

/// The most digits that a code may have after its point.
const MAX_DIGITS: usize = 10_000;

/// The most digits that may repeat.
const MAX_CYCLE: usize = 256;

/// The most members that a set may list one by one.
const MAX_MEMBERS: usize = 10_000_000;

/// The most bytes in the file of a set.
const MAX_FILE: usize = 16_000_000;

/// The memory for each number in that file, while the set is sorted and an engine lists its moves.
const BYTES_PER_NUMBER: u64 = 80;

/// The ways to write the point: Winning Ways prints it raised, and much of Europe as a comma.
const POINTS: [char; 5] = ['.', '·', ',', '⋅', '•'];

/// A refusal that shows `text` with a mark under the character at `index`.
fn fault_at(text: &str, index: usize, problem: impl std::fmt::Display) -> Error {
    let skipped = index.saturating_sub(40);
    let shown: String = text.chars().skip(skipped).take(70).collect();
    Error::input(format!("{problem}\n  {shown}\n  {}^", " ".repeat(index - skipped)))
}

impl FromStr for Game {
    type Err = Error;

    /// Reads a code, a set or a name. `sub:@FILE` reads the members of the set from that file.
    fn from_str(text: &str) -> Result<Self> {
        Self::read(text, Encoding::default(), &Settings::default())
    }
}

/// The game of the set that is `written` in `text`, with `more` members.
fn set_game(text: &str, written: Written<'_>, more: Vec<Span>) -> Result<Game> {
    let set = written.set(more).map_err(Error::input);
    let game = set.and_then(|set| Game::of_set(set).ok_or_else(empty_set));
    game.map_err(|error| error.about(format_args!("`{}`", shown(text))))
}

/// The text of the file of a set.
fn set_text(path: &Path, encoding: Encoding, settings: &Settings) -> Result<Text> {
    if path.as_os_str().is_empty() {
        return Err(Error::input("name the file of the set, as in sub:@moves.txt"));
    }
    let too_long = || Error::limit("a set's file has at most 16 MB").about(name_of(path));
    if path.metadata().is_ok_and(|file| file.len() > MAX_FILE as u64) {
        return Err(too_long());
    }
    // A pipe has no length. This share has room for the copies that decoding makes.
    let (watch, ample) = (settings.watch(), 5 * MAX_FILE as u64);
    match Text::read(path, encoding, &settings.clone().watched(watch.share(ample))) {
        Ok(text) if text.len() > MAX_FILE => Err(too_long()),
        Err(error) if error.kind() == ErrorKind::Memory && watch.room() >= ample => Err(too_long()),
        text => text,
    }
}

fn empty_set() -> Error {
    Error::input("the set is empty; write it like sub:1,3,4")
}

impl Game {
    /// The subtraction game in which a move takes one of these numbers of counters.
    ///
    /// ```
    /// let game = sprague::Game::subtraction((1..=3).map(|root| root * root * root))?;
    /// assert_eq!(game.to_string(), "sub:1,8,27");
    /// # Ok::<(), sprague::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no move or there are over ten million, or one is not from 1 to 10^9.
    pub fn subtraction(moves: impl IntoIterator<Item = u64>) -> Result<Self> {
        let mut members = Vec::new();
        for take in moves {
            if members.len() == MAX_MEMBERS {
                return Err(Error::limit("a set may list at most ten million numbers"));
            }
            members.push(Span::single(checked(take).map_err(Error::input)?));
        }
        Self::of_set(Set::new(Vec::new(), members, false)).ok_or_else(empty_set)
    }

    /// Reads a game as [`FromStr`] does, but the file of its set within the limits of `settings`.
    pub(crate) fn read(text: &str, encoding: Encoding, settings: &Settings) -> Result<Self> {
        let Some((written, path)) = Written::of(text.trim()).and_then(Written::without_file) else {
            return Self::from_stored(text);
        };
        let (path, watch) = (Path::new(path), settings.watch());
        let list = set_text(path, encoding, settings)?;
        let numbers = list.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        let count = numbers.count().max(list.lines().count());
        let _lease = watch.lease(BYTES_PER_NUMBER * count as u64, name_of(path))?;
        let members = set_file::members(&list, watch);
        watch.check_time()?;
        set_game(text, written, members.map_err(|error| error.about(name_of(path)))?)
    }

    /// Reads a game that a table or a survey names. That never leads to another file.
    pub(crate) fn from_stored(text: &str) -> Result<Self> {
        let text = text.trim();
        let text = names::code_of(text).unwrap_or(text);
        if text.is_empty() {
            return Err(Error::input("the game is empty; give a code such as 0.77"));
        }
        if let Some(written) = Written::of(text) {
            return match written.synonym() {
                Some(usual) => Self::from_stored(usual),
                None => set_game(text, written, Vec::new()),
            };
        }
        if text.starts_with('@') {
            return Err(Error::input(format!("for the set in a file, write sub:{text}")));
        }
        // ogsolve writes a small `d` for the point.
        if let Some((first @ ("0" | "4"), digits)) = text.split_once('d')
            && !digits.is_empty()
            && digits.chars().all(|c| c.is_digit(8))
        {
            return code(&format!("{first}.{digits}")).map(Self::of_code);
        }
        let entry = text.strip_prefix(['A', 'a']).filter(|number| number.len() == 6);
        if entry.is_some_and(|number| number.chars().all(|c| c.is_ascii_digit())) {
            return Err(Error::input(format!(
                "`{text}` looks like an OEIS entry; give its game's code or name, such as 0.77"
            )));
        }
        if text.chars().all(|c| c.is_ascii_hexdigit()) {
            return Err(ambiguous(text));
        }
        if text.starts_with(char::is_alphabetic) && !text.contains(POINTS) {
            return Err(Error::input(names::unknown(&shown(text))));
        }
        // No code has a sign in it, so this takes none for a number.
        if text.contains(['-', '+'])
            && text.contains(['e', 'E'])
            && text.replace(',', ".").parse::<f64>().is_ok()
        {
            return Err(Error::input(format!(
                "`{text}` is a code that a spreadsheet took for a number, and may have rounded; \
                 format the column as text, and type the code again"
            )));
        }
        code(text).map(Self::of_code).map_err(|fault| as_a_set(text).unwrap_or(fault))
    }
}

/// The error for numbers such as `2,3,7` or `[1, 4]`, which are no code but would make a set.
fn as_a_set(text: &str) -> Option<Error> {
    let members = text.trim_matches(['(', ')', '[', ']']);
    let set = Written { is_inverted: false, body: members }.set(Vec::new()).ok()?;
    // `7...` and `7..` are more likely to be repeating digits.
    let is_list = members.starts_with(char::is_numeric) && !members.ends_with('.');
    let game = Game::of_set(set).filter(|_| is_list)?;
    Some(Error::input(format!("`{text}` is not a code; for a subtraction set, write {game}")))
}

/// The error for digits without a point, with their possible readings.
fn ambiguous(digits: &str) -> Error {
    let (first, rest) = digits.split_at(1);
    let other = match (first, rest) {
        ("0", "") => String::new(),
        ("0" | "4", _) if rest.len() > 1 && rest.starts_with(['d', 'D']) => {
            format!(" or {first}.{rest}, or {first}.{} if the d is the point", &rest[1..])
        }
        ("4" | "8" | "C" | "c", "") => format!(" or {first}.0"),
        ("0" | "4" | "8" | "C" | "c", _) => format!(" or {first}.{rest}"),
        _ => String::new(),
    };
    Error::input(format!("`{digits}` is ambiguous without a point; write 0.{digits}{other}"))
}

fn code(text: &str) -> Result<Code> {
    let mut digits: Vec<Digit> = Vec::new();
    let mut after_point = false;
    // Where the repeating digits start, and the bracket that will close them.
    let mut cycle: Option<(usize, char)> = None;
    let mut previous = ' ';
    for (index, c) in text.chars().enumerate() {
        let fault = |problem: &str| Err(fault_at(text, index, problem));
        if cycle.is_some_and(|(_, close)| previous == close) {
            return fault("nothing can follow the repeating digits");
        } else if POINTS.contains(&c) {
            if after_point {
                return fault("a code has only one point; put the digits that repeat in [ ]");
            }
            after_point = true;
            digits.resize(1, Digit::default());
        } else if c == '!' {
            match digits.last_mut().filter(|_| previous.is_ascii_hexdigit()) {
                Some(digit) if digit.leaves(2) && !digit.leaves(3) => digit.unequal = true,
                _ => {
                    return fault(
                        "`!` (unequal parts) must follow 4, 5, 6 or 7, a digit that splits a heap \
                         in two",
                    );
                }
            }
        } else if "[(".contains(c) && after_point && cycle.is_none() {
            cycle = Some((digits.len(), if c == '[' { ']' } else { ')' }));
        } else if let Some((start, _)) = cycle.filter(|&(_, close)| c == close) {
            if !(1..=MAX_CYCLE).contains(&(digits.len() - start)) {
                return fault(&format!("from 1 to {MAX_CYCLE} digits may repeat"));
            }
        } else if let Some(bits) = c.to_digit(16) {
            if !after_point && !digits.is_empty() {
                return fault("a code has one digit before its point");
            }
            if !after_point && bits & 3 != 0 {
                return fault("the digit before the point must be 0 or 4, or 8 or C");
            }
            if digits.len() > MAX_DIGITS {
                return fault(&format!("a code has at most {MAX_DIGITS} digits"));
            }
            digits.push(Digit { bits: bits as u8, unequal: false });
        } else {
            return fault(&format!("`{}` is not a digit (0 to 9, or A to F)", c.escape_debug()));
        }
        previous = c;
    }
    if !after_point || text.chars().count() == 1 {
        return Err(Error::input(format!("`{text}` is not a code; write it like 0.77 or 4.3")));
    }
    if let Some((_, close)) = cycle.filter(|&(_, close)| previous != close) {
        let problem = format!("the repeating digits need a closing `{close}`");
        return Err(fault_at(text, text.chars().count(), problem));
    }
    let cycle = digits.split_off(cycle.map_or(digits.len(), |(start, _)| start));
    Ok(Code::new(digits, cycle))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn read(text: &str) -> String {
        text.parse::<Game>().map_or_else(|error| error.to_string(), |game| game.to_string())
    }

    #[test]
    fn every_spelling_gives_the_plain_code() {
        for text in ["0.77", ".77", "·77", "0,77", "0.770", " 0·77\t", "KAYLES"] {
            assert_eq!(read(text), "0.77", "{text}");
        }
        for text in ["dawson", "Dawson’s Chess", "dawsons-chess", "dawsons_chess"] {
            assert_eq!(read(text), "0.137", "{text}");
        }
        assert_eq!([read("0d07"), read("4d7"), read("guiles")], ["0.07", "4.7", "0.15"]);
        assert_eq!(read("S={1,3,4}"), "sub:1,3,4");
        assert_eq!(read("4."), "4.0");
        assert_eq!(read("0.000"), "0.0");
        assert_eq!(read("Grundy's game"), "4!.0");
        let long = format!("0.{}7", "0".repeat(MAX_DIGITS - 1));
        assert_eq!(read(&long), long);
    }

    #[test]
    fn wider_rules_have_one_spelling_that_reads_back() {
        let spellings: [(&str, &[&str]); 21] = [
            ("0.3F", &[".3f", "0.3F0", "0.3F[0]"]),
            ("C.0", &["c."]),
            ("0.[3]", &["NIM", "0.(3)", "0.33[33]", "sub:1..", "sub:all", "allbut:"]),
            ("4.[3]", &["Lasker's Nim", "lasker"]),
            ("0.1[30]", &["0.13[0303]"]),
            ("0.[4!7]", &["0.4!(74!)"]),
            ("sub:1,3,4", &["S(1,3,4)", "s{4, 3, 1, 1}", "SUB: 1 3 4", "sub(1,3-4)", "{1, 3, 4}"]),
            ("sub:1..5,1000000", &["sub:1 .. 3,2..=5,1e6", "sub:10^6,1,2,3,4,5"]),
            ("allbut:1,2", &["sub:3..", "all-but(1,2)", "sub:all-but:1,2", "sub:all but 1,2"]),
            ("sub:squares", &["S(Squares)", "subtract-a-square", "take-a-square"]),
            ("sub:powers-of-two", &["sub:pow2", "sub:powers of 2"]),
            ("sub:fibonacci", &["sub:fib", "sub:1..3,fib"]),
            ("sub:triangular", &["S(triangular numbers)", "take-a-triangle"]),
            ("sub:1,primes", &["sub:primes, 1", "{1,2,primes}", "allbut:composites"]),
            ("sub:squares,cubes", &["sub:cubes;n^2,cubes"]),
            ("allbut:squares", &["sub:all-but:squares", "allbut(4,squares)"]),
            ("allbut:2,3", &["sub:squares,5..", "sub:1,4.."]),
            ("allbut:2,4", &["sub:5..,1,3"]),
            ("allbut:4,5", &["sub:1,2,3,6.."]),
            ("sub:powers-of-3", &["sub:3^n", "sub:powers of three"]),
            ("0.[30]", &["sub:odd", "allbut:even"]),
        ];
        for (plain, others) in spellings {
            assert_eq!(read(plain), plain);
            others.iter().for_each(|text| assert_eq!(read(text), plain, "{text}"));
        }
    }

    #[test]
    fn faults_in_wider_rules_are_named() {
        for (text, cause) in [
            ("0.[3", "closing `]`"),
            ("0.[]", "may repeat"),
            ("0.[3]3", "nothing can follow"),
            ("0.C!", "in two"),
            ("sub:", "empty"),
            ("sub:0,1", "at least one"),
            ("sub:-1", "positive"),
            ("sub:1.5", "whole"),
            ("sub:5..1", "backwards"),
            ("sub:1e10", "limit"),
            ("sub:quares", "squares"),
            ("sub:-primes", "whole"),
            ("sub:2^n-1", "whole"),
            ("sub:1,3,5...", "ellipsis"),
            ("sub:1,3,5,...", "ellipsis"),
            ("{1, 3, 5, …}", "ellipsis"),
            ("sub:1,3...9", "ellipsis"),
            ("sub:1,3,..,9", "ellipsis"),
            ("sub:1 2 4 ...", "ellipsis"),
            ("allbut:2...", "ellipsis"),
            ("sub:1,3,5..", "pattern"),
            ("sub:1,2,4..", "pattern"),
            ("sub:1,4,9..", "pattern"),
            ("sub:1,3,5..,", "pattern"),
            ("sub:1,3,7,15..", "pattern"),
            ("sub:pow2-1", "whole"),
            ("sub:powers of 2 3", "whole"),
            ("sub:2,odd", "stands alone"),
            ("sub:1 primes", "commas"),
            ("0D07", "0.07 if"),
            ("couples-are-forever", "heap n - 1 of 0.6"),
            ("3F", "0.3F"),
            ("1.00E-03", "spreadsheet"),
            ("7,00E-04", "spreadsheet"),
            ("1e-05", "spreadsheet"),
        ] {
            assert!(read(text).contains(cause), "{text}: {}", read(text));
        }
    }

    #[test]
    fn treblecross_has_the_moves_of_its_cells() {
        let game: Game = "treblecross".parse().unwrap();
        for cells in 0..20u64 {
            // A mark spoils two cells on each side.
            let strips = |mark: u64| [mark.saturating_sub(2), (cells - mark).saturating_sub(3)];
            let sorted = |[a, b]: [u64; 2]| [a.min(b), a.max(b)].into_iter().filter(|&n| n > 0);
            let expected: BTreeSet<Vec<u64>> =
                (0..cells).map(|mark| sorted(strips(mark)).collect()).collect();
            let mut options = BTreeSet::new();
            game.for_each_option(cells, |heaps| _ = options.insert(heaps.to_vec()));
            assert_eq!(options, expected, "{cells}");
        }
    }

    #[test]
    fn faults_are_pointed_at() {
        assert!(read("0.7x7").ends_with("\n  0.7x7\n     ^"));
        assert!(read("·7.7").ends_with("\n  ·7.7\n    ^"));
        assert!(read("3.7").ends_with("\n  3.7\n  ^"));
        assert!(read("0.3!").contains("splits"));
        assert!(read(&format!("0.{}", "7".repeat(MAX_DIGITS + 1))).contains("at most"));
    }

    #[test]
    fn bare_digits_and_misspelt_names_get_readings() {
        assert!(read("77").contains("0.77"));
        assert!(read("4").contains("0.4 or 4.0"));
        assert!(read("kales").contains("did you mean `kayles`?"));
        for text in ["2,3,7", "(2, 3, 7)", "[2,3,7]", "2 3 7"] {
            assert!(read(text).ends_with("write sub:2,3,7"), "{text}: {}", read(text));
        }
        for other in ["node kayles", "double kayles", "prime nim", "dim", "nim2", "doublecross"] {
            assert!(!read(other).contains("did you mean"), "{}", read(other));
        }
        assert!(read("treble").contains("did you mean `treblecross`?"));
        assert!(read("zzz").contains("officers"));
    }
}
