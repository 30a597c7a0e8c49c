//! Dividing work among machines.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// Part `i` of a survey or a check in `n` parts, written `i/n` and counted from 1.
///
/// The pieces of the work are dealt out in turn, so that each is in exactly one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// All of the work, in one part.
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    /// Part `index` of `count`, if `index` is from 1 to `count`.
    pub(crate) fn new(index: u32, count: u32) -> Option<Self> {
        (1..=count).contains(&index).then_some(Self { index, count })
    }

    /// Which part this is, counted from 1.
    pub(crate) fn index(self) -> u32 {
        self.index
    }

    /// How many parts there are.
    pub(crate) fn count(self) -> u32 {
        self.count
    }

    /// Whether the piece with this number, counted from 0, falls to this part.
    pub(crate) fn holds(self, piece: usize) -> bool {
        piece % self.count as usize + 1 == self.index as usize
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |text: &str| text.trim().parse::<u32>().ok();
        let shard = text.split_once('/').and_then(|(i, n)| Self::new(number(i)?, number(n)?));
        shard.ok_or_else(|| {
            Error::input(format!(
                "`{text}` is not a shard; write i/n with i from 1 to n, such as 3/8"
            ))
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
