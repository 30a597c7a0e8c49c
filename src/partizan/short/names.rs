//! The usual names of games: `3/4`, `*3`, `^*`, `+-1` and `{2|1||0}`, and on request `Tiny(2)`
//! and `^[2]`.

use rustc_hash::FxHashMap;

use super::store::{Games, ShortGame, Simple};
use crate::error::{Error, Result};
use crate::partizan::meter::Charge;
use crate::partizan::player::Player;

/// The longest text of a game. Shared options are written out each time, so texts grow fast.
const MAX_TEXT: usize = 10_000_000;
/// The most bars in a row. Deeper options keep their braces.
const MAX_BARS: usize = 3;

struct Name {
    text: String,
    /// The longest row of bars between the outer braces, or 0 if there are no such braces.
    bars: usize,
}

#[derive(Default)]
struct Names {
    known: FxHashMap<ShortGame, Name>,
    /// The length of all the texts together.
    total: usize,
    memory: Charge,
    /// Whether tinies and uptimals go by their names.
    infinitesimals: bool,
}

impl Games {
    /// The game as [`Calculator`](crate::partizan::Calculator) prints and reads it.
    ///
    /// Equal games have the same text.
    ///
    /// # Errors
    /// If the text has more than ten million characters, or the work passes a [limit](Games#limits).
    pub fn text(&mut self, game: ShortGame) -> Result<String> {
        self.spelled(game, false)
    }

    /// The same. With `infinitesimals`, it has the names `Tiny(G)`, `Miny(G)`, `^[n]` and `^<n>`
    /// wherever they fit.
    pub(crate) fn spelled(&mut self, game: ShortGame, infinitesimals: bool) -> Result<String> {
        let mut names = Names { infinitesimals, ..Names::default() };
        self.begin().name(game, &mut names)?;
        Ok(names.known.remove(&game).map(|name| name.text).unwrap_or_default())
    }

    fn name(&mut self, game: ShortGame, names: &mut Names) -> Result<()> {
        if names.known.contains_key(&game) {
            return Ok(());
        }
        let name = match self.short_name(game, names)? {
            Some(text) => Name { text, bars: 0 },
            None => {
                let switch = self.is_own_negative(game)?;
                for &player in &Player::BOTH[..if switch { 1 } else { 2 }] {
                    for place in self.moves(game, player)? {
                        self.deeper(|games| games.name(games.pool[place], names))?;
                    }
                }
                // The options' texts are copied twice on the way to this one.
                let options = Player::BOTH.iter().flat_map(|&player| self.stored(game, player));
                let texts = options.filter_map(|option| names.known.get(option));
                let length: usize = texts.map(|name| name.text.len()).sum();
                let _copies = self.meter.charge(2 * length.min(2 * MAX_TEXT))?;
                if switch { self.switch_name(game, names)? } else { self.braces(game, names)? }
            }
        };
        names.memory.add(name.text.capacity() + 4 * size_of::<Name>(), &self.meter)?;
        names.total += name.text.len();
        if name.text.len() > MAX_TEXT || names.total > 50 * MAX_TEXT {
            return Err(too_long());
        }
        names.known.insert(game, name);
        Ok(())
    }

    /// The game's text, if it has one that does not list its options.
    fn short_name(&mut self, game: ShortGame, names: &mut Names) -> Result<Option<String>> {
        if let Some(simple) = self.as_simple(game) {
            return Ok(Some(self.simple_text(simple)));
        }
        if !names.infinitesimals {
            return Ok(None);
        }
        let name = if let Some((owner, threat)) = self.as_tiny(game)? {
            self.with_stack(|games| games.name(threat, names))?;
            let word = if owner == Player::Left { "Tiny" } else { "Miny" };
            format!("{word}({})", names.known[&threat].text)
        } else if let Some((uptimal, nimber)) = self.as_uptimal(game)? {
            format!("{uptimal}{}", "*".repeat(nimber as usize))
        } else {
            return Ok(None);
        };
        let number = self.stop(game, Player::Left);
        Ok(Some(if number.is_zero() { name } else { format!("{number}{name}") }))
    }

    fn is_own_negative(&mut self, game: ShortGame) -> Result<bool> {
        let [left, right] = Player::BOTH.map(|player| self.stored(game, player).len());
        let balanced = *self.stop(game, Player::Left) == -self.stop(game, Player::Right);
        Ok(left == right && balanced && self.negative(game)? == game)
    }

    #[inline(never)]
    fn simple_text(&self, Simple { number, ups, nimber }: Simple) -> String {
        let number = self.value(number);
        let silent = number.is_zero() && (ups != 0 || nimber != 0);
        let mut text = if silent { String::new() } else { number.to_string() };
        let arrow = if ups > 0 { "^" } else { "v" };
        match ups.unsigned_abs() {
            count @ ..=2 => text += &arrow.repeat(count as usize),
            // Without the plus, `2^3` would be a power.
            count => text += &format!("{}{arrow}{count}", if silent { "" } else { "+" }),
        }
        match nimber {
            0 => text,
            1 => text + "*",
            _ => format!("{text}*{nimber}"),
        }
    }

    #[inline(never)]
    fn switch_name(&self, game: ShortGame, names: &Names) -> Result<Name> {
        let list = self.list(game, Player::Left, names)?;
        let bare = matches!(self.stored(game, Player::Left), [only]
            if self.as_number(*only).is_some() || names.known[only].bars > 0);
        Ok(Name { text: if bare { format!("+-{list}") } else { format!("+-({list})") }, bars: 0 })
    }

    #[inline(never)]
    fn braces(&self, game: ShortGame, names: &Names) -> Result<Name> {
        let mut bars = 1;
        let [left, right] = Player::BOTH.map(|player| {
            if let [only] = self.stored(game, player)
                && let Name { text, bars: inner @ 1..MAX_BARS } = &names.known[only]
            {
                bars = bars.max(inner + 1);
                return Ok(text[1..text.len() - 1].to_owned());
            }
            self.list(game, player, names)
        });
        Ok(Name { text: format!("{{{}{}{}}}", left?, "|".repeat(bars), right?), bars })
    }

    /// A player's options, in an order that does not depend on how the store was filled.
    fn list(&self, game: ShortGame, player: Player, names: &Names) -> Result<String> {
        let mut options: Vec<_> = (self.stored(game, player).iter())
            .map(|option| (self.as_number(*option).is_none(), names.known[option].text.as_str()))
            .collect();
        if options.iter().map(|(_, text)| text.len()).sum::<usize>() > MAX_TEXT {
            return Err(too_long());
        }
        options.sort_unstable_by_key(|&(later, text)| (later, text.len(), text));
        Ok(options.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(","))
    }
}

fn too_long() -> Error {
    Error::limit(format!("the value is too long to print; the limit is {MAX_TEXT} characters"))
}
