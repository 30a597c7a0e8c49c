//! Counts and times as people type them, and numbers as people read them.

use std::time::Duration;

use crate::text::number::{digits, typed};

/// Reads `1000000`, `1_000_000`, `1,000,000`, `1e6`, `2.5e6`, `2^20` or `2^64-1`, exactly.
pub fn count(text: &str) -> Result<u64, String> {
    let text = text.trim();
    let bad = || format!("`{text}` is not a count; write it like 1000000, 1_000_000, 1e6 or 2^20");
    let (term, change) = match text.rfind(['+', '-']).filter(|_| text.contains('^')) {
        Some(at) => {
            let change = digits(text[at + 1..].trim()).ok_or_else(bad)?;
            (text[..at].trim(), if text[at..].starts_with('-') { -change } else { change })
        }
        None => (text, 0),
    };
    let count = typed(term).ok_or_else(bad)?.saturating_add(change);
    u64::try_from(count).map_err(|_| format!("`{text}` is outside the range 0 to 2^64 - 1"))
}

/// Reads `90`, `90s`, `500ms`, `15m`, `1.5h`, `2d` or `1h30m`.
pub fn duration(text: &str) -> Result<Duration, String> {
    let bad = || format!("`{text}` is not a time; write it like 90s, 15m, 8h or 2d");
    let numeric = |c: char| c.is_ascii_digit() || c == '.';
    let lower = text.trim().to_lowercase();
    let (mut rest, mut seconds) = (lower.as_str(), 0.0);
    loop {
        let (number, tail) = rest.split_at(rest.find(|c| !numeric(c)).unwrap_or(rest.len()));
        let (unit, tail) = tail.split_at(tail.find(numeric).unwrap_or(tail.len()));
        let unit = match unit.trim() {
            "" if number == lower => 1.0,
            "ms" => 0.001,
            "s" | "sec" | "second" | "seconds" => 1.0,
            "m" | "min" | "minute" | "minutes" => 60.0,
            "h" | "hour" | "hours" => 3600.0,
            "d" | "day" | "days" => 86_400.0,
            _ => return Err(bad()),
        };
        seconds += unit * number.parse::<f64>().map_err(|_| bad())?;
        rest = tail;
        if rest.is_empty() {
            // A century is as good as for ever, and can be added to any instant.
            return Ok(Duration::from_secs_f64(seconds.min(3e9)));
        }
    }
}

/// Reads `500MB`, `1.5G` or `2 GiB`.
pub fn size(text: &str) -> Result<usize, String> {
    let bad = || format!("`{text}` is not a size; write it like 500MB or 16GB");
    let lower = text.trim().to_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).ok_or_else(bad)?);
    let unit = unit.strip_suffix('b').unwrap_or(unit);
    let (prefix, base) = unit.strip_suffix('i').map_or((unit, 1000_f64), |prefix| (prefix, 1024.0));
    let power =
        ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix).ok_or_else(bad)?;
    let number =
        number.trim().parse::<f64>().ok().filter(|&number| number > 0.0).ok_or_else(bad)?;
    Ok((number * base.powi(power as i32)) as usize)
}

/// Writes `1234567` as `1,234,567`.
pub fn grouped(number: impl Into<u128>) -> String {
    thousands::Separable::separate_with_commas(&number.into())
}

/// Writes `1 game` or `1,024 games`.
pub fn counted(count: usize, thing: &str) -> String {
    format!("{} {thing}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_exactly() {
        for text in ["1000000", "1_000_000", "1,000,000", "1e6", "1E+6", "0.1e7", "10^6", " 1.0e6 "]
        {
            assert_eq!(count(text), Ok(1_000_000), "{text}");
        }
        assert_eq!(count("2^64 - 1"), Ok(u64::MAX));
        assert_eq!(count("1.000000000000000001e18"), Ok(1_000_000_000_000_000_001));
        for text in ["", "-1", "1.5", "1.25e1", "1,5", "2^64", "1e99", "9^99999999999", "1e", "x"] {
            assert!(count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times_need_known_units() {
        for text in ["5400", "90m", "1.5h", "1h30m", "90 min"] {
            assert_eq!(duration(text), Ok(Duration::from_secs(5400)), "{text}");
        }
        for text in ["", "h", "-1s", "1h30", "3 weeks"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn thousands_are_grouped() {
        let texts = [0u64, 999, 1000, 123_456, 1_234_567].map(grouped);
        assert_eq!(texts, ["0", "999", "1,000", "123,456", "1,234,567"]);
    }

    #[test]
    fn sizes_need_a_unit() {
        for text in ["1500MB", "1.5G", " 1.5 gb", "1500000k", "1500000000B"] {
            assert_eq!(size(text), Ok(1_500_000_000), "{text}");
        }
        assert_eq!(size("2GiB"), Ok(1 << 31));
        for text in ["", "2", "GB", "-1GB", "0MB", "2 bits"] {
            assert!(size(text).is_err(), "{text}");
        }
    }
}
