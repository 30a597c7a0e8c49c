//! Reading the text files that users bring.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{Failure, Outcome};

/// The largest file that is read whole.
const MAX_BYTES: u64 = 2 << 30;

/// What messages call the file at `path`.
pub fn name(path: &Path) -> Cow<'_, str> {
    if path == Path::new("-") { "standard input".into() } else { path.to_string_lossy() }
}

/// The text of a file, or of standard input for `-`, with no byte-order mark and LF line ends.
pub fn read_text(path: &Path) -> Outcome<String> {
    let unreadable = |problem: &dyn std::fmt::Display| {
        Failure::usage(format!("cannot read {}: {problem}", name(path)))
    };
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).map_err(|error| unreadable(&error))?),
    };
    let mut bytes = Vec::new();
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(unreadable(&"it is larger than 2 GiB"));
    }
    decode(bytes).map_err(|problem| unreadable(&problem))
}

fn decode(bytes: Vec<u8>) -> Result<String, String> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = rest.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok().filter(|_| odd.is_empty()).ok_or("it is not valid UTF-16")
    };
    let mut text = match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [0x1f, 0x8b, ..] => return Err("it is compressed; unpack it with gunzip first".into()),
        _ => String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
            format!("line {line} is not UTF-8; save the file as UTF-8")
        })?,
    };
    if text.contains('\0') {
        return Err("it holds NUL bytes, so it is not text; save the file as UTF-8".into());
    }
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn marks_and_line_ends_are_removed() {
        for bytes in
            [&b"\xef\xbb\xbfa\r\nb"[..], b"a\rb", b"\xff\xfea\0\n\0b\0", b"\xfe\xff\0a\0\n\0b"]
        {
            assert_eq!(decode(bytes.to_vec()).as_deref(), Ok("a\nb"));
        }
        assert!(decode(b"a\n\xe9".to_vec()).unwrap_err().contains("line 2"));
    }
}
