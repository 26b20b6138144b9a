//! Figures as a designer would say them.

use scn_diagnostic::join_and;
use scn_playtest::Searched;
use scn_playtest::stats::Estimate;

/// "71%". Only none and all are 0% and 100%.
pub fn percent(rate: f64) -> String {
    match 100.0 * rate {
        share if share > 0.0 && share < 0.5 => "under 1%".to_owned(),
        share if (99.5..100.0).contains(&share) => "over 99%".to_owned(),
        share => format!("{share:.0}%"),
    }
}

/// "71% (69 to 73)", with a decimal where the interval is narrow.
pub fn rate(rate: Estimate) -> String {
    let decimals = usize::from(rate.high - rate.low < 0.03);
    let [value, low, high] = [rate.value, rate.low, rate.high].map(|share| 100.0 * share);
    format!("{value:.decimals$}% ({low:.decimals$} to {high:.decimals$})")
}

/// With no more decimals than it needs, and at most two.
pub fn number(value: f64) -> String {
    let text = format!("{value:.2}");
    let text = text.trim_end_matches('0').trim_end_matches('.');
    if text == "-0" { "0" } else { text }.to_owned()
}

/// "10,000".
pub fn count(number: u64) -> String {
    let digits: Vec<char> = number.to_string().chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(",")
}

pub fn games(number: u64) -> String {
    format!("{} game{}", count(number), if number == 1 { "" } else { "s" })
}

/// How much of each seat's play was really search. None if no decision was put to it.
pub fn searching<'a>(seats: impl Iterator<Item = (&'a str, Searched)>) -> Option<String> {
    let (mut shares, mut made_all) = (Vec::new(), true);
    for (name, searched @ Searched { asked, made, .. }) in seats {
        let Some(share) = searched.share() else { continue };
        shares.push(format!("{} for {name} ({} of {})", percent(share), count(made), count(asked)));
        made_all &= made == asked;
    }
    let rest = if made_all { "" } else { " The bot that it starts from made the rest." };
    (!shares.is_empty()).then(|| format!("Decisions made by search: {}.{rest}", join_and(shares)))
}

/// The first few in quotes, and how many more there are.
pub fn quoted_names(names: &[&str]) -> String {
    const LISTED: usize = 6;
    let more = (names.len() > LISTED).then(|| format!("{} more", names.len() - LISTED));
    join_and(names.iter().take(LISTED).map(|name| format!("\"{name}\"")).chain(more))
}

/// A word of a command line, quoted if a shell would need that.
pub fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-=./:,%+".contains(c);
    match word.chars().all(is_plain) && !word.is_empty() {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
