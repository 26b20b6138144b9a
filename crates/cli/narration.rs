//! Tells a game from its record, as one reader saw it.

use std::collections::HashSet;

use scn_engine::{Game, Line, Reader, Record, Tone, View};
use scn_umpire::LogLine;

use crate::cli::output::{Output, Style};

/// `game` is the record's game, as far as it could be replayed.
pub fn tell(out: &mut Output, record: &Record, game: &Game, reader: Reader, every_map: bool) {
    let after_set_up = record.lines.iter().find_map(|line| game.at(line.checkpoint()?));
    for brief in after_set_up
        .as_ref()
        .unwrap_or(game)
        .known_state(reader)
        .program()
        .briefs
        .iter()
        .filter(|_| reader != Reader::Referee)
    {
        out.line("");
        out.line(&brief.text);
    }
    // An older record does not mark these, but its replay does.
    let marked = game.journal().entries().filter(|entry| entry.keeps_case);
    let marked: HashSet<&str> = marked.map(|entry| entry.text.as_str()).collect();
    let (mut narrator, mut has_drawn) = (Narrator::default(), false);
    for line in &record.lines {
        if let Line::Checkpoint(checkpoint) = line
            && (every_map || !std::mem::replace(&mut has_drawn, true))
            && let Some(then) = game.at(checkpoint)
        {
            draw(out, &then.view(reader));
        }
        if let Some(entry) = line.entry()
            && let Some(text) = entry.text_for(game.seat_name(reader))
        {
            let keeps_case = entry.keeps_case || marked.contains(entry.text.as_str());
            narrator.tell(out, &LogLine { tone: entry.tone, text: text.to_owned(), keeps_case });
        }
    }
}

/// Lays out the lines of one log, from its start.
pub struct Narrator {
    /// A phase is named only once something has happened in it.
    heading: Option<(Style, String)>,
}

impl Default for Narrator {
    fn default() -> Self {
        Self { heading: Some((Style::Bold, "\nSet-up".to_owned())) }
    }
}

impl Narrator {
    /// For a log whose start is left out.
    pub fn midway() -> Self {
        Self { heading: None }
    }

    pub fn tell(&mut self, out: &mut Output, line: &LogLine) {
        let (tone, text) = (line.tone, &line.text);
        match tone {
            Tone::Turn | Tone::End => {
                out.styled(Style::Bold, format!("\n{text}"));
                self.heading = None;
            }
            Tone::Phase => {
                if let Some((Style::Bold, set_up)) =
                    self.heading.replace((Style::Dim, format!("  {text}")))
                {
                    out.styled(Style::Bold, set_up);
                }
            }
            _ => {
                if let Some((style, heading)) = self.heading.take() {
                    out.styled(style, heading);
                }
                let indent = if tone == Tone::Order { "  > " } else { "    " };
                let style = match tone {
                    Tone::Dice => Style::Dim,
                    Tone::Points => Style::Good,
                    _ => Style::Plain,
                };
                out.styled(style, format!("{indent}{}", capitalised(line)));
            }
        }
    }
}

/// A line often starts with a name that has a small letter. Dice keep their spelling, and so do
/// an author's own words.
fn capitalised(LogLine { tone, text, keeps_case }: &LogLine) -> String {
    let is_spelt_so = *tone == Tone::Dice || *keeps_case;
    let mut chars = text.chars();
    match chars.next().filter(|first| first.is_lowercase() && !is_spelt_so) {
        Some(first) => first.to_uppercase().chain(chars).collect(),
        None => text.to_owned(),
    }
}

pub fn draw(out: &mut Output, view: &View) {
    let lines = scn_render::text::draw(view);
    if !lines.is_empty() {
        out.line("");
    }
    lines.iter().for_each(|line| out.line(line));
}
