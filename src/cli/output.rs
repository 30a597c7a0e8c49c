//! Printing answers, and writing files.

use std::fs::File;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{self, Path};

use same_file::Handle;
use serde_json::Value;
use sprague::{Error, Run, Settings};

use super::{Failure, Outcome};

/// Standard output. Write to it with `writeln!(..)?`: `println!` panics on a closed pipe.
pub type Out = BufWriter<StdoutLock<'static>>;

/// Prints one line of JSON.
pub fn json(out: &mut Out, answer: &impl serde::Serialize) -> Outcome {
    serde_json::to_writer(&mut *out, answer).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

/// One JSON object with the keys of all `objects`, in order.
pub fn joined(objects: impl IntoIterator<Item = Value>) -> Value {
    let keys = objects.into_iter().filter_map(|object| match object {
        Value::Object(keys) => Some(keys),
        _ => None,
    });
    Value::Object(keys.flatten().collect())
}

/// A file that a command is to write. Neither its input nor a table of nim-values can be one.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    path: &'a Path,
    input: Option<&'a Path>,
}

impl<'a> Target<'a> {
    /// Checks `path`, so make this before any work is done. An `input` of `-` is standard input.
    pub fn new(path: &'a Path, input: Option<&'a Path>) -> Outcome<Self> {
        let target = Self { path, input };
        target.check().map(|()| target)
    }

    /// Refuses to destroy anything. It is asked again before writing, since work may make a table.
    pub fn check(self) -> Outcome {
        let is_table = || {
            matches!(Run::load(self.path, &Settings::default()), Ok(_) | Err(Error::Damaged { .. }))
        };
        let problem = if self.path.is_file() && is_table() {
            "it is a table of nim-values, which that would destroy"
        } else if self.input.is_some_and(|input| self.is(input)) {
            "that would overwrite the input; name another file"
        } else {
            return Ok(());
        };
        Err(Failure::usage(format!("cannot write {}: {problem}", self.path.display())))
    }

    fn is(self, input: &Path) -> bool {
        let is_stdin = input == Path::new("-");
        // To open a pipe or a device may block, and nothing in it can be lost.
        if !self.path.is_file() || !is_stdin && !input.is_file() {
            let is_same_name = path::absolute(self.path).ok() == path::absolute(input).ok();
            return is_same_name && !self.path.exists();
        }
        let input = if is_stdin { Handle::stdin() } else { Handle::from_path(input) };
        input.is_ok_and(|input| Handle::from_path(self.path).is_ok_and(|file| file == input))
    }

    /// Writes the whole file.
    pub fn write(self, contents: impl AsRef<[u8]>) -> Outcome {
        self.write_with(|file| file.write_all(contents.as_ref()))
    }

    /// The same, for contents that come piece by piece.
    pub fn write_with(self, fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Outcome {
        self.check()?;
        let written = File::create(self.path).map(BufWriter::new).and_then(|mut file| {
            fill(&mut file)?;
            file.flush()
        });
        written.map_err(|error| {
            Failure::fault(format!("cannot write {}: {error}", self.path.display()))
        })
    }
}
