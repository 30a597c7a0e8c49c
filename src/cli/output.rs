//! Printing answers.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;

use serde_json::Value;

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

/// Writes a whole file.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Outcome {
    std::fs::write(path, contents).map_err(cannot_write(path))
}

/// An adapter for `map_err` that names the file.
pub fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Failure {
    move |error| Failure::fault(format!("cannot write {}: {error}", path.display()))
}
