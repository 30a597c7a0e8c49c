//! Whole numbers as programs write them, and as people type them.

/// Reads `995`, `995.0`, `995,00`, `12,995`, `9.95e+02` or `1e3`.
///
/// There is none for `1.000`, which may be one or a thousand.
pub(crate) fn whole(text: &str) -> Option<i128> {
    let text = Some(text.trim()).filter(|text| text.len() < 100)?;
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let (mantissa, shift) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<u8>().ok()?.into())),
        None => (text, None),
    };
    let (head, tail) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let groups = || text.split([',', ' ', '\u{a0}', '\u{202f}']);
    let may_be_grouped = |head: &str| shift.is_none() && head != "0" && head.len() <= 3;
    let is_grouped = groups().count() > 1 && groups().skip(1).all(|group| group.len() == 3);
    if is_grouped && groups().next().is_some_and(may_be_grouped) {
        return groups().collect::<String>().parse().ok();
    }
    if head.is_empty() || may_be_grouped(head) && tail.len() == 3 {
        return None;
    }
    let (digits, shift) = (tail.trim_end_matches('0'), shift.unwrap_or(0));
    (digits.len() <= shift).then(|| format!("{head}{digits:0<shift$}").parse().ok())?
}

/// Reads `1000`, `1_000`, `1e3` or `10^3`. It saturates.
pub(crate) fn typed(term: &str) -> Option<i128> {
    let power = |base: i128, exponent: i128| base.saturating_pow(exponent.min(200) as u32);
    if let Some((base, exponent)) = term.split_once('^') {
        return Some(power(digits(base.trim())?, digits(exponent.trim())?));
    }
    let Some((mantissa, exponent)) = term.split_once(['e', 'E']) else { return digits(term) };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let exponent = digits(exponent.strip_prefix('+').unwrap_or(exponent))? - fraction.len() as i128;
    let mantissa = digits(&format!("{whole}{fraction}"))?;
    (exponent >= 0).then(|| mantissa.saturating_mul(power(10, exponent)))
}

/// Decimal digits with underscores anywhere, or commas between thousands. It saturates.
pub(crate) fn digits(text: &str) -> Option<i128> {
    let grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    if !grouped || !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    text.chars().filter(|c| !"_,".contains(*c)).try_fold(0i128, |number, c| {
        Some(number.saturating_mul(10).saturating_add(c.to_digit(10)?.into()))
    })
}

#[cfg(test)]
mod tests {
    use super::whole;

    #[test]
    fn numbers_are_read_only_if_they_are_whole_and_plain() {
        for text in ["1990", "1990.0", "1990,00", "1990.000", "1,990", "1\u{a0}990", "1.99e+03"] {
            assert_eq!(whole(text), Some(1990), "{text}");
        }
        assert_eq!(["0E+00", "1e3", "1e99", "1e-3"].map(whole), [Some(0), Some(1000), None, None]);
        for text in ["1.995", "1.000", "1995.5", "1.95e+01", "1,99", "x.0", "1 0", "e1", ""] {
            assert_eq!(whole(text), None, "{text}");
        }
    }
}
