//! One writer at a time, whatever `flock` does, and whatever happens to the file or to the writer.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use same_file::Handle;
use serde_json::Value;

use crate::common::{json, program, stdout};
use crate::{assert_undisturbed, scratch};

/// What `flock` answers: always success, or always `ENOLCK`.
const FLOCKS: [&str; 2] = ["0", "37"];

/// The program with `shim.rs` preloaded. Unless it is told otherwise, `flock` always succeeds.
pub fn shimmed(arguments: &[&str]) -> Command {
    static SHIM: LazyLock<PathBuf> = LazyLock::new(|| {
        let shim = Path::new(env!("CARGO_TARGET_TMPDIR")).join("shim.so");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tables/shim.rs");
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args(["--edition=2024", "--crate-type=cdylib", source, "-o"]).arg(&shim);
        assert!(rustc.status().unwrap().success());
        shim
    });
    let mut command = program();
    command.args(arguments).env("LD_PRELOAD", &*SHIM);
    command
}

/// The exit code and the messages of a short run on the table at `path`.
fn second(path: &str, flock: &str) -> (Option<i32>, String) {
    let ended =
        shimmed(&["run", "--table", path, "-n", "100"]).env("SHIM_FLOCK", flock).output().unwrap();
    (ended.status.code(), String::from_utf8(ended.stderr).unwrap())
}

fn assert_refused(path: &str, flock: &str) {
    let (code, said) = second(path, flock);
    assert!(code == Some(1) && said.contains("another run is writing"), "{path}: {said}");
}

fn lock_of(path: &str) -> PathBuf {
    Path::new(path).with_file_name(".table.sprague-lock")
}

/// A run with no end in sight, which has made a checkpoint. It is killed when this is dropped.
struct Endless(Child);

impl Endless {
    fn start(path: &str, flock: &str, window: bool) -> Self {
        // The first folds at once, and the second is slow, so that neither fills the disk.
        let kind = if window {
            &["0.106", "--window", "--depth", "64"][..]
        } else {
            &["0.06", "-n", "1e8"]
        };
        let mut run = shimmed(&[&["run", "--table", path, "--threads", "1"], kind].concat());
        run.env("SHIM_FLOCK", flock).stdout(Stdio::null()).stderr(Stdio::piped());
        let run = Self(run.spawn().unwrap());
        let has_begun = || {
            let info = json(&["info", "--table", path]);
            info["last_heap"].as_u64() > Some(100) && info["window"].is_object() == window
        };
        while !(Path::new(path).exists() && has_begun()) {
            sleep(Duration::from_millis(20));
        }
        run
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Suspends the run, and waits until all its threads stand still.
    fn suspend(&self) {
        self.signal("STOP");
        let is_stopped = |thread: fs::DirEntry| {
            fs::read_to_string(thread.path().join("stat")).is_ok_and(|line| line.contains(") T "))
        };
        while !fs::read_dir(format!("/proc/{}/task", self.0.id()))
            .unwrap()
            .flatten()
            .all(is_stopped)
        {
            sleep(Duration::from_millis(1));
        }
    }

    /// Suspends the run between two writes, at a moment when it has nothing left to commit.
    fn suspend_between_writes(&self, path: &str) {
        loop {
            self.suspend();
            let (bytes, threads) = (fs::read(path).unwrap(), format!("/proc/{}/task", self.0.id()));
            if bytes[..4096] == bytes[4096..8192] && fs::read_dir(threads).unwrap().count() <= 3 {
                return;
            }
            self.signal("CONT");
        }
    }

    /// Wakes the run, which must fail at its next checkpoint. Gives its messages.
    fn must_fail(mut self) -> String {
        self.signal("CONT");
        let said = std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap();
        assert_eq!(self.0.wait().unwrap().code(), Some(1), "{said}");
        said
    }
}

impl Drop for Endless {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// Makes the lock that of another node, which last touched it `age` ago.
fn move_to_another_node(path: &str, age: Duration) {
    let mut owner: Value = serde_json::from_slice(&fs::read(lock_of(path)).unwrap()).unwrap();
    owner["machine"] = "another node".into();
    // The writer may read its lock at any moment, so it is never emptied.
    let mut lock = File::options().write(true).open(lock_of(path)).unwrap();
    lock.write_all(format!("{:512}", owner.to_string()).as_bytes()).unwrap();
    lock.set_modified(SystemTime::now() - age).unwrap();
}

#[test]
fn a_second_writer_is_refused_until_the_first_is_killed() {
    for flock in FLOCKS {
        let ((folder, path), (_other, link)) = (scratch(), scratch());
        let mut first = Endless::start(&path, flock, true);
        first.suspend();
        std::os::unix::fs::symlink(&path, &link).unwrap();
        assert_refused(&path, flock);
        assert_refused(&link, flock);
        assert_eq!(json(&["info", "--table", &link])["running"], true);

        // A copy of the whole folder has the lock too, which says nothing of the copy.
        let (_copies, copy) = scratch();
        fs::copy(&path, &copy).and(fs::copy(lock_of(&path), lock_of(&copy))).unwrap();
        assert_eq!(second(&copy, flock).0, Some(0));

        // Its parent has not waited for it, so the dead process is still listed.
        first.0.kill().unwrap();
        assert_eq!(second(&link, flock), (Some(0), String::new()));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_writer_is_seen_through_a_hard_link_and_from_another_node() {
    let ((_folder, path), (_other, link)) = (scratch(), scratch());
    let _first = Endless::start(&path, "0", true);
    move_to_another_node(&path, Duration::ZERO);
    assert_refused(&path, "0");
    // Now and then the run puts a new file in its table's place, and nobody writes the old one.
    let (code, said) = loop {
        fs::hard_link(&path, &link).unwrap();
        let file = Handle::from_path(&link).unwrap();
        let ended = second(&link, "0");
        if Handle::from_path(&path).unwrap() == file {
            break ended;
        }
        fs::remove_file(&link).unwrap();
    };
    assert!(code == Some(1) && said.contains("another run is writing"), "{said}");
}

#[test]
fn a_writer_that_was_taken_for_dead_wakes_and_writes_nothing() {
    let (_folder, path) = scratch();
    let first = Endless::start(&path, "0", true);
    first.suspend_between_writes(&path);
    move_to_another_node(&path, Duration::from_secs(60));
    let last = json(&["info", "--table", &path])["last_heap"].as_u64().unwrap() + 1000;
    let next = shimmed(&["run", "--table", &path, "-n", &last.to_string()]).output().unwrap();
    assert!(next.status.success());
    let bytes = fs::read(&path).unwrap();
    assert!(first.must_fail().contains("nothing more is written"));
    assert!(fs::read(&path).unwrap() == bytes);
    assert_eq!(json(&["info", "--table", &path])["last_heap"], last);
}

#[test]
fn a_writer_whose_file_is_no_longer_its_own_writes_nothing() {
    let (_others, other) = scratch();
    stdout(&["run", "0.167", "-n", "1e5", "--table", &other]);
    let changes: [&dyn Fn(&str); 4] = [
        &|path| {
            fs::rename(path, format!("{path}.old")).unwrap();
            stdout(&["run", "0.167", "-n", "1000", "--table", path]);
            assert_undisturbed("0.167", path, 1000);
        },
        &|path| fs::remove_file(path).unwrap(),
        &|path| File::options().write(true).open(path).unwrap().set_len(8300).unwrap(),
        &|path| _ = fs::copy(&other, path).unwrap(),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        for window in [false, true] {
            let (_folder, path) = scratch();
            let first = Endless::start(&path, "0", window);
            first.suspend_between_writes(&path);
            change(&path);
            let files = || [path.clone(), format!("{path}.old")].map(|path| fs::read(path).ok());
            let before = files();
            first.must_fail();
            assert!(files()[0] == before[0], "{index}, {window}");
            assert!(
                files()[1].as_ref().map(|old| &old[..8192])
                    == before[1].as_ref().map(|old| &old[..8192])
            );
        }
    }
}
