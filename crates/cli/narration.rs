//! Tells a game from its record, as one reader saw it.

use scn_engine::{Game, Line, Reader, Record, Rules, Tone, View};
use scn_ir::TextPart;

use crate::output::{Output, Style};

/// `game` is the record's game, as far as it could be replayed.
pub fn tell(out: &mut Output, record: &Record, game: &Game, reader: Reader, every_map: bool) {
    let after_set_up = record.lines.iter().find_map(|line| game.at(line.checkpoint()?));
    for brief in after_set_up
        .as_ref()
        .unwrap_or(game)
        .rulebook(reader)
        .briefs
        .iter()
        .filter(|_| reader != Reader::Referee)
    {
        out.line("");
        out.line(brief);
    }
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
            narrator.tell(out, game.rules(), entry.tone, text);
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

    pub fn tell(&mut self, out: &mut Output, rules: &Rules, tone: Tone, text: &str) {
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
                out.styled(style, format!("{indent}{}", capitalised(rules, text, tone)));
            }
        }
    }
}

/// A line often starts with a name that has a small letter. Dice keep their spelling, and so do
/// an author's own words.
fn capitalised(rules: &Rules, text: &str, tone: Tone) -> String {
    let opens_it = |message: &Vec<TextPart>| matches!(message.first(), Some(TextPart::Words(words)) if !words.is_empty() && text.starts_with(words));
    let is_spelt_so =
        || tone == Tone::Dice || tone == Tone::Story && rules.code.messages.iter().any(opens_it);
    let mut chars = text.chars();
    match chars.next().filter(|first| first.is_lowercase() && !is_spelt_so()) {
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
