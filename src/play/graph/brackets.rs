//! Telling a column of lists, as pandas saves one, from positions whose names have brackets.

const OPENING: [char; 3] = ['[', '{', '('];

/// What stands between the brackets of a list, a tuple or a set.
pub(super) fn members(cell: &str) -> Option<&str> {
    let cell = if cell == "set()" { "()" } else { cell };
    cell.strip_prefix(OPENING)?.strip_suffix([']', '}', ')'])
}

/// Signs that a table's second ends are lists of options: they lie deeper in brackets than any
/// first end does.
#[derive(Default)]
pub(super) struct Brackets {
    /// The most brackets that open a first end, and a second.
    depths: [usize; 2],
    /// The line of the first of the deepest second ends.
    line: usize,
    /// Whether some second end has no brackets.
    pub has_plain_option: bool,
}

impl Brackets {
    pub fn weigh(&mut self, line: usize, from: &str, to: &str) {
        let depth = |cell: &str| cell.len() - cell.trim_start_matches(OPENING).len();
        self.depths[0] = self.depths[0].max(depth(from));
        if members(to).is_none() {
            self.has_plain_option = true;
        } else if depth(to) > self.depths[1] {
            (self.depths[1], self.line) = (depth(to), line);
        }
    }

    /// A line that may hold a list.
    pub fn may_list(&self) -> Option<usize> {
        (self.depths[1] > self.depths[0]).then_some(self.line)
    }
}
