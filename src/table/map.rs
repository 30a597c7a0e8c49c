//! Memory maps, and all else that differs between systems: the only `unsafe` outside the kernels.

#![allow(unsafe_code)]

use std::fs::{File, TryLockError};
use std::io;
use std::ops::Range;
use std::path::Path;

use memmap2::{Mmap, MmapMut, MmapOptions};

/// Zeroed memory that the system provides page by page as it is written.
pub(super) fn anonymous(bytes: usize) -> io::Result<MmapMut> {
    let map = MmapMut::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    if bytes >= 1 << 23 {
        // Only a hint, which saves most page faults where it is taken.
        let _ = map.advise(memmap2::Advice::HugePage);
    }
    Ok(map)
}

/// These `bytes` of a table, which are committed values, unless its file ends before them.
///
/// Tables are written with [`write_at`] and only read through a map, so a full disk is an error
/// from a write and never a fault on a page.
pub(super) fn readable(file: &File, bytes: Range<u64>) -> io::Result<Option<Mmap>> {
    if file.metadata()?.len() < bytes.end {
        return Ok(None);
    }
    let mut options = MmapOptions::new();
    options.offset(bytes.start).len((bytes.end - bytes.start) as usize);
    // SAFETY: the map holds only values, and not the header, which a checkpoint rewrites. No run
    // shortens a table's file or changes a value that it has written: a table that must shrink or
    // widen is replaced by a new file, which leaves this map on the old one. Should another program
    // do so, the checksums are checked after each use of the map.
    unsafe { options.map(file) }.map(Some)
}

#[cfg(unix)]
mod system {
    use std::os::unix::fs::FileExt;

    use rustix::process::{Resource, getrlimit};

    use super::{File, Path, TryLockError, io};

    pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        file.read_exact_at(bytes, offset)
    }

    /// Writes without the file's cursor, so that two threads can share the file.
    pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        // A write that starts past the limit would end the process with SIGXFSZ.
        if getrlimit(Resource::Fsize)
            .current
            .is_some_and(|limit| offset + bytes.len() as u64 > limit)
        {
            return Err(io::Error::new(
                io::ErrorKind::FileTooLarge,
                "the file would pass this process's file size limit (ulimit -f)",
            ));
        }
        file.write_all_at(bytes, offset)
    }

    pub fn try_lock(file: &File, shared: bool) -> Result<(), TryLockError> {
        if shared { file.try_lock_shared() } else { file.try_lock() }
    }

    pub fn unlock(file: &File) -> io::Result<()> {
        file.unlock()
    }

    /// Makes the process exit with code 1 and a message if a table is cut short while it is mapped.
    pub fn exit_if_a_table_is_cut() {
        extern "C" fn exit(_: libc::c_int) {
            const MESSAGE: &[u8] =
                b"error: a table was cut off or overwritten while it was being read\n";
            // SAFETY: both calls may be made in a signal handler, and the message is static.
            unsafe {
                libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
                libc::_exit(1);
            }
        }
        // SAFETY: the handler is a function that touches no state of the program.
        unsafe { libc::signal(libc::SIGBUS, exit as extern "C" fn(_) as libc::sighandler_t) };
    }

    /// Whether the process was started with this signal ignored, and has not changed that.
    pub fn is_ignored(signal: i32) -> bool {
        // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }

    /// Makes a rename in `folder` last.
    pub fn sync_folder(folder: &Path) -> io::Result<()> {
        match File::open(folder)?.sync_all() {
            // Some network file systems have no such operation.
            Err(error) if error.raw_os_error() == Some(libc::EINVAL) => Ok(()),
            outcome => outcome,
        }
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::fs::FileExt;
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::ERROR_LOCK_VIOLATION;
    use windows_sys::Win32::Storage::FileSystem::{
        LOCKFILE_EXCLUSIVE_LOCK, LOCKFILE_FAIL_IMMEDIATELY, LockFileEx, UnlockFile,
    };
    use windows_sys::Win32::System::IO::OVERLAPPED;

    use super::{File, Path, TryLockError, io};

    /// A lock here keeps others from reading what it covers, so it covers one byte far past the end.
    const LOCKED_BYTE_HIGH: u32 = 1 << 30;

    pub fn try_lock(file: &File, shared: bool) -> Result<(), TryLockError> {
        let flags = LOCKFILE_FAIL_IMMEDIATELY | if shared { 0 } else { LOCKFILE_EXCLUSIVE_LOCK };
        let mut place = OVERLAPPED::default();
        place.Anonymous.Anonymous.OffsetHigh = LOCKED_BYTE_HIGH;
        // SAFETY: the handle is open, and the call ends before `place` does, since it never waits.
        if unsafe { LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &raw mut place) } != 0 {
            return Ok(());
        }
        match io::Error::last_os_error() {
            error if error.raw_os_error() == Some(ERROR_LOCK_VIOLATION as i32) => {
                Err(TryLockError::WouldBlock)
            }
            error => Err(TryLockError::Error(error)),
        }
    }

    pub fn unlock(file: &File) -> io::Result<()> {
        // SAFETY: the handle is open.
        match unsafe { UnlockFile(file.as_raw_handle(), 0, LOCKED_BYTE_HIGH, 1, 0) } {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }

    pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        let mut done = 0;
        while done < bytes.len() {
            match file.seek_read(&mut bytes[done..], offset + done as u64)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                read => done += read,
            }
        }
        Ok(())
    }

    pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        let mut done = 0;
        while done < bytes.len() {
            match file.seek_write(&bytes[done..], offset + done as u64)? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                written => done += written,
            }
        }
        Ok(())
    }

    /// Windows lets nobody cut a file that is mapped, so there is nothing to do.
    pub fn exit_if_a_table_is_cut() {}

    /// Windows passes no ignored signals on.
    pub fn is_ignored(_: i32) -> bool {
        false
    }

    pub fn sync_folder(_: &Path) -> io::Result<()> {
        Ok(())
    }
}

pub use system::{exit_if_a_table_is_cut, is_ignored};
pub(super) use system::{read_at, sync_folder, try_lock, unlock, write_at};
