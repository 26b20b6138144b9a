//! Numbers as people type them in cells.

use scn_ir::Fraction;

pub enum Unreadable {
    NoNumber,
    /// `1,200`, which could be either of these.
    Ambiguous([String; 2]),
}

/// `12`, `-1`, `1,5`, `1 200.5`, `2.5E1`, `1/2`, `1 1/2`, `1½` or `50%`.
///
/// Where commas part the cells, a spreadsheet writes decimals with a point.
pub fn parse(text: &str, has_decimal_point: bool) -> Result<Fraction, Unreadable> {
    let text = text.trim().replace('½', " 1/2").replace('¼', " 1/4").replace('¾', " 3/4");
    let (sign, text) = match text.strip_prefix(['-', '−', '–']) {
        Some(rest) => (-1, rest),
        None => (1, text.strip_prefix('+').unwrap_or(&text)),
    };
    let (text, per) = text.strip_suffix('%').map_or((text.trim(), 1), |rest| (rest.trim(), 100));
    let parts = match text.split_once('/') {
        Some((above, below)) => common_fraction(above.trim(), below.trim()),
        None => {
            check_marks(text, has_decimal_point)?;
            decimal(text)
        }
    };
    let fraction =
        parts.and_then(|(above, below)| Fraction::nearest(sign * above, below.checked_mul(per)?));
    fraction.ok_or(Unreadable::NoNumber)
}

fn digits(text: &str) -> Option<i64> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

fn common_fraction(above: &str, below: &str) -> Option<(i64, i64)> {
    let (whole, above) = above.split_once(' ').unwrap_or(("0", above));
    let below = digits(below)?;
    Some((digits(whole)?.checked_mul(below)?.checked_add(digits(above.trim())?)?, below))
}

/// One mark before three digits parts thousands in some countries, and decimals in others.
fn check_marks(text: &str, has_decimal_point: bool) -> Result<(), Unreadable> {
    let Some((before, after)) = text.split_once([',', '.']) else { return Ok(()) };
    let is_decimal = has_decimal_point && text.contains('.') && !after.ends_with('0');
    if is_decimal || after.len() != 3 || digits(after).is_none() || !is_first_group(before) {
        return Ok(());
    }
    let decimal = match format!("{before}.{after}") {
        padded if after.ends_with('0') => {
            padded.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        short => format!("{short}0"),
    };
    Err(Unreadable::Ambiguous([format!("{before}{after}"), decimal]))
}

fn is_first_group(text: &str) -> bool {
    text.len() <= 3 && !text.starts_with('0') && digits(text).is_some()
}

fn decimal(text: &str) -> Option<(i64, i64)> {
    let (text, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    // The last mark parts the decimals, unless there are more like it.
    let mark = text.chars().rfind(|c| [',', '.'].contains(c));
    let mark = mark.filter(|&mark| text.matches(mark).count() == 1);
    let (whole, decimals) = mark.and_then(|mark| text.split_once(mark)).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split([',', '.', ' ', '\'']).collect();
    let is_grouped = is_first_group(groups[0]) && groups[1..].iter().all(|group| group.len() == 3);
    let number =
        digits(&(groups.concat() + decimals)).filter(|_| groups.len() == 1 || is_grouped)?;
    let shift = i64::from(exponent.parse::<i8>().ok()?) - decimals.len() as i64;
    let scale = 10_i64.checked_pow(shift.unsigned_abs().try_into().ok()?)?;
    Some(if shift < 0 { (number, scale) } else { (number.checked_mul(scale)?, 1) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, has_decimal_point: bool) -> String {
        match parse(text, has_decimal_point) {
            Ok(number) => number.to_string(),
            Err(Unreadable::NoNumber) => "no".to_owned(),
            Err(Unreadable::Ambiguous(ways)) => ways.join(" or "),
        }
    }

    #[test]
    fn the_ways_of_writing_a_number() {
        for (text, number) in [
            ("12.0", "12"),
            ("+1", "1"),
            ("−1,5", "-3/2"),
            (".5", "1/2"),
            ("0,125", "1/8"),
            ("1.25E+1", "25/2"),
            ("1 1/2", "3/2"),
            ("2½", "5/2"),
            ("½", "1/2"),
            ("50 %", "1/2"),
            ("0.333333333333333", "1/3"),
            ("1 200", "1200"),
            ("1.200,5", "2401/2"),
            ("1,200.5", "2401/2"),
            ("1,200,000", "1200000"),
            ("1,200", "1200 or 1.2"),
            ("1.125", "1125 or 1.1250"),
        ] {
            assert_eq!(read(text, false), number, "{text}");
        }
        assert_eq!([read("1.125", true), read("1.000", true)], ["9/8", "1000 or 1"]);
        for text in
            ["", "-", "NaN", "inf", "1 2", "1,2,3", "3-4", "1/0", "1e99", "9999999999", "--1", "$5"]
        {
            assert_eq!(read(text, false), "no", "{text}");
        }
    }
}
