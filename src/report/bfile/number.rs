//! The numbers of a b-file, as programs write them.

use crate::report::Sequence;

/// A whole number as programs write it: `995`, `995.0`, `995,00`, `12,995`, `9.95e+02` or `1e3`.
///
/// There is none for `1.000`, which may be one or a thousand, or for `1.2e+11`, which is rounded.
pub(super) fn whole(text: &str) -> Option<i128> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let (text, shift) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<usize>().ok()?)),
        None => (text, None),
    };
    if let (Ok(mantissa), Some(shift)) = (text.parse::<i128>(), shift) {
        return mantissa.checked_mul(10i128.checked_pow(shift.try_into().ok()?)?);
    }
    let (head, tail) = text.split_once(['.', ',', ' ', '\u{a0}', '\u{202f}'])?;
    let groups = || text.split([',', ' ', '\u{a0}', '\u{202f}']);
    let may_be_grouped = shift.is_none() && head != "0" && head.len() <= 3;
    if may_be_grouped && groups().count() > 1 && groups().skip(1).all(|group| group.len() == 3) {
        return groups().collect::<String>().parse().ok();
    }
    let (digits, zeros) = tail.split_at_checked(shift.unwrap_or(0))?;
    let is_exact = zeros.bytes().all(|byte| byte == b'0') && !(may_be_grouped && tail.len() == 3);
    let has_point = text[head.len()..].starts_with(['.', ',']);
    format!("{head}{digits}").parse().ok().filter(|_| is_exact && has_point)
}

/// The only negative term is the -1 that the OEIS writes where there is no such heap.
pub(super) fn as_term(number: i128) -> Option<u128> {
    if number == -1 { Some(Sequence::NO_HEAP) } else { number.try_into().ok() }
}

#[cfg(test)]
mod tests {
    use super::whole;

    #[test]
    fn numbers_are_read_only_if_they_are_exact_and_plain() {
        for text in ["1995", "1995.0", "1995,00", "1995.000", "1,995", "1\u{a0}995", "1.995000e+03"]
        {
            assert_eq!(whole(text), Some(1995), "{text}");
        }
        assert_eq!(["0E+00", "1e3", "1e99", "1e-3"].map(whole), [Some(0), Some(1000), None, None]);
        for text in ["1.995", "1.000", "1995.5", "1.9e+03", "1,99", "x.0", "1 0", ""] {
            assert_eq!(whole(text), None, "{text}");
        }
    }
}
