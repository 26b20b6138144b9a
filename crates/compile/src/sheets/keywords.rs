//! A column of special rules, such as `Heavy, Blast 2"`, each of which sets the field of its name.

use scn_diagnostic::{Diagnostic, Span, closest};
use scn_syntax::ast::{Member, Name};

use super::catalogue::Field;
use super::cells::{CellReader, mistake};
use super::names::loosely;

/// As [`loosely`] writes them.
pub const HEADINGS: [&str; 6] =
    ["specialrules", "special", "rules", "keywords", "abilities", "specialabilities"];

/// A longer one is a remark that has strayed into the column.
const LONGEST: usize = 100;

/// `fields` are those of the row's kind, each with a reader of its values.
pub fn read(
    text: &str,
    span: Span,
    fields: &[(Field, CellReader)],
) -> Result<Vec<Member>, Box<Diagnostic>> {
    let marks: &[char] = if text.contains([';', '\n']) { &[';', '\n'] } else { &[','] };
    let keywords = text.split(marks).map(str::trim).filter(|it| !it.is_empty());
    keywords.map(|keyword| setting(keyword, span, fields)).collect()
}

fn setting(
    keyword: &str,
    span: Span,
    fields: &[(Field, CellReader)],
) -> Result<Member, Box<Diagnostic>> {
    let ends = keyword.match_indices([' ', '(', ':']).map(|it| it.0).chain([keyword.len()]);
    let mut splits = ends.filter(|&end| end <= LONGEST).rev().map(|end| keyword.split_at(end));
    let found = splits.find_map(|(word, rest)| {
        let is_called = |it: &&(Field, _)| loosely(&it.0.name) == loosely(word);
        Some((fields.iter().find(is_called)?, rest.trim_matches([' ', '(', ')', ':'])))
    });
    let Some(((field, reader), value)) = found else { return Err(unknown(keyword, span, fields)) };
    let name = Name { text: field.name.clone(), span };
    match value {
        "" if field.ty.name.text == "bool" && !field.ty.list => Ok(Member::Setting(name, None)),
        "" => {
            let hint = format!("write its value after it; or make `{}` a `bool`", field.name);
            Err(mistake(span, format!("`{keyword}` needs a value"), &hint))
        }
        _ => Ok(Member::Setting(name, Some(reader.read(value, span)?))),
    }
}

fn unknown(keyword: &str, span: Span, fields: &[(Field, CellReader)]) -> Box<Diagnostic> {
    let words = keyword.split(|c: char| c.is_numeric() || c == '(').next().unwrap_or_default();
    let name = words.trim().to_lowercase().replace([' ', '-'], "_");
    let hint = match closest(&name, fields.iter().map(|it| it.0.name.as_str())) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("declare a field `{name}`: a `bool`, or of the type of the value after it"),
    };
    mistake(span, format!("no field says what `{keyword}` is"), &hint)
}
