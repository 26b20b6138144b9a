//! A cell's text as a value of its field's type.

use scn_diagnostic::{Code, Diagnostic, Span, closest, join_or};
use scn_syntax::ast::{Decimal, Expr, ExprKind, Faces, LengthUnit, Operator, TextPart, TypeName};
use scn_syntax::normalised;

use super::catalogue::Choices;
use super::columns::length_unit;
use super::names::loosely;
use super::numbers::{self, Unreadable};

type Read<T> = Result<T, Box<Diagnostic>>;

/// Longer dice than this are a mistake, and not worth parsing.
const LONGEST_DICE: usize = 100;

const MOST_COPIES: usize = 20;

/// Reads the cells of one column.
pub struct CellReader {
    pub ty: TypeName,
    /// The values of a type whose values are names.
    pub choices: Option<Choices>,
    /// That of a length which gives none.
    pub unit: Option<LengthUnit>,
    pub has_decimal_point: bool,
}

impl CellReader {
    pub fn is_of_one_number(&self) -> bool {
        let is_number = matches!(&*self.ty.name.text, "int" | "fraction" | "length" | "dice");
        is_number && !self.ty.list && self.choices.is_none()
    }

    pub fn read(&self, text: &str, span: Span) -> Read<Expr> {
        let kind = match self.ty.list {
            true if is_nothing(text) => ExprKind::List(Vec::new()),
            true => {
                let items = self.items(text, span)?.into_iter().map(|item| self.value(item, span));
                ExprKind::List(
                    items.map(|kind| Ok(Expr { kind: kind?, span })).collect::<Read<_>>()?,
                )
            }
            false => self.value(text, span)?,
        };
        Ok(Expr { kind, span })
    }

    /// Semicolons and line ends part a list, or where there are none, commas. Slashes part names too.
    fn items<'t>(&self, text: &'t str, span: Span) -> Read<Vec<&'t str>> {
        let text = text.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(text);
        let is_name =
            |text: &str| self.choices.as_ref().is_some_and(|it| it.contains_key(&loosely(text)));
        let joins_digits =
            |pair: &[u8]| pair[1] == b',' && pair[0].is_ascii_digit() && pair[2].is_ascii_digit();
        let has_decimals = matches!(self.ty.name.text.as_str(), "fraction" | "length");
        let items: Vec<&str> = match text.contains([';', '\n', '|']) {
            true => text.split([';', '\n', '|']).collect(),
            false if has_decimals && text.as_bytes().windows(3).any(joins_digits) => {
                let message =
                    format!("in `{text}`, a comma could part the list or be a decimal comma");
                return Err(mistake(
                    span,
                    message,
                    "part the list with semicolons, as in `1,5; 2`",
                ));
            }
            false if self.choices.is_some() => vec![text],
            false => text.split(',').collect(),
        };
        // A name can have these in it.
        let split = |items: Vec<&'t str>, marks: &[char]| -> Vec<&'t str> {
            let is_whole = |item: &str| {
                self.choices.is_none() || (is_name(item) && !item.split(marks).all(is_name))
            };
            let parts = |item: &'t str| {
                if is_whole(item) { vec![item] } else { item.split(marks).collect() }
            };
            items.into_iter().flat_map(parts).collect()
        };
        let mut all = Vec::new();
        for item in split(split(items, &[',']), &['/', '+', '&']).into_iter().map(str::trim) {
            match &self.choices {
                Some(_) if is_name(item) => all.push(item),
                Some(_) => all.extend(copies(item, span)?),
                None => all.extend(self.bands(item, span)?),
            }
        }
        all.retain(|item| !item.is_empty());
        Ok(all)
    }

    /// The numbers of `12"/24"`, where that cannot be a fraction.
    fn bands<'t>(&self, item: &'t str, span: Span) -> Read<Vec<&'t str>> {
        let parts = Vec::from_iter(item.split('/').map(str::trim));
        let is_bare = |part: &str| part.ends_with(|c: char| c.is_numeric());
        let is_part_of_one = matches!(parts[..], [above, below] if is_bare(above)
            && ["2", "3", "4", "8"].contains(&below.trim_end_matches(|c: char| !c.is_numeric())));
        match self.ty.name.text.as_str() {
            "length" if parts.len() > 1 && is_bare(parts[0]) && !is_part_of_one => {
                let message =
                    format!("in `{item}`, a slash could part the list or make a fraction");
                Err(mistake(span, message, "give each length its unit, as in `12\"/24\"`"))
            }
            "length" if !is_part_of_one => Ok(parts),
            "int" | "target" | "dice" if !is_nothing(item) => Ok(parts),
            _ => Ok(vec![item]),
        }
    }

    fn value(&self, text: &str, span: Span) -> Read<ExprKind> {
        if let Some(choices) = &self.choices {
            return match is_nothing(text) && !choices.contains_key(&loosely(text)) {
                true => Ok(ExprKind::None),
                false => chosen(choices, text, &self.ty.name.text, span).map(ExprKind::Name),
            };
        }
        let (ty, text) = (self.ty.name.text.as_str(), &normalised(text));
        let not = |what: &str, hint: &str| mistake(span, format!("`{text}` is not {what}"), hint);
        let number = |digits: &str, what: &str, hint: &str| {
            numbers::parse(digits, self.has_decimal_point).map(|it| it.parts()).map_err(|why| {
                match why {
                    Unreadable::NoNumber => not(what, hint),
                    Unreadable::Ambiguous([thousands, decimal]) => mistake(
                        span,
                        format!("`{text}` means different numbers in different countries"),
                        &format!("write `{thousands}` or `{decimal}`"),
                    ),
                }
            })
        };
        let whole = |digits: &str, what: &str, hint: &str| match number(digits, what, hint)? {
            (whole, 1) => Ok(whole),
            _ => Err(not(what, hint)),
        };
        let node = |kind| Box::new(Expr { kind, span });
        Ok(match ty {
            "int" | "fraction" | "length" | "dice" if is_nothing(text) => ExprKind::Whole(0),
            "target" | "text" if is_nothing(text) => ExprKind::None,
            "bool" => ExprKind::Bool(truth(text, span)?),
            "text" => ExprKind::Text(vec![TextPart::Words(words(text, span)?)]),
            "int" => {
                let hint = "write only the number; for halves the field is a `fraction`, and for `d3` it is `dice`";
                ExprKind::Whole(whole(text, "a whole number", hint)?)
            }
            "target" => {
                let digits = text.trim_end_matches('+');
                ExprKind::Target(whole(digits, "a number to reach", "write `4+`, or `-` for none")?)
            }
            "fraction" => {
                let (above, below) =
                    number(text, "a number", "write only the number, as in `1.5` or `1/3`")?;
                ExprKind::Binary(
                    Operator::Divide,
                    node(ExprKind::Whole(above)),
                    node(ExprKind::Whole(below)),
                )
            }
            "length" => {
                let (amount, unit) =
                    text.split_at(text.trim_end_matches(|c: char| !c.is_numeric()).len());
                let hint = "write `6\"`, `6in` or `15cm`; or give the unit in the heading, as in `Range (in)`";
                let (digits, scale) = number(amount, "a length", hint)?;
                match if unit.is_empty() { self.unit } else { length_unit(unit) } {
                    Some(unit) => ExprKind::Length(Decimal { digits, scale }, unit),
                    None if unit.is_empty() && digits == 0 => ExprKind::Whole(0),
                    None if unit.is_empty() => {
                        return Err(mistake(span, format!("`{text}` needs a unit"), hint));
                    }
                    None => return Err(not("a length", hint)),
                }
            }
            "dice" => {
                let hint = "write dice such as `d3` or `2d6+1`, or a number";
                match dice(text, span) {
                    Some(dice) => dice.kind,
                    None => ExprKind::Whole(whole(text, "dice", hint)?),
                }
            }
            _ => {
                let message = format!("a cell cannot give a value of type `{ty}`");
                return Err(mistake(
                    span,
                    message,
                    "set it in `setup`, when there are units and places",
                ));
            }
        })
    }
}

/// The name in `2x Grenade` or `Grenade x2`, so many times.
fn copies(item: &str, span: Span) -> Read<Vec<&str>> {
    let (digits, times) = (|c: char| c.is_ascii_digit(), ['x', 'X', '×']);
    let (after, before) = (item.trim_start_matches(digits), item.trim_end_matches(digits));
    let leading = after.trim_start().strip_prefix(times).filter(|name| name.starts_with(' '));
    let trailing = before.trim_end().strip_suffix(times).filter(|name| name.ends_with(' '));
    let (name, number) = match (leading, trailing) {
        (Some(name), _) if after != item => (name, &item[..item.len() - after.len()]),
        (_, Some(name)) if before != item => (name, &item[before.len()..]),
        _ => (item, "1"),
    };
    match number.parse() {
        Ok(number @ 1..=MOST_COPIES) => Ok(vec![name.trim(); number]),
        _ => {
            let message = format!("`{item}` must be from 1 to {MOST_COPIES} of a thing");
            Err(mistake(span, message, "for more, keep the number in a field of its own"))
        }
    }
}

/// The name that a cell stands for. `what` is its type.
pub fn chosen(choices: &Choices, text: &str, what: &str, span: Span) -> Read<String> {
    let (key, quoted) = (loosely(text), |name: &String| format!("`{name}`"));
    match choices.get(&key).map_or(&[][..], Vec::as_slice) {
        [] => {}
        [only] => return Ok(only.clone()),
        several => {
            let exact =
                several.iter().find(|name| **name == text.replace(' ', "_") || **name == text);
            let message = format!("`{text}` could be {}", join_or(several.iter().map(quoted)));
            return exact.cloned().ok_or_else(|| mistake(span, message, "write one of those"));
        }
    }
    let hint = match closest(&key, choices.keys().map(String::as_str)) {
        Some(near) => format!("did you mean `{}`?", choices[near][0]),
        None if (1..=20).contains(&choices.len()) => {
            let mut names: Vec<&String> = choices.values().flatten().collect();
            names.sort();
            names.dedup();
            format!("it could be {}", join_or(names.into_iter().map(quoted)))
        }
        None => "check the spelling, or declare it".to_owned(),
    };
    Err(mistake(span, format!("there is no {what} `{text}`"), &hint))
}

pub fn truth(text: &str, span: Span) -> Read<bool> {
    match text.to_lowercase().as_str() {
        "yes" | "y" | "true" | "x" | "✓" | "✔" | "1" | "1.0" => Ok(true),
        "no" | "n" | "false" | "0" | "0.0" => Ok(false),
        _ if is_nothing(text) => Ok(false),
        _ => Err(mistake(span, format!("`{text}` is not yes or no"), "write `yes` or `no`")),
    }
}

/// A text on one line.
pub fn words(text: &str, span: Span) -> Read<String> {
    let words = normalised(text).split_whitespace().collect::<Vec<_>>().join(" ");
    match words.chars().find(|c| c.is_control()) {
        Some(c) => {
            let message = format!("this has the invisible character U+{:04X} in it", u32::from(c));
            Err(mistake(span, message, "type the cell again"))
        }
        None => Ok(words),
    }
}

pub fn is_nothing(text: &str) -> bool {
    matches!(
        text.to_lowercase().as_str(),
        "-" | "--" | "–" | "—" | "−" | "none" | "nil" | "n/a" | "n.a."
    )
}

fn dice(text: &str, span: Span) -> Option<Expr> {
    let text = text.to_lowercase().replace(['−', '–'], "-");
    let is_likely = text.len() <= LONGEST_DICE && text.contains('d') && !text.contains(['/', '\n']);
    let mut dice = is_likely.then(|| scn_syntax::parse_expression(&text, span.file).ok())??;
    move_to(&mut dice, span)?;
    Some(dice)
}

/// Gives each part the span of its cell. None unless it is a sum of dice and numbers.
fn move_to(expr: &mut Expr, span: Span) -> Option<()> {
    expr.span = span;
    match &mut expr.kind {
        ExprKind::Whole(_) => Some(()),
        ExprKind::Binary(Operator::Add | Operator::Subtract, left, right) => {
            move_to(left, span).and(move_to(right, span))
        }
        ExprKind::Dice(dice) if !matches!(dice.faces, Faces::Symbols(_)) => {
            dice.rules.iter_mut().for_each(|rule| rule.name.span = span);
            let targets = dice.rules.iter_mut().flat_map(|rule| &mut rule.value);
            dice.count.iter_mut().chain(targets).try_for_each(|part| move_to(part, span))
        }
        _ => None,
    }
}

pub fn mistake(span: Span, message: String, hint: &str) -> Box<Diagnostic> {
    Diagnostic::error(Code::BadSheet, message).at(span).hint(hint).into()
}
