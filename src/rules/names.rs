//! Games that have names.

/// A game's usual name, its code, and its spellings in lower case without punctuation.
///
/// The code has the named game's own heaps and moves. A cousin with shifted values will not do.
pub(crate) const NAMED: &[(&str, &str, &[&str])] = &[
    ("Nim", "0.[3]", &["nim"]),
    ("Lasker's Nim", "4.[3]", &["lasker", "laskers", "laskersnim", "laskernim"]),
    ("Kayles", "0.77", &["kayles"]),
    ("Dawson's Chess", "0.137", &["dawson", "dawsonschess", "dawsonchess"]),
    ("Dawson's Kayles", "0.07", &["dawsonskayles", "dawsonkayles"]),
    ("Officers", "0.6", &["officers"]),
    ("Treblecross", "0.11337", &["treblecross"]),
    ("Grundy's game", "4!.0", &["grundy", "grundys", "grundysgame", "grundygame"]),
    ("Guiles", "0.15", &["guiles"]),
    ("Subtract a square", "sub:squares", &["subtractasquare", "takeasquare", "subtractsquares"]),
    ("Subtract a prime", "sub:primes", &["subtractaprime", "takeaprime", "subtractprimes"]),
    ("Subtract a cube", "sub:cubes", &["subtractacube", "takeacube"]),
    ("Take a triangle", "sub:triangular", &["takeatriangle", "subtractatriangle"]),
    ("Take a factorial", "sub:factorials", &["takeafactorial", "subtractafactorial"]),
];

/// Known games that are not played on heaps by a code, and what to do about each.
const OTHERS: [(&[&str], &str); 6] = [
    (
        &["couplesareforever", "couples"],
        "it has no code, but its heap of n counters has the value of heap n - 1 of 0.6 (officers), \
         a shift of 1",
    ),
    (&["nodekayles", "arckayles"], "it is played on a graph, and `graph` solves it from its moves"),
    (&["wythoff", "wythoffsgame", "wythoffsnim"], "a move may change two heaps, so it has no code"),
    (&["fibonaccinim"], "a move depends on the one before, so it has no code"),
    (&["miserenim", "misèrenim", "miserekayles", "misèrekayles"], "give the game and --misere"),
    (&["hackenbush"], "see the command `hackenbush`"),
];

/// A misspelling is one edit from its name for each this many letters, and two at most.
const LETTERS_PER_SLIP: usize = 5;

pub(super) fn plain(name: &str) -> String {
    let kept = |c: &char| !c.is_whitespace() && !"-_'’‘`‐‑–".contains(*c);
    name.chars().filter(kept).flat_map(char::to_lowercase).collect()
}

pub(super) fn code_of(name: &str) -> Option<&'static str> {
    let name = plain(name);
    NAMED.iter().find(|(_, _, spellings)| spellings.contains(&&*name)).map(|named| named.1)
}

pub(super) fn name_of(code: &str) -> Option<&'static str> {
    NAMED.iter().find(|named| named.1 == code).map(|named| named.0)
}

/// The refusal of `text`, which is the name of no game here.
pub(super) fn unknown(text: &str) -> String {
    let typed = |usual: &str| usual.to_lowercase().replace('\'', "").replace(' ', "-");
    let name: String = plain(text).chars().take(40).collect();
    if let Some((_, advice)) = OTHERS.iter().find(|other| other.0.contains(&&*name)) {
        return format!("`{text}` cannot be given as a game: {advice}");
    }
    // A name with more added, such as Double Kayles or Kayles 3, is another game and no slip.
    let is_slip = |spelling: &&str| {
        let is_extended = name.contains(spelling) && name.len() > spelling.len() + 1;
        let is_cut_short = name.len() >= 3 && spelling.starts_with(&name);
        let slips = (spelling.len() / LETTERS_PER_SLIP).min(2);
        let is_close = strsim::osa_distance(&name, spelling) <= slips;
        !is_extended && !name.contains(char::is_numeric) && (is_close || is_cut_short)
    };
    let close = NAMED.iter().filter(|named| named.2.iter().any(is_slip));
    let close: Vec<_> = close.map(|named| format!("`{}`", typed(named.0))).collect();
    if !close.is_empty() {
        return format!("no game is called `{text}`; did you mean {}?", close.join(" or "));
    }
    let names: Vec<_> = NAMED.iter().map(|named| typed(named.0)).collect();
    format!(
        "no game is called `{text}`; give a code such as 0.77, a set such as sub:1,3,4, or one of {}",
        names.join(", ")
    )
}

/// Whether `text` may be meant as the name of a game, known here or not.
pub(crate) fn is_like_a_name(text: &str) -> bool {
    let name: String = plain(text).chars().take(40).collect();
    let spellings = NAMED.iter().map(|named| named.2).chain(OTHERS.iter().map(|other| other.0));
    spellings.flatten().any(|spelling| strsim::osa_distance(&name, spelling) <= spelling.len() / 4)
}
