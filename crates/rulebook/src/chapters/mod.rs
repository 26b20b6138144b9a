//! Puts the chapters together.

mod cards;
mod forces;
mod options;
mod orders;
mod profiles;
mod sequence;
mod special;
pub mod tables;
mod terrain;
mod victory;

use scn_ir::*;

use crate::book::{Book, Term};
use crate::reading::Reading;
use crate::survey::Survey;

impl Book {
    pub fn of(survey: &Survey, program: &KnownProgram) -> Self {
        let reading = Reading { program, facts: &survey.facts };
        let (sequence, other_phases) = sequence::chapters(reading);
        let (special, tables) = special::chapters(reading, other_phases);
        let mut chapters = vec![victory::chapter(reading)];
        chapters.extend(sequence);
        chapters.push(orders::chapter(reading));
        chapters.extend(special);
        chapters.push(forces::chapter(reading, &survey.forces(program)));
        chapters.extend([terrain::chapter(reading), cards::chapter(reading), tables]);
        chapters.push(options::chapter(reading));
        chapters.retain(|chapter| !chapter.is_empty());
        let fields = (0..program.fields.len()).map(FieldId::new);
        let fields = fields.filter(|&id| reading.shows_field(id) && program[id].pile.is_none());
        Self { chapters, terms: fields.map(|id| term(reading, id)).collect() }
    }
}

fn term(reading: Reading<'_>, id: FieldId) -> Term {
    let (program, field) = (reading.program, &reading.program[id]);
    let ty = field.ty.element().unwrap_or(&field.ty);
    let is_met = |&kind: &i64| reading.shows(program[KindId(kind as u32)].rule);
    let named: Vec<i64> = match ty {
        Type::Enum(id) => (0..program[*id].variants.len() as i64).collect(),
        Type::Side => reading.facts.parties.iter().map(|side| side.0.into()).collect(),
        Type::Map => (0..program.maps.len() as i64).collect(),
        Type::Kind => (0..program.kinds.len() as i64).filter(is_met).collect(),
        _ => Vec::new(),
    };
    let values =
        named.into_iter().map(|it| (show_plain(program, ty, it), program.in_words(ty, it)));
    Term {
        field: id,
        name: program.name(field.rule).to_owned(),
        owner: field.owner,
        title: reading.title(field.rule),
        doc: reading.line(field.rule),
        values: values.filter(|(name, words)| name != words).collect(),
    }
}
