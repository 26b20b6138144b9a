//! Lines up the columns of a table with two axes.

use std::ops::Range;

use scn_syntax::Rule;

use crate::spacing::Joint;
use crate::words::Words;

/// The words of a line of the table: what stands before its entries, and each entry.
struct Line {
    head: Range<usize>,
    entries: Vec<Range<usize>>,
}

pub fn align(words: &Words<'_>, joints: &mut [Joint]) {
    let starts_columns = |&word: &usize| {
        let item = words.item(word);
        item.rule == Some(Rule::columns) && item.start == word
    };
    for first in (0..words.all.len()).filter(starts_columns) {
        let next = |&word: &usize| {
            Some(words.item(word).end).filter(|&next| !words.is(next, Rule::p_close))
        };
        let lines = std::iter::successors(Some(first), next).map(|word| line(words, word));
        align_lines(words, joints, &lines.collect::<Vec<_>>());
    }
}

fn line(words: &Words<'_>, first: usize) -> Line {
    let item = words.item(first);
    let start = (first..item.end).find(|&word| !words.is(word, Rule::doc_line)).unwrap_or(first);
    let head = words.around(start).find(|construct| construct.rule == Some(Rule::row_head));
    let head = start..head.map_or(start, |head| head.end);
    let (mut entries, mut entry_start) = (Vec::new(), head.end);
    for end in (head.end..item.end).filter(|&word| words.is(word, Rule::p_bar)).chain([item.end]) {
        entries.push(entry_start..end);
        entry_start = end + 1;
    }
    Line { head, entries }
}

fn align_lines(words: &Words<'_>, joints: &mut [Joint], lines: &[Line]) {
    // A table that is written on one line has nothing to line up.
    if lines.iter().any(|line| words.all[line.head.start].before.space.line_ends == 0) {
        return;
    }
    let width = |joints: &[Joint], part: &Range<usize>| {
        let letters: usize = part.clone().map(|word| words.text(word).chars().count()).sum();
        letters + part.clone().skip(1).map(|word| joints[word].spaces).sum::<usize>()
    };
    let widest_head = lines.iter().map(|line| width(joints, &line.head)).max().unwrap_or(0);
    let mut widest: Vec<usize> = Vec::new();
    for (column, entry) in lines.iter().flat_map(|line| line.entries.iter().enumerate()) {
        widest.resize(widest.len().max(column + 1), 0);
        widest[column] = widest[column].max(width(joints, entry));
    }
    for Line { head, entries } in lines {
        joints[head.start].is_kept = true;
        let room = widest_head - width(joints, head) + 1;
        match head.is_empty() {
            true => joints[head.start].lead = room,
            false => joints[head.end].spaces = room,
        }
        for (pair, widest) in entries.windows(2).zip(&widest) {
            joints[pair[0].end].spaces = widest - width(joints, &pair[0]) + 1;
            joints[pair[1].start].spaces = 1;
        }
    }
}
