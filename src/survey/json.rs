//! Reading and writing a survey's JSON file a row at a time, since it may have millions.

use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Seek, Write};
use std::path::Path;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::de::IoRead;
use serde_json::{Map, Value};

use super::columns::SetRow;
use super::head::{Checksum, Head, LATEST_VERSION};
use super::row::{Row, Status};
use super::rows::Rows;
use crate::error::{Error, ErrorKind, Result};
use crate::output::opening;
use crate::watch::{Progress, Ticker, Watch};

/// A file that is open, so that it is the same one however often it is read.
pub(super) struct JsonFile<'a> {
    path: &'a Path,
    file: File,
}

/// What a sound file has beside its rows.
pub(super) struct Contents {
    pub head: Head,
    /// A key that no survey writes, if there is one.
    pub foreign_key: Option<String>,
}

impl<'a> JsonFile<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let file =
            File::open(path).map_err(Error::io(format!("cannot read {}", path.display())))?;
        Ok(Self { path, file })
    }

    /// Gives each row to `visit`, and then checks the file as far as its format allows.
    ///
    /// A file that was changed, or is no survey's, is an error of the kind `Damaged`.
    pub fn read(
        &mut self,
        watch: &Watch,
        mut visit: impl FnMut(Row) -> Result<()>,
    ) -> Result<Contents> {
        let path = self.path;
        let failed = || Error::io(format!("cannot read {}", path.display()));
        let damaged =
            |problem: String| Error::new(ErrorKind::Damaged, problem).about(path.display());
        self.file.rewind().map_err(failed())?;
        let (mut checksum, mut ticker) = (Checksum::default(), Ticker::default());
        let scanned = scan(IoRead::new(BufReader::new(&self.file)), &mut |row| {
            checksum.add_json(&row);
            if ticker.is_due(1) {
                watch.look(Progress::new(ticker.steps(), "rows", "reading"))?;
            }
            visit(row)
        });
        let Scanned { keys, positions, foreign_key, flaw } =
            scanned.map_err(|error| error.about(path.display()))?;
        let head = match flaw.map_or_else(|| serde_json::from_value(keys.into()), Err) {
            Ok(head) => Head { positions, ..head },
            Err(error) if error.is_io() => return Err(failed()(error.into())),
            Err(error) => {
                return Err(damaged(format!(
                    "this is not a shard's or a survey's JSON file ({error})"
                )));
            }
        };
        if head.crc32 != (head.version != 1).then(|| head.checksum(&checksum)) {
            return Err(damaged("it fails its checksum, so it was changed or damaged".into()));
        }
        Ok(Contents { head, foreign_key })
    }
}

/// Whether a file opens like JSON.
pub(super) fn is_json(path: &Path) -> bool {
    opening(path).is_ok_and(|start| start.trim_ascii_start().starts_with(b"{"))
}

/// What a file has beside its rows, before it is checked.
#[derive(Default)]
pub(super) struct Scanned {
    /// The keys of the head.
    pub keys: Map<String, Value>,
    positions: Vec<usize>,
    foreign_key: Option<String>,
    /// Why the file could not be read to its end.
    pub flaw: Option<serde_json::Error>,
}

/// Gives each row of a file to `visit`. It fails if that does, or if the format is a later one.
pub(super) fn scan<'de>(
    source: impl serde_json::de::Read<'de>,
    visit: &mut dyn FnMut(Row) -> Result<()>,
) -> Result<Scanned> {
    let mut json = serde_json::Deserializer::new(source);
    let mut reader = Reader { visit, scanned: Scanned::default(), fault: None };
    let flaw = json.deserialize_map(&mut reader).and_then(|()| json.end()).err();
    reader.fault.map_or(Ok(()), Err)?;
    match reader.scanned.keys.get("version").and_then(Value::as_u64) {
        Some(version) if version > LATEST_VERSION.into() => {
            Err(Error::new(ErrorKind::Table, format!("its format {version} needs a later sprague")))
        }
        _ => Ok(Scanned { flaw, ..reader.scanned }),
    }
}

struct Reader<'a> {
    visit: &'a mut dyn FnMut(Row) -> Result<()>,
    scanned: Scanned,
    /// Why the reading was broken off, if the file is not to blame.
    fault: Option<Error>,
}

/// The reader visits two things: the file, which is a map, and its list of rows.
impl<'de> Visitor<'de> for &mut Reader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with a list of rows")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "rows" => map.next_value_seed(&mut *self)?,
                "positions" => self.scanned.positions = map.next_value()?,
                known if Head::KEYS.contains(&known) => {
                    self.scanned.keys.insert(key, map.next_value()?);
                }
                _ => {
                    map.next_value::<IgnoredAny>()?;
                    self.scanned.foreign_key = Some(key);
                }
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<(), A::Error> {
        while let Some(mut row) = rows.next_element::<Row>()? {
            // Format 3 leaves out that a set stands for itself.
            if row.standard_form.is_none() && row.status == Status::Proved && row.is_of_a_set() {
                let own = Some(row.game.clone());
                (row.standard_form, row.shift, row.shortest_cousin) = (own.clone(), Some(0), own);
            }
            if let Err(fault) = (self.visit)(row) {
                return Err(de::Error::custom(self.fault.insert(fault)));
            }
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_seq(self)
    }
}

/// Writes a file. A row to a line keeps its changes easy to follow.
pub(super) fn write(head: &Head, rows: &Rows, out: &mut dyn Write) -> io::Result<()> {
    let mut line = serde_json::to_vec(head)?;
    line.pop();
    line.extend(b",\"rows\":[");
    for (place, row) in rows.iter().enumerate() {
        line.extend(if place == 0 { &b"\n"[..] } else { b",\n" });
        if head.version == LATEST_VERSION && row.status == Status::Proved && row.is_of_a_set() {
            serde_json::to_writer(&mut line, &SetRow(&row))?;
        } else {
            serde_json::to_writer(&mut line, &row)?;
        }
        out.write_all(&line)?;
        line.clear();
    }
    line.extend(b"]}\n");
    out.write_all(&line)
}
