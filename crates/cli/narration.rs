//! Tells a game from its record, as one reader saw it.

use scn_engine::{Game, Line, Reader, Record, Tone, View};

use crate::output::{Output, Style};

/// `game` is the record's game, as far as it could be replayed.
pub fn tell(out: &mut Output, record: &Record, game: &Game, reader: Reader, every_map: bool) {
    for brief in game.rulebook(reader).briefs.iter().filter(|_| reader != Reader::Referee) {
        out.line("");
        out.line(brief);
    }
    // A phase is named only once something has happened in it.
    let mut heading = Some((Style::Bold, "\nSet-up".to_owned()));
    let (mut depth, mut is_after_order, mut has_drawn) = (1, false, false);
    for line in &record.lines {
        if let Line::Checkpoint(checkpoint) = line
            && (every_map || !std::mem::replace(&mut has_drawn, true))
            && let Some(view) = game.view_at(checkpoint, reader)
        {
            draw(out, &view);
        }
        let Some((tone, text)) = line
            .entry()
            .and_then(|entry| Some((entry.tone, entry.text_for(game.seat_name(reader))?)))
        else {
            continue;
        };
        match tone {
            Tone::Turn | Tone::End => {
                out.styled(Style::Bold, format!("\n{text}"));
                (heading, depth, is_after_order) = (None, 1, false);
            }
            Tone::Phase => {
                if let Some((Style::Bold, set_up)) =
                    heading.replace((Style::Dim, format!("  {text}")))
                {
                    out.styled(Style::Bold, set_up);
                }
                (depth, is_after_order) = (2, false);
            }
            _ => {
                if let Some((style, heading)) = heading.take() {
                    out.styled(style, heading);
                }
                let indent =
                    "  ".repeat(depth + usize::from(is_after_order && tone != Tone::Order));
                is_after_order |= tone == Tone::Order;
                let style = match tone {
                    Tone::Dice => Style::Dim,
                    Tone::Points => Style::Good,
                    _ => Style::Plain,
                };
                out.styled(style, format!("{indent}{text}"));
            }
        }
    }
}

pub fn draw(out: &mut Output, view: &View) {
    let lines = scn_render::text::draw(view);
    if !lines.is_empty() {
        out.line("");
    }
    lines.iter().for_each(|line| out.line(line));
}
