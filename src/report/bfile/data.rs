//! Terms without numbers: a pasted DATA line, alone or in a copy of its OEIS entry.

use super::number::{as_term, whole};
use super::{BFile, BFileError};

/// What stands before the terms in an entry's internal format.
const TAGS: [&str; 3] = ["%S", "%T", "%U"];

/// How the links that follow the terms on an entry's page begin.
const LINKS: &str = "(list;";

/// Whether a word only says that the sequence goes on.
pub(super) fn is_ellipsis(word: &str) -> bool {
    ["...", "…", "etc.", "etc"].contains(&word)
}

/// Whether something besides the numbers shows that `text` is a DATA line.
pub(super) fn is_marked(text: &str) -> bool {
    let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default().trim();
    text.starts_with("DATA")
        || text
            .lines()
            .any(|line| !line.starts_with('#') && line.contains(LINKS) || is_tagged(line))
        || first.starts_with(char::is_alphabetic)
            && first.ends_with(',')
            && terms_after_letter(first, false).is_some()
}

fn is_tagged(line: &str) -> bool {
    TAGS.iter().any(|tag| line.starts_with(tag))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let parts = |c: char| c.is_whitespace() || ",;[](){}\"".contains(c);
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
    let mut lines = text.lines().map(str::trim_start);
    let field = lines.find(|line| line.starts_with("%O") || line.starts_with("OFFSET"))?;
    // A page may have the field's name on a line of its own.
    let next = lines.find(|line| !line.is_empty()).filter(|_| field.trim_end() == "OFFSET");
    let number = words(next.unwrap_or(field)).find_map(|word| word.parse::<i64>().ok());
    number.map(i128::from)
}

impl BFile {
    /// Reads any number of terms to a line. `malformed` is the error for a line without any.
    pub(super) fn read_data(
        &mut self,
        text: &str,
        malformed: impl Fn(usize) -> BFileError,
    ) -> Result<(), BFileError> {
        (self.is_numbered, self.offset) = (false, offset(text).unwrap_or(0));
        let is_entry = text.lines().any(|line| line.starts_with("%S"));
        let last_line = text.trim_end().lines().count();
        for (line, whole_line) in (1..).zip(text.lines()) {
            let content = whole_line.split('#').next().unwrap_or_default().trim();
            let (content, links) = content.split_at(content.find(LINKS).unwrap_or(content.len()));
            let terms = match content.strip_prefix("DATA") {
                _ if is_tagged(content) => &content[2..],
                _ if is_entry || content.starts_with("%O") => "",
                Some(rest) => rest.trim_start_matches([':', ' ', '\t']),
                None if content.starts_with("OFFSET") && !self.terms.is_empty() => break,
                None if self.terms.is_empty() && content.starts_with(char::is_alphabetic) => {
                    terms_after_letter(content, line == last_line).unwrap_or_default()
                }
                None => content,
            };
            // In the internal format, the entry's number follows each tag.
            for word in words(terms).skip(is_entry.into()).filter(|word| !is_ellipsis(word)) {
                match whole(word).and_then(as_term) {
                    Some(term) => self.push(line, term),
                    None if self.terms.is_empty() => return Err(malformed(line)),
                    None => {
                        let index = self.offset + self.terms.len() as i128;
                        let text = word.chars().filter(|c| !c.is_control()).take(40).collect();
                        return Err(BFileError::Term { line, index, text });
                    }
                }
            }
            if !links.is_empty() && !is_entry {
                break;
            }
        }
        Ok(())
    }
}
