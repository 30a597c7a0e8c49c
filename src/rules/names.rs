//! Games that have names.

/// A game's usual name, its code, and its spellings in lower case without punctuation.
const NAMED: &[(&str, &str, &[&str])] = &[
    ("Nim", "0.[3]", &["nim"]),
    ("Lasker's Nim", "4.[3]", &["lasker", "laskers", "laskersnim", "laskernim"]),
    ("Kayles", "0.77", &["kayles"]),
    ("Dawson's Chess", "0.137", &["dawson", "dawsonschess", "dawsonchess"]),
    ("Dawson's Kayles", "0.07", &["dawsonskayles", "dawsonkayles"]),
    ("Officers", "0.6", &["officers", "couplesareforever"]),
    ("Treblecross", "0.007", &["treblecross"]),
    ("Grundy's game", "4!.0", &["grundy", "grundys", "grundysgame", "grundygame"]),
    ("Guiles", "0.15", &["guiles"]),
    ("Subtract a square", "sub:squares", &["subtractasquare", "takeasquare", "subtractsquares"]),
    ("Subtract a prime", "sub:primes", &["subtractaprime", "takeaprime", "subtractprimes"]),
];

/// Known games that are not played on heaps by a code, and what to do about each.
const OTHERS: [(&[&str], &str); 5] = [
    (&["nodekayles", "arckayles"], "it is played on a graph, and `graph` solves it from its moves"),
    (&["wythoff", "wythoffsgame", "wythoffsnim"], "a move may change two heaps, so it has no code"),
    (&["fibonaccinim"], "a move depends on the one before, so it has no code"),
    (&["miserenim", "misèrenim", "miserekayles", "misèrekayles"], "give the game and --misere"),
    (&["hackenbush"], "see the command `hackenbush`"),
];

/// A misspelling is at most one edit in this many letters away from its name.
const LETTERS_PER_SLIP: usize = 3;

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

/// What to tell someone who typed `name`, which is no game's.
pub(super) fn hint(name: &str) -> String {
    let typed = |usual: &str| usual.to_lowercase().replace('\'', "").replace(' ', "-");
    let name: String = plain(name).chars().take(40).collect();
    if let Some((_, advice)) = OTHERS.iter().find(|other| other.0.contains(&&*name)) {
        return (*advice).into();
    }
    // A name with a word added, such as Double Kayles, is another game and no slip of the hand.
    let is_slip = |spelling: &str, edits: usize| {
        let is_extended = name.contains(spelling) && name.len() > spelling.len() + 1;
        let is_cut_short = name.len() >= 3 && spelling.starts_with(&name);
        !is_extended && (edits * LETTERS_PER_SLIP <= spelling.len().min(9) || is_cut_short)
    };
    let closest = NAMED
        .iter()
        .flat_map(|(usual, _, spellings)| spellings.iter().map(move |spelling| (usual, spelling)))
        .map(|(usual, spelling)| (strsim::osa_distance(&name, spelling), spelling, usual))
        .filter(|&(edits, spelling, _)| is_slip(spelling, edits))
        .min();
    match closest {
        Some((_, _, usual)) => format!("did you mean `{}`?", typed(usual)),
        _ => {
            let names: Vec<_> = NAMED.iter().map(|named| typed(named.0)).collect();
            format!(
                "give a code such as 0.77, a set such as sub:1,3,4, or one of {}",
                names.join(", ")
            )
        }
    }
}
