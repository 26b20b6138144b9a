//! Words in a column of numbers, such as a range of `Melee` or a strength of `User+1`.

use scn_diagnostic::{Diagnostic, Span};
use scn_syntax::ast::Expr;

use super::catalogue::Field;
use super::cells::{CellReader, mistake};
use super::names::loosely;

/// As a length, each of these is none at all.
const TOUCHING: [&str; 7] = ["melee", "mêlée", "touch", "contact", "closecombat", "cc", "self"];

/// Each stands for a number of whoever has the weapon, which no cell can give.
const BORROWED: [&str; 4] = ["user", "asuser", "bearer", "wielder"];

/// The value of a cell, and the field that it sets to true.
type Worded<'f> = (Expr, Option<&'f Field>);

/// A word sets the one of `flags` that is called after it, and the value is what is added to the word.
/// None unless the cell is a word that means something here.
pub fn read<'f>(
    text: &str,
    span: Span,
    field: &Field,
    flags: &'f [Field],
    reader: &CellReader,
) -> Option<Result<Worded<'f>, Box<Diagnostic>>> {
    let ty = field.ty.name.text.as_str();
    if field.ty.list || !["int", "fraction", "length", "dice", "target"].contains(&ty) {
        return None;
    }
    let is_of_word = |c: char| c.is_alphabetic() || c == ' ';
    let added = text.trim_start_matches(is_of_word);
    let word = text[..text.len() - added.len()].trim();
    let key = loosely(word);
    if key.is_empty() {
        return None;
    }
    let called = |key: &str| flags.iter().find(|flag| loosely(&flag.name) == key);
    let flag = called(&(loosely(&field.name) + &key)).or_else(|| called(&key));
    let amount = match added {
        "" => Some("-"),
        _ if added.starts_with(['-', '−', '–']) && added.contains(char::is_numeric) => {
            Some(added)
        }
        _ => added.strip_prefix('+').map(str::trim).filter(|it| it.contains(char::is_numeric)),
    }?;
    if flag.is_some() || (ty == "length" && TOUCHING.contains(&key.as_str())) {
        return Some(reader.read(amount, span).map(|value| (value, flag)));
    }
    let flag = word.to_lowercase().replace(' ', "_");
    let hint = format!(
        "declare a field `{flag}: bool`; this cell then sets it, and `{}` is what is added to the word",
        field.name
    );
    let message = format!("the rules must say what `{word}` stands for");
    BORROWED.contains(&key.as_str()).then(|| Err(mistake(span, message, &hint)))
}
