//! Finding a column by its title.

/// Titles of the column where a move or an edge starts.
pub(crate) const FROM: &[&str] = &[
    "from", "source", "src", "parent", "position", "state", "origin", "tail", "current", "before",
];

/// Titles of the column where it ends.
pub(crate) const TO: &[&str] = &[
    "to",
    "target",
    "dst",
    "dest",
    "destination",
    "child",
    "option",
    "move",
    "movesto",
    "next",
    "successor",
    "head",
    "after",
    "follower",
    "moves",
    "options",
    "successors",
    "children",
    "followers",
];

/// Words that may follow a title, as in `Source node`.
const FILLERS: [&str; 7] = ["", "node", "position", "state", "vertex", "name", "id"];

/// The column with the earliest of `wanted` that any has. Letter case and punctuation are ignored.
pub(crate) fn column(titles: &[impl AsRef<str>], wanted: &[&str]) -> Option<usize> {
    let plain = |title: &str| -> String {
        title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    };
    let titles: Vec<_> = titles.iter().map(|title| plain(title.as_ref())).collect();
    wanted.iter().find_map(|word| {
        let fits = |title: &String| title.strip_prefix(word).is_some_and(|r| FILLERS.contains(&r));
        titles.iter().position(fits)
    })
}
