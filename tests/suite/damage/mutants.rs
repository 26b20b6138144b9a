//! Damage that keeps enough of an input's shape to get past the first checks.
//!
//! The fuzz targets use these too.

use scn_engine::Stream;
use serde_json::{Value, json};

pub fn any_of<'a, T>(items: &'a [T], stream: &mut Stream) -> &'a T {
    &items[stream.below(items.len())]
}

/// The slips of an author: a word, a number or a line lost, doubled or changed.
pub fn damaged_text(source: &str, stream: &mut Stream) -> String {
    const ODD: [&str; 12] = ["{", "}", "(", ")", "\"", "\n", "none", "[]", "é", "\0", "-", ".."];
    const NUMBERS: [&str; 7] = ["0", "-1", "255", "1/3", "d6", "3in", "999999999999999999"];
    let class = |c: char| c.is_alphanumeric() || c == '_';
    let by_lines = stream.below(4) == 0;
    let characters: Vec<char> = source.chars().collect();
    let mut parts: Vec<String> = characters
        .chunk_by(|&a, &b| if by_lines { a != '\n' } else { class(a) && class(b) })
        .map(String::from_iter)
        .collect();
    let starting = |test: fn(char) -> bool| -> Vec<usize> {
        (0..parts.len()).filter(|&at| by_lines || parts[at].starts_with(test)).collect()
    };
    let (solid, words, numbers) =
        (starting(|c| c != ' '), starting(char::is_alphabetic), starting(char::is_numeric));
    let (at, new) = match stream.below(6) {
        _ if words.is_empty() => return source.to_owned(),
        0 => (any_of(&solid, stream), String::new()),
        1 => (any_of(&solid, stream), (*any_of(&ODD, stream)).to_owned()),
        2 | 3 if !numbers.is_empty() => {
            (any_of(&numbers, stream), (*any_of(&NUMBERS, stream)).to_owned())
        }
        _ => (any_of(&words, stream), parts[*any_of(&words, stream)].clone()),
    };
    parts[*at] = new;
    parts.concat()
}

/// One number changed, one list cut or lengthened, or one part put in place of another.
pub fn damaged_json(original: &Value, stream: &mut Stream) -> Value {
    const NUMBERS: [i64; 9] = [0, 1, -1, -2, 31, 255, u32::MAX as i64, i64::MAX, i64::MIN];
    let mut paths = Vec::new();
    collect_paths(original, String::new(), &mut paths);
    let path = any_of(&paths, stream);
    // A part found under the same key is likely to have a shape that loads.
    let key =
        |path: &str| path.rsplit('/').find(|key| key.parse::<u32>().is_err()).map(String::from);
    let alike: Vec<&String> = paths.iter().filter(|other| key(other) == key(path)).collect();
    let donor = original.pointer(any_of(&alike, stream).as_str()).unwrap();

    let mut mutant = original.clone();
    let part = mutant.pointer_mut(path).unwrap();
    match (&mut *part, stream.below(3)) {
        (Value::Number(number), 0) => *part = json!(number.as_i64().unwrap_or(0) ^ 1),
        (Value::Number(_), 1) => *part = json!(any_of(&NUMBERS, stream)),
        (Value::Bool(truth), _) => *truth ^= true,
        (Value::Array(items), 0) if !items.is_empty() => {
            items.remove(stream.below(items.len()));
        }
        (Value::Array(items), 1) if !items.is_empty() => items.push(any_of(items, stream).clone()),
        (same, _) if same == donor => *part = Value::Null,
        _ => *part = donor.clone(),
    }
    mutant
}

/// One line of a record damaged. None if that line is not JSON.
pub fn damaged_record(record: &str, stream: &mut Stream) -> Option<String> {
    let mut lines: Vec<&str> = record.split_inclusive('\n').collect();
    // A game resumes from its last checkpoint, so damage there goes deepest.
    let last = lines.iter().rposition(|line| line.starts_with("{\"checkpoint\""));
    let at = last.filter(|_| stream.below(3) > 0).unwrap_or(stream.below(lines.len().max(1)));
    let line = damaged_json(&serde_json::from_str(lines.get(at)?).ok()?, stream);
    let line = format!("{line}\n");
    lines[at] = &line;
    Some(lines.concat())
}

fn collect_paths(value: &Value, path: String, paths: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        // Spans are most of the numbers, and the least interesting.
        _ if path.ends_with("/span") && !paths.len().is_multiple_of(8) => return,
        Value::Array(items) => (0..).map(|index: u32| index.to_string()).zip(items).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        _ => Vec::new(),
    };
    for (key, child) in children {
        let key = key.replace('~', "~0").replace('/', "~1");
        collect_paths(child, format!("{path}/{key}"), paths);
    }
    paths.push(path);
}
