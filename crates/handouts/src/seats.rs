//! Who gets a sheet of their own.

use scn_ir::*;

use crate::sheet::Sheet;

pub struct Recipient {
    pub name: String,
    pub title: String,
    /// Whose secrets it holds.
    pub sides: Vec<SideId>,
    /// Whether only the referee needs it.
    pub is_unplayed: bool,
}

/// One for each seat. Where sides change hands, one for each side, which goes with that side.
pub fn recipients(sheet: Sheet<'_>) -> Vec<Recipient> {
    let program = sheet.program;
    let seat_of = |side: SideId| match &program[side].role {
        SideRole::PlayedBy(seat) if !sheet.live.hands_over => {
            program.constant(seat, program.option_values()).map_or(side, |seat| SideId(seat as u32))
        }
        _ => side,
    };
    let is_told_something = |side: SideId| {
        let told = program.briefs.iter().flat_map(|brief| &brief.to);
        told.chain(program.secrets.iter().map(|it| &it.known_to)).any(|to| to.contains(&side))
    };
    let recipient = |seat: SideId| {
        let mut sides: Vec<SideId> = sheet.parties().filter(|&it| seat_of(it) == seat).collect();
        sides.sort_by_key(|&side| program[side].role == SideRole::Seat);
        let mut played = sides.clone();
        played.retain(|&side| program[side].role != SideRole::Seat);
        let is_unplayed = program[seat].role == SideRole::Unplayed;
        let is_needed =
            !sides.is_empty() && (!(played.is_empty() || is_unplayed) || is_told_something(seat));
        let title = match played.is_empty() {
            true => program[seat].title.clone(),
            false => sheet.names(&played),
        };
        let name = program.side_name(seat).to_owned();
        is_needed.then_some(Recipient { name, title, sides, is_unplayed })
    };
    sheet.parties().filter_map(recipient).collect()
}
