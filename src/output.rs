//! The one way to write an output file.
//!
//! The contents go to a draft beside the file, which is flushed to the disk and then renamed over
//! it. So a full disk, an error or a crash leaves the old file whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{self, Path, PathBuf};

use same_file::Handle;

use crate::error::{Error, ErrorKind, Result};
use crate::table::{self, behind_links};

/// A file that is to be written, and that is no table, no survey and no input of the work.
#[derive(Clone, Debug)]
pub struct Target {
    path: PathBuf,
    inputs: Vec<PathBuf>,
    /// Whether a survey writes it, which has first taken in the rows that are there.
    is_for_survey: bool,
}

impl Target {
    /// Checks `path`, so make this before any work is done. An input `-` is standard input.
    ///
    /// # Errors
    /// If to write the file would destroy a table, a survey or an input.
    pub fn new<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<Self> {
        let inputs = inputs.into_iter().map(PathBuf::from).collect();
        let target = Self { path: path.into(), inputs, is_for_survey: false };
        target.check().map(|()| target)
    }

    /// The same for a survey's own file.
    pub(crate) fn of_survey(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let target = Self { path: path.into(), inputs: inputs.into(), is_for_survey: true };
        target.check().map(|()| target)
    }

    /// Writes the whole file.
    ///
    /// # Errors
    /// As for [`Target::write_with`].
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(|file| file.write_all(contents.as_ref()).map_err(Error::output))
    }

    /// The same, for contents that come piece by piece.
    ///
    /// # Errors
    /// Those of `fill`, of [`Target::new`] and of the file system. The old file is then unchanged.
    pub fn write_with<T>(
        &self,
        fill: impl FnOnce(&mut BufWriter<&File>) -> Result<T>,
    ) -> Result<T> {
        let failed = |error| Error::io(format_args!("cannot write {}", self.path.display()))(error);
        let fill = |file: &File| {
            let mut file = BufWriter::new(file);
            let filled = fill(&mut file).map_err(|error| match error.kind() {
                ErrorKind::Io => error.about(self.path.display()),
                _ => error,
            })?;
            file.flush().map(|()| filled).map_err(failed)
        };
        self.check()?;
        if self.is_stream() {
            return fill(&File::options().append(true).open(&self.path).map_err(failed)?);
        }
        let path = behind_links(&self.path);
        let draft = draft_of(&path).map_err(failed)?;
        let filled = fill(draft.as_file())?;
        draft.as_file().sync_all().map_err(failed)?;
        // The work may have taken hours, and a table may have come to be here meanwhile.
        self.check()?;
        draft.persist(path).map(|_| filled).map_err(|error| failed(error.error))
    }

    fn check(&self) -> Result<()> {
        let opening = opening(&self.path)?;
        let problem = if table::is_marked(&opening) {
            "it is a table of nim-values, which that would destroy"
        } else if !self.is_for_survey && is_survey(&self.path, &opening) {
            "it holds the work of a survey, which that would destroy"
        } else if self.inputs.iter().any(|input| self.is(input)) {
            "that would overwrite the input; name another file"
        } else {
            return Ok(());
        };
        Err(Error::input(format!("cannot write {}: {problem}", self.path.display())))
    }

    fn is(&self, input: &Path) -> bool {
        let is_stdin = input == Path::new("-");
        // To open a pipe or a device may block, and nothing in it can be lost.
        if !self.path.is_file() || !is_stdin && !input.is_file() {
            let is_same_name = path::absolute(&self.path).ok() == path::absolute(input).ok();
            return is_same_name && !self.path.exists();
        }
        self.is_open_as(if is_stdin { Handle::stdin() } else { Handle::from_path(input) })
    }

    /// A pipe, a device or `/dev/stdout` is written to, and cannot be replaced.
    fn is_stream(&self) -> bool {
        self.path.exists() && (!self.path.is_file() || self.is_open_as(Handle::stdout()))
    }

    fn is_open_as(&self, other: io::Result<Handle>) -> bool {
        other.is_ok_and(|other| Handle::from_path(&self.path).is_ok_and(|file| file == other))
    }
}

/// Enough of a file to show what kind it is. To look into a pipe would use it up, so that has none.
pub(crate) fn opening(path: &Path) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)
            .and_then(|file| file.take(table::HEADER_BYTES).read_to_end(&mut start))
            .map_err(Error::io(format_args!("cannot read {}", path.display())))?;
    }
    Ok(start)
}

/// Whether a file is a survey's journal, CSV file or JSON file.
fn is_survey(path: &Path, opening: &[u8]) -> bool {
    // A journal may open with any number of blanks, where damaged lines were.
    let is_blank = !opening.is_empty() && opening.trim_ascii().is_empty();
    if is_blank && behind_links(path).extension().is_some_and(|ending| ending == "jsonl") {
        return true;
    }
    let text = String::from_utf8_lossy(opening);
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let has_key = |key| text.contains(&format!("\"{key}\":"));
    text.starts_with("game,status,period,preperiod,")
        || text.starts_with('{')
            && (has_key("games_crc32") || has_key("standard") && has_key("seconds"))
}

/// A new file beside `path`, with the permissions of the one that is there. It goes when dropped.
fn draft_of(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut names = tempfile::Builder::new();
    let draft = names.suffix(".sprague-draft").make_in(folder, |draft| File::create_new(draft))?;
    if let Ok(old) = fs::metadata(path) {
        if old.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}
