//! A request for a b-file.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use pyo3::prelude::*;
use sprague::report::{Format, Listing, Sequence};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    path: PathBuf,
    pub first: u64,
    pub last: u64,
    offset: Option<i128>,
    heaps_with: Option<u128>,
    records: Option<String>,
    comment: String,
}

impl Request {
    pub fn listing(&self) -> Listing {
        let sequence = match (self.heaps_with, self.records.as_deref()) {
            (Some(value), _) => Sequence::HeapsWith(value),
            (None, Some("heaps")) => Sequence::RecordHeaps,
            (None, Some(_)) => Sequence::RecordValues,
            (None, None) => Sequence::Values,
        };
        let mut listing = Listing::new(Format::Bfile).sequence(sequence);
        if sequence != Sequence::Values {
            listing = listing.comment(&format!("No heap past {} was looked at.", self.last));
        }
        if let Some(offset) = self.offset {
            listing = listing.offset(offset);
        }
        listing.comment(&self.comment)
    }

    pub fn create(&self) -> PyResult<File> {
        File::create(&self.path).map_err(|error| {
            let message = format!("cannot write {}: {error}", self.path.display());
            io::Error::new(error.kind(), message).into()
        })
    }
}
