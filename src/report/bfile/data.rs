//! Terms without numbers: a pasted DATA line, alone or in a copy of its OEIS entry.

use super::terms::{BFile, term};
use crate::error::{Error, Result};
use crate::text::cells::starts_with_error;
use crate::text::file::{refuse_undecoded, shown};
use crate::text::lines::{Line, lines};
use crate::text::number::whole;
use crate::watch::{Ticker, Watch};

/// What stands before the terms in an entry's internal format.
const TAGS: [&str; 3] = ["%S", "%T", "%U"];

/// How the links that follow the terms on an entry's page begin.
const LINKS: &str = "(list;";

/// Whether a word only says that the sequence goes on.
fn is_ellipsis(word: &str) -> bool {
    ["...", "…", "etc.", "etc"].contains(&word)
}

/// A line without its comment. A spreadsheet's error is none, and a code fence is all comment.
pub(super) fn content(line: &str) -> &str {
    let comment =
        line.match_indices('#').map(|(at, _)| at).find(|&at| !starts_with_error(&line[at..]));
    let line = line[..comment.unwrap_or(line.len())].trim();
    if line.starts_with("```") || line.starts_with("//") { "" } else { line }
}

/// Whether something besides the numbers shows that `text` is a DATA line.
pub(super) fn is_marked(text: &str) -> bool {
    let mut lines = lines(text).map(|line| content(line.whole)).filter(|line| !line.is_empty());
    let first = lines.clone().next().unwrap_or_default();
    first.starts_with("DATA")
        || first.starts_with(char::is_alphabetic) && terms_after_letter(first, false).is_some()
        || lines.by_ref().take(100).any(|line| line.contains(LINKS) || is_tagged(line))
}

fn is_tagged(line: &str) -> bool {
    TAGS.iter().any(|tag| line.starts_with(tag))
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    let parts = |c: char| c.is_whitespace() || ",;|[](){}\"".contains(c);
    line.split(parts).filter(|word| !word.is_empty())
}

/// The terms on a line that starts with a letter, unless it is a heading.
///
/// They follow a name, as in `A002186: 0, 1, 2` or `a = [0, 1, 2]`, or a first term that is misspelt.
/// But `S = {1, 3, 4}` above the terms is a heading, so a name that is no entry's counts only if the
/// line `is_last` or ends in a comma.
fn terms_after_letter(line: &str, is_last: bool) -> Option<&str> {
    let has_terms = |text| words(text).take(3).filter_map(whole).count() == 3;
    let (name, rest) = line.split_once([':', '=', ' ', '\t', ','])?;
    let terms = match line.split_once([':', '=']) {
        _ if name.len() == "A000000".len() && name.strip_prefix('A').and_then(whole).is_some() => {
            rest
        }
        _ if !is_last && !line.ends_with(',') => return None,
        Some((_, terms)) => terms,
        None => return has_terms(rest).then_some(line),
    };
    has_terms(terms).then_some(terms)
}

/// The number of the first term, from an entry's `%O A002186 0,3` or its page's `OFFSET 0,3`.
fn offset(text: &str) -> Option<i128> {
    let mut lines = lines(text).map(|line| line.whole.trim_start());
    let field = lines.find(|line| line.starts_with("%O") || line.starts_with("OFFSET"))?;
    // A page may have the field's name on a line of its own.
    let next = lines.find(|line| !line.is_empty()).filter(|_| field.trim_end() == "OFFSET");
    let number = words(next.unwrap_or(field)).find_map(|word| word.parse::<i64>().ok());
    number.map(i128::from)
}

impl BFile {
    /// Reads any number of terms to a line.
    pub(super) fn read_data(&mut self, text: &str, watch: &Watch) -> Result<()> {
        (self.is_numbered, self.offset) = (false, offset(text).unwrap_or(0));
        let (mut is_entry, mut last_line, mut ticker) = (false, 0, Ticker::default());
        for line in lines(text.trim_end()) {
            (is_entry, last_line) = (is_entry || line.whole.starts_with("%S"), line.number);
            if ticker.is_due(1 + line.whole.len() as u64) {
                watch.check_time()?;
            }
        }
        for Line { number: line, whole: text, .. } in lines(text) {
            let content = content(text);
            let (content, links) = content.split_at(content.find(LINKS).unwrap_or(content.len()));
            let terms = match content.strip_prefix("DATA") {
                _ if is_tagged(content) => &content[2..],
                _ if is_entry || content.starts_with('%') => "",
                Some(rest) => rest.trim_start_matches([':', ' ', '\t']),
                None if content.starts_with("OFFSET") && !self.terms.is_empty() => break,
                None if self.terms.is_empty()
                    && content.trim_start_matches('"').starts_with(char::is_alphabetic) =>
                {
                    terms_after_letter(content, line == last_line).unwrap_or_default()
                }
                None => content,
            };
            // In the internal format, the entry's number follows each tag.
            for word in words(terms).skip(is_entry.into()).filter(|word| !is_ellipsis(word)) {
                if ticker.is_due(1) {
                    watch.check_time()?;
                }
                let Some(term) = term(word) else {
                    let (word, n) = (shown(word), self.index_of(self.terms.len()));
                    let problem =
                        format!("`{word}` stands for a({n}), but is no whole number from 0 up");
                    let error = refuse_undecoded(&word).err().unwrap_or(Error::input(problem));
                    return Err(error.about(format_args!("line {line}")));
                };
                self.push(line, term)?;
            }
            if !links.is_empty() && !is_entry {
                break;
            }
        }
        Ok(())
    }
}
