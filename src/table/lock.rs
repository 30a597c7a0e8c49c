//! One writer for each table, and replacing a table's file in one step.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use super::map;

/// The outcome of asking for a file's lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Locked {
    Ours,
    Theirs,
    /// Some cluster file systems have no locks, which is no reason to refuse them.
    Unsupported,
}

/// Asks for the lock of `file`, alone or `shared` with other readers.
pub(crate) fn try_lock(file: &File, shared: bool) -> Locked {
    match map::try_lock(file, shared) {
        Ok(()) => Locked::Ours,
        Err(TryLockError::WouldBlock) => Locked::Theirs,
        Err(TryLockError::Error(_)) => Locked::Unsupported,
    }
}

/// Opens `path` as its only writer. The error is `WouldBlock` if it has one already.
pub(super) fn exclusive(path: &Path, create: bool) -> io::Result<File> {
    // A reader that asks whether there is a writer holds the lock for a moment.
    for _ in 0..20 {
        let mut options = File::options();
        let file = options.read(true).write(true).create(create).truncate(false).open(path)?;
        // The last writer may have put a new file in this one's place.
        if try_lock(&file, false) != Locked::Theirs && is_at(&file, path)? {
            return Ok(file);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Err(io::ErrorKind::WouldBlock.into())
}

/// Whether `path` still names `file`.
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    let open = Handle::from_file(file.try_clone()?)?;
    Ok(Handle::from_path(path).is_ok_and(|named| named == open))
}

fn probe(path: &Path) -> Option<Locked> {
    Some(try_lock(&File::open(path).ok()?, true))
}

/// Whether some run is writing the table at `path`.
pub(super) fn is_held(path: &Path) -> bool {
    probe(path) == Some(Locked::Theirs)
}

pub(super) fn is_supported(path: &Path) -> bool {
    probe(path) != Some(Locked::Unsupported)
}

/// The folder that holds `path`.
pub(super) fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A locked file beside a table, which takes the table's place or is removed.
///
/// Its name is fixed, so what a crash leaves behind is used again and does not pile up.
pub(super) struct Draft {
    pub file: File,
    path: Option<PathBuf>,
    target: PathBuf,
}

impl Draft {
    /// The file that `table` names, past any link, and the path of its draft.
    fn paths(table: &Path) -> (PathBuf, PathBuf) {
        // A link to a table that does not exist yet says where to make it.
        let links = std::iter::successors(Some(table.to_path_buf()), |link| {
            Some(link.with_file_name("").join(link.read_link().ok()?))
        });
        let target = table.canonicalize().ok().or_else(|| links.take(40).last());
        let target = target.unwrap_or_else(|| table.into());
        let mut name = OsString::from(".");
        name.push(target.file_name().unwrap_or_default());
        name.push(".sprague-draft");
        let path = target.with_file_name(name);
        (target, path)
    }

    /// Removes the draft that a crash left beside `table`, whose lock the caller holds.
    pub fn sweep(table: &Path) {
        let _ = fs::remove_file(Self::paths(table).1);
    }

    pub fn beside(table: &Path) -> io::Result<Self> {
        let (target, path) = Self::paths(table);
        let draft = Self { file: exclusive(&path, true)?, path: Some(path), target };
        draft.file.set_len(0)?;
        Ok(draft)
    }

    /// Puts the draft in the table's place for good, and gives its file, still locked.
    pub fn publish(mut self) -> io::Result<File> {
        if let Ok(old) = self.target.metadata() {
            // Some file systems have no permissions to set.
            let _ = self.file.set_permissions(old.permissions());
        }
        self.file.sync_all()?;
        let file = self.file.try_clone()?;
        self.path.iter().try_for_each(|path| fs::rename(path, &self.target))?;
        self.path = None;
        map::sync_folder(folder(&self.target))?;
        Ok(file)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(path) = &self.path {
            let _ = fs::remove_file(path);
        }
    }
}
