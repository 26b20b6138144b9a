//! An author's small slips in the bundled scenarios are reported on the line where they are.

use std::ops::Range;

use scn::internal::{Files, bundled, locate};
use scn_compile::{Compilation, Request, compile};
use scn_diagnostic::{Source, Span, render_all};
use scn_engine::Stream;

use super::mutants::any_of;

/// Of each sort, in each scenario.
const SLIPS: u64 = 15;

#[test]
fn a_misspelt_name_is_reported_on_its_line() {
    let uses = |original: &Compilation| {
        let index = &original.index;
        let uses = index.mentions.iter().filter(|mention| !mention.declares);
        uses.map(|mention| mention.span).collect()
    };
    judge(uses, |name, stream| {
        let mut letters: Vec<char> = name.chars().collect();
        let at = stream.below(letters.len());
        match stream.below(4) {
            0 if at > 0 => letters.swap(at - 1, at),
            1 if letters.len() > 1 => drop(letters.remove(at)),
            2 => letters[at] = *any_of(&['a', 'e', 'n', 's', 't'], stream),
            _ => letters.insert(at, letters[at]),
        }
        letters.into_iter().collect()
    });
}

#[test]
fn a_dropped_token_is_reported_on_its_line() {
    let all_tokens = |original: &Compilation| {
        let files = (0..).zip(&original.sources);
        let spans = files.flat_map(|(file, source)| {
            tokens(&source.text).into_iter().map(move |at| Span::new(file, at.start, at.end))
        });
        spans.collect()
    };
    judge(all_tokens, |_, _| " ".to_owned());
}

/// Makes one slip at a time, each at one of `places`. Only the first error counts.
fn judge(places: impl Fn(&Compilation) -> Vec<Span>, slip: impl Fn(&str, &mut Stream) -> String) {
    let (mut broken, mut alone, mut misplaced) = (0, 0, Vec::new());
    for (seed, (name, _)) in (0..).zip(bundled("scenario")) {
        let entry = locate(name).unwrap();
        let request = Request { entry: Some(&entry), ..Request::default() };
        let original = compile(Request { with_index: true, ..request }, &Files);
        let (mut places, mut stream) = (places(&original), Stream::new(seed));
        places.retain(|place| original.sources[place.file as usize].form.is_rules());
        for _ in 0..SLIPS * super::scale() {
            let place = *any_of(&places, &mut stream);
            let mut sources: Vec<Source> = original.sources.clone();
            let source = &mut sources[place.file as usize];
            let (old, line) = (source.slice(place).to_owned(), place.describe(&original.sources));
            let new = slip(&old, &mut stream);
            source.text.replace_range(place.start as usize..place.end as usize, &new);

            let Compilation { diagnostics, sources, .. } = compile(request, &sources);
            let Some(first) = diagnostics.first() else { continue };
            broken += 1;
            alone += usize::from(diagnostics.len() == 1);
            if first.span().is_none_or(|span| span.describe(&sources) != line) {
                let message = render_all(&diagnostics[..1], &sources, false);
                misplaced.push(format!("{line}: `{old}` became `{new}`\n{message}"));
            }
        }
    }
    let right = broken - misplaced.len();
    println!("{}\n{broken} broken, {right} on their line, {alone} alone", misplaced.join("\n"));
    assert!(broken >= 200, "too few slips broke anything");
    assert!(right * 100 >= broken * 95, "too many were reported on another line");
    assert!(alone * 100 >= broken * 80, "too many gave several errors");
}

/// Each word, number, text and sign outside the comments.
fn tokens(text: &str) -> Vec<Range<usize>> {
    const PAIRS: [&str; 8] = ["==", "!=", "<=", ">=", "+=", "-=", "*=", ".."];
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let through = |end: &str| rest[end.len()..].find(end).unwrap() + 2 * end.len();
        let length = match first {
            _ if rest.starts_with("//") => rest.find('\n').unwrap(),
            _ if rest.starts_with("\"\"\"") => through("\"\"\""),
            '"' => through("\""),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap(),
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        if !first.is_whitespace() && !rest.starts_with("//") {
            tokens.push(start..start + length);
        }
        start += length;
    }
    tokens
}
