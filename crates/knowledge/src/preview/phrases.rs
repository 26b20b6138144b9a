//! Effects in words. No sentence needs to know whether a title of a side or a kind is a plural.

use std::collections::BTreeMap;

use scn_diagnostic::{join_and, join_or};
use scn_ir::*;
use scn_machine::state::Namer;

use super::effects::{Change, Subject};
use super::rehearsal::as_number;

/// More units than this are counted by kind, and more amounts are given as a range.
const MOST_LISTED: usize = 3;

/// The weight of each amount.
type Amounts = BTreeMap<i64, f64>;

pub struct Phrases<'a> {
    pub program: &'a Program,
    /// Of the world before the order.
    pub namer: Namer<'a>,
    pub read: &'a dyn Fn(FieldId, i64) -> i64,
    /// The side that gives the order.
    pub side: i64,
}

/// A title as it reads in the middle of a sentence. Initials keep their capitals.
pub fn in_sentence(title: &str) -> String {
    let mut letters = title.chars();
    match letters.next() {
        Some(first) if !letters.clone().any(char::is_uppercase) => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => title.to_owned(),
    }
}

fn is_plural(noun: &str) -> bool {
    noun.ends_with('s') && !["ss", "us", "is"].iter().any(|ending| noun.ends_with(ending))
}

/// Whether a title, such as "fatigued", can follow "is".
fn is_state(title: &str) -> bool {
    !title.contains(' ')
        && ["ed", "ing", "ent", "en", "al", "y"].iter().any(|it| title.ends_with(it))
}

impl Phrases<'_> {
    fn title(&self, field: FieldId) -> String {
        in_sentence(self.program.title_of(self.program[field].rule))
    }

    fn side_title(&self, side: i64) -> String {
        match self.namer.show(&Type::Side, side) {
            _ if side == NONE => "no side".to_owned(),
            title => title.strip_prefix("The ").map_or(title.clone(), |rest| format!("the {rest}")),
        }
    }

    /// "2", "1 or 2", or "1 to 6" with the mean to go after it.
    fn amounts(&self, ty: &Type, amounts: &Amounts) -> (String, String) {
        let number = |raw: i64| match ty {
            Type::Fraction => as_number(Fraction::unpack(raw)),
            Type::Length => raw as f64 / INCH as f64,
            _ => raw as f64,
        };
        let mut sorted: Vec<i64> = amounts.keys().copied().collect();
        sorted.sort_by(|&a, &b| number(a).total_cmp(&number(b)));
        let words: Vec<String> = sorted.iter().map(|&raw| self.namer.show(ty, raw)).collect();
        let ([least, .., most], true) = (&words[..], words.len() > MOST_LISTED) else {
            return (join_or(&words), String::new());
        };
        let sum: f64 = amounts.iter().map(|(&raw, weight)| number(raw) * weight).sum();
        let mean = (10.0 * sum / amounts.values().sum::<f64>()).round() / 10.0;
        let unit = if *ty == Type::Length { "in" } else { "" };
        (format!("{least} to {most}"), format!(" ({mean}{unit} on average)"))
    }

    /// Some units by name, or if they are many by their number of each kind.
    fn units(&self, units: &[(i64, &str)]) -> String {
        if units.len() <= MOST_LISTED {
            return join_and(units.iter().map(|&(id, _)| self.namer.unit(id)));
        }
        let mut kinds: Vec<(&str, usize)> = Vec::new();
        for &(_, title) in units {
            match kinds.iter_mut().find(|(other, _)| *other == title) {
                Some((_, count)) => *count += 1,
                None => kinds.push((title, 1)),
            }
        }
        let counted = |&(title, count): &(&str, usize)| match count {
            1 => title.to_owned(),
            _ => format!("{count} × {title}"),
        };
        match kinds.len() {
            1 => format!("{} units ({})", units.len(), kinds[0].0),
            2..=MOST_LISTED => {
                format!("{} units ({})", units.len(), join_and(kinds.iter().map(counted)))
            }
            _ => format!("{} units", units.len()),
        }
    }

    /// Of units that are each given with the title of their kind.
    pub fn of_units(&self, units: &[(i64, &str)], change: &Change, amounts: &Amounts) -> String {
        format!("{} {}", self.units(units), self.predicate(change, Some(amounts), units.len() > 1))
    }

    /// Of a side's units, where `counts` are how many of them it befalls.
    pub fn of_some_units(&self, side: i64, change: &Change, counts: &Amounts) -> String {
        let (count, mean) = self.amounts(&Type::Int, counts);
        let whose = if side == self.side {
            "your units".to_owned()
        } else {
            format!("the units of {}", self.side_title(side))
        };
        format!("{count} of {whose} {}{mean}", self.predicate(change, None, count != "1"))
    }

    fn predicate(&self, change: &Change, amounts: Option<&Amounts>, are_many: bool) -> String {
        let (s, is, its) = if are_many { ("", "are", "their") } else { ("s", "is", "its") };
        let only = amounts.filter(|it| it.len() == 1).and_then(|it| it.keys().next().copied());
        match change {
            Change::Removed(fate) => format!("{is} {}", fate.unwrap_or("removed from play")),
            Change::Joins(side) => format!("join{s} {}", self.side_title(*side)),
            Change::Shifts(field, is_rise) => {
                let (verb, title) = (if *is_rise { "gain" } else { "lose" }, self.title(*field));
                let Some(amounts) = amounts else { return format!("{verb}{s} {title}") };
                let ((count, mean), each) =
                    (self.amounts(&Type::Int, amounts), if are_many { " each" } else { "" });
                let noun = match title.strip_suffix('s').filter(|_| is_plural(&title)) {
                    Some(one) if count == "1" && !one.ends_with("ie") && !one.ends_with("se") => {
                        one.to_owned()
                    }
                    Some(_) if count != "1" => title,
                    _ => format!("in {title}"),
                };
                format!("{verb}{s} {count} {noun}{each}{mean}")
            }
            Change::Becomes(field, value) => match (self.title(*field), value) {
                (title, value) if self.program[*field].ty == Type::Bool => {
                    let state =
                        if is_state(&title) { title } else { format!("marked \"{title}\"") };
                    format!("{is} {} {state}", if value.is_some() { "now" } else { "no longer" })
                }
                (title, value) if [" by", " for", " to"].iter().any(|it| title.ends_with(it)) => {
                    match value {
                        Some(value) => format!("{is} now {title} {value}"),
                        None => format!("{is} no longer {title} anything"),
                    }
                }
                (title, Some(value)) => format!(
                    "now {} {value} as {its} {title}",
                    if are_many { "have" } else { "has" }
                ),
                (title, None) => format!("lose{s} {its} {title}"),
            },
            Change::Revealed => format!("{is} revealed"),
            Change::Hidden => format!("{is} hidden"),
            Change::Masked => format!("{is} masked"),
            Change::Leaves => format!("leave{s} the map"),
            Change::Enters => match only {
                Some(at) => format!("{is} placed at {}", self.namer.position(at)),
                None => format!("{is} placed on the map"),
            },
            _ => match (
                self.program.is_on_table(),
                only,
                amounts.and_then(|it| it.keys().next_back()),
            ) {
                (true, Some(length), _) => format!("move{s} {}", self.distance(length)),
                (true, None, Some(&most)) => format!("move{s} up to {}", self.distance(most)),
                (false, Some(to), _) => format!("move{s} to {}", self.namer.position(to)),
                _ => format!("move{s}"),
            },
        }
    }

    /// To the nearest tenth of an inch.
    fn distance(&self, length: i64) -> String {
        let tenth = INCH / 10;
        self.namer.show(&Type::Length, ((length + tenth / 2) / tenth).max(1) * tenth)
    }

    /// Of the game, a side or a place.
    pub fn of_other(&self, subject: Subject, change: &Change, amounts: &Amounts) -> String {
        let (Subject::Side(owner) | Subject::Place(owner)) = subject else {
            return self.of_game(change, amounts);
        };
        let is_place = matches!(subject, Subject::Place(_));
        let name =
            if is_place { self.namer.show(&Type::Place, owner) } else { self.side_title(owner) };
        let count = || self.amounts(&Type::Int, amounts);
        match change {
            Change::Scores(is_gain) => {
                let (points, mean) = self.amounts(&Type::Fraction, amounts);
                let verb = match (is_gain, points == "1") {
                    (true, true) => "point is scored for",
                    (true, false) => "points are scored for",
                    (false, true) => "point is taken from",
                    (false, false) => "points are taken from",
                };
                format!("{points} {verb} {name}{mean}")
            }
            Change::Passes(seat) => {
                format!("command of {name} passes to {}", self.side_title(*seat))
            }
            Change::Created(kind) => {
                let title = self.program.kinds.get(*kind as usize).map_or("unit", |it| &it.title);
                let whose = if owner == NONE { String::new() } else { format!(" for {name}") };
                match count() {
                    (count, _) if count == "1" => format!("new in play{whose}: {title}"),
                    (count, mean) => format!("new in play{whose}: {count} × {title}{mean}"),
                }
            }
            Change::CardGained(pile, card) | Change::CardLost(pile, card) => {
                let verb = if matches!(change, Change::CardGained(..)) { "gains" } else { "loses" };
                let (count, pile) = (count().0, self.namer.pile(*pile));
                let cards =
                    match self.program.card(card.0.into()).map(|_| &self.program[*card].title) {
                        Some(title) if !self.is_family(*card) && count == "1" => title.clone(),
                        Some(title) if !self.is_family(*card) => format!("{count} × {title}"),
                        _ => format!(
                            "{count} {}{}",
                            self.program.card_word(*card),
                            if count == "1" { "" } else { "s" }
                        ),
                    };
                format!("{pile} {verb} {cards}")
            }
            Change::Becomes(field, _) if self.program[*field].ty == Type::Bool => {
                let is_own = !is_place && owner == self.side;
                format!(
                    "{} {}",
                    if is_own { "you" } else { &name },
                    self.predicate(change, None, is_own)
                )
            }
            _ => self.of_field(change, amounts, owner, |title| {
                match is_place || owner != self.side {
                    true => format!("the {title} of {name}"),
                    false => format!("your {title}"),
                }
            }),
        }
    }

    /// Whether it stands for any card that the seat does not see.
    fn is_family(&self, card: KindId) -> bool {
        self.program.kinds.iter().filter(|kind| kind.lineage.contains(&card)).count() > 1
    }

    fn of_game(&self, change: &Change, amounts: &Amounts) -> String {
        match change {
            Change::Ends(ending, winners) => {
                let title = self.program.title_of(self.program[*ending].rule);
                let title =
                    if title.is_empty() { String::new() } else { format!(" (\"{title}\")") };
                match winners.as_deref() {
                    Some("") => format!("the game ends{title} with no winner"),
                    Some(winners) => format!("the game ends{title}, won by {winners}"),
                    None => format!("the game ends{title}"),
                }
            }
            Change::Learnt(secret) => format!("you learn {secret}"),
            Change::EndsTurn => "the turn ends".to_owned(),
            _ => self.of_field(change, amounts, 0, |title| title.to_owned()),
        }
    }

    fn of_field(
        &self,
        change: &Change,
        amounts: &Amounts,
        owner: i64,
        named: impl Fn(&str) -> String,
    ) -> String {
        let (Change::Shifts(field, _) | Change::Becomes(field, _)) = *change else {
            return String::new();
        };
        let (title, ty) = (self.title(field), &self.program[field].ty);
        let (name, [goes, is]) =
            (named(&title), if is_plural(&title) { ["go", "are"] } else { ["goes", "is"] });
        match change {
            Change::Becomes(_, value) if *ty == Type::Bool => {
                format!(
                    "\"{}\" {}",
                    capitalised(&name),
                    if value.is_some() { "now holds" } else { "no longer holds" }
                )
            }
            Change::Becomes(_, value) => {
                format!("{name} {is} now {}", value.as_deref().unwrap_or("none"))
            }
            _ => {
                let (from, (to, mean)) =
                    (self.namer.show(ty, (self.read)(field, owner)), self.amounts(ty, amounts));
                let to = if mean.is_empty() {
                    to
                } else {
                    format!("between {}", to.replace(" to ", " and "))
                };
                format!("{name} {goes} from {from} to {to}{mean}")
            }
        }
    }
}
