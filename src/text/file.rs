//! The one place where the bytes of a user's file become text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;
use std::str::FromStr;

use yore::code_pages::{CP437, CP850};

use crate::error::{Error, Remedy, Result};
use crate::settings::Settings;
use crate::watch::{Lease, Progress};

/// The largest file that is read, and the bytes that are read at a time.
const MAX_BYTES: usize = 2 << 30;
const CHUNK: usize = 1 << 16;

/// How a file spells its characters, unless it has a byte-order mark.
///
/// It is parsed from a WHATWG label such as `windows-1252`, or from `cp437` or `cp850`.
#[derive(Clone, Copy, Debug, Default)]
pub enum Encoding {
    /// The default.
    #[default]
    Utf8,
    /// One that the web knows.
    Web(&'static encoding_rs::Encoding),
    /// What Excel saves as "CSV (MS-DOS)" in America.
    Cp437,
    /// The same in western Europe.
    Cp850,
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        let unknown =
            || Error::input("there is no such encoding; some are windows-1252, cp850 and gbk");
        let web = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        match &*label.to_ascii_lowercase() {
            "cp437" | "ibm437" => Ok(Self::Cp437),
            "cp850" | "ibm850" => Ok(Self::Cp850),
            _ => web.map(Self::Web).ok_or_else(unknown),
        }
    }
}

/// The text of a file, which counts against the memory budget while it lives.
///
/// Bytes that do not decode become U+FFFD, which a reader refuses anywhere but in a comment.
#[derive(Debug)]
pub struct Text(String, Lease);

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Text {
    /// Reads a file, or standard input for `-`, with LF line ends and no byte-order mark.
    ///
    /// # Errors
    /// If the file cannot be read, is not text, or passes a limit.
    pub fn read(path: &Path, encoding: Encoding, settings: &Settings) -> Result<Self> {
        let Self(mut text, lease) = Self::read_verbatim(path, encoding, settings)?;
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        if text.contains('\r') {
            let _copies = settings.watch().lease(2 * text.len() as u64, name_of(path))?;
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Ok(Self(text, lease))
    }

    /// The same, but line ends and the mark stay as they are.
    ///
    /// # Errors
    /// As for [`Text::read`].
    pub fn read_verbatim(path: &Path, encoding: Encoding, settings: &Settings) -> Result<Self> {
        let about = |error: Error| error.about(format_args!("cannot read {}", name_of(path)));
        let (bytes, mut lease) = read_bytes(path, settings).map_err(about)?;
        let marked = encoding_rs::Encoding::for_bom(&bytes).map(|mark| Encoding::Web(mark.0));
        let text = match (marked.unwrap_or(encoding), String::from_utf8(bytes)) {
            (Encoding::Utf8, Ok(text)) => text,
            (Encoding::Web(web), Ok(text)) if web == encoding_rs::UTF_8 => text,
            (encoding, other) => {
                let bytes = other.map_or_else(|error| error.into_bytes(), String::into_bytes);
                // A byte decodes to at most three.
                lease.grow(3 * bytes.len() as u64, "its text").map_err(about)?;
                let text = match encoding {
                    Encoding::Utf8 => String::from_utf8_lossy(&bytes),
                    Encoding::Web(web) => web.decode_without_bom_handling(&bytes).0,
                    Encoding::Cp437 => CP437.decode(&bytes),
                    Encoding::Cp850 => CP850.decode(&bytes),
                };
                text.into_owned()
            }
        };
        if text.contains('\0') {
            let problem = "it holds NUL bytes, as a packed file, a workbook or UTF-16 does";
            return Err(about(Error::input(problem).with_remedy(Remedy::Encoding)));
        }
        lease.resize(text.capacity() as u64, "its text").map(|()| Self(text, lease))
    }
}

fn read_bytes(path: &Path, settings: &Settings) -> Result<(Vec<u8>, Lease)> {
    let (mut source, mut more): (Box<dyn Read>, _) = (Box::new(io::stdin()), 0);
    if path != Path::new("-") {
        let file = File::open(path).map_err(Error::input)?;
        (more, source) = (file.metadata().map_err(Error::input)?.len() as usize, Box::new(file));
    }
    let (mut bytes, mut lease) = (Vec::new(), settings.watch().empty_lease());
    while bytes.len() + more <= MAX_BYTES {
        lease.reserve(&mut bytes, std::mem::take(&mut more) + 2 * CHUNK, "its text")?;
        let read = source.by_ref().take(CHUNK as u64).read_to_end(&mut bytes);
        if read.map_err(Error::input)? < CHUNK {
            return Ok((bytes, lease));
        }
        settings.watch().look(Progress::new(bytes.len() as u64, "bytes", "reading"))?;
    }
    Err(Error::limit("it is larger than 2 GiB"))
}

/// What messages call the file at `path`.
pub(crate) fn name_of(path: &Path) -> Cow<'_, str> {
    if path == Path::new("-") { "standard input".into() } else { path.to_string_lossy() }
}

/// The start of `text`, on one line, to be shown in a message.
pub(crate) fn shown(text: &str) -> String {
    excerpt(text.trim(), 60)
}

/// The first `most` characters of `text`, with spaces for line ends and for those that XML forbids.
pub(crate) fn excerpt(text: &str, most: usize) -> String {
    let plain =
        |c: char| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c };
    let mut chars = text.chars().map(plain);
    let start: String = chars.by_ref().take(most).collect();
    if chars.next().is_some() { start + "..." } else { start }
}

/// Refuses a `part` of a [`Text`], other than a comment, in which some bytes did not decode.
pub(crate) fn refuse_undecoded(part: &str) -> Result<()> {
    if part.contains(char::REPLACEMENT_CHARACTER) {
        let problem = format!("`{}` has bytes that do not decode as text", shown(part));
        return Err(Error::input(problem).with_remedy(Remedy::Encoding));
    }
    Ok(())
}
