//! The map and its set-up beside the text, and the edits that drawing on it makes.

use std::sync::Arc;

use scn_compile::Request;
use scn_diagnostic::Code;
use scn_engine::{Game, Journal, Reader, Rules, Seed, View};
use scn_feed::{OptionEntry, SeatEntry};
use scn_ir::{Clearance, MapId, Program};
use scn_playtest::{Lineup, Match};
use scn_render::svg::{self, Board};
use scn_sketch::{Edit, Gesture, Marks, Sheet, Thing};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::folder::{Folder, Subject};
use crate::problem::{Answer, Passage, Problems};

#[derive(Clone, Debug, Deserialize, TS)]
pub struct Viewpoint {
    /// With none, or one that has gone, it is the referee's.
    seat: Option<String>,
    /// With none, or one that has gone, it is the map that the set-up lays out.
    map: Option<String>,
    /// For the dice and the choices of the set-up.
    seed: u32,
}

/// A scenario as its author sees it before play.
#[derive(Serialize, TS)]
pub struct Overview {
    entry: String,
    title: String,
    /// With their own values, whatever is being tried.
    options: Vec<OptionEntry>,
    seats: Vec<SeatEntry>,
    /// What a search of the options can aim at, beside a seat's wins.
    measures: Vec<String>,
    maps: Vec<String>,
    /// The one of those that is shown.
    map: Option<String>,
    view: View,
    board: Board,
    marks: Option<Marks>,
    /// The definitions of the author's pictures.
    pictures: String,
    /// What stopped the set-up.
    problems: Problems,
}

#[derive(Debug, Serialize, TS)]
pub struct TextChange {
    pub passage: Passage,
    pub text: String,
}

/// What was last shown, which gestures refer to.
pub struct Easel {
    subject: Subject,
    revision: u64,
    program: Arc<Program>,
    map: Option<MapId>,
    view: View,
}

impl Easel {
    pub fn show(
        folder: &Folder,
        subject: Subject,
        viewpoint: &Viewpoint,
    ) -> Answer<(Self, Overview)> {
        let program = folder.compile(&subject, Request::default())?.0;
        let within = Problems::within(&program);
        // A value that no longer fits must not hide the control that would put it right.
        let (values, mut problems) = match subject.values(&program) {
            Ok(values) => (values, Problems::default()),
            Err(problems) => (program.default_options(), problems),
        };
        let rules = Rules::for_brief_use(program.clone(), values).map_err(&within)?;
        let mut table = Match::new(&Lineup::standard(rules.clone())?, Journal::full());
        let position =
            table.position_after(Seed(viewpoint.seed.into()), 0).unwrap_or_else(|fault| {
                problems = within(fault);
                None
            });
        let game = position.as_ref().unwrap_or(&table.game);
        let maps = Vec::from_iter(program.maps.iter().map(|map| program.name(map.rule).to_owned()));
        let asked = maps.iter().position(|name| Some(name) == viewpoint.map.as_ref());
        let map =
            asked.map(MapId::new).or(game.map_in_use()).or((!maps.is_empty()).then_some(MapId(0)));
        let view = view_of(game, map, viewpoint);

        let known = program.known_to(Clearance::referee(), &program.default_options());
        let overview = Overview {
            entry: folder.entry(&subject)?,
            title: program.title.clone(),
            options: scn_feed::options(&known),
            seats: scn_feed::seats(&rules, &known),
            measures: program.measures.iter().map(|it| program.name(it.rule).to_owned()).collect(),
            map: map.map(|map| maps[map.index()].clone()),
            maps,
            board: svg::board(&view),
            marks: map.map(|map| Sheet::new(&program, map, &view).marks()),
            pictures: svg::picture_definitions(view.pictures()),
            view: view.clone(),
            problems,
        };
        Ok((
            Self { subject, revision: folder.revision(), program: program.clone(), map, view },
            overview,
        ))
    }

    pub fn is_current(&self, folder: &Folder) -> bool {
        self.revision == folder.revision()
    }

    fn sheet(&self) -> Answer<Sheet<'_>> {
        Ok(Sheet::new(&self.program, self.map.ok_or("This scenario has no map.")?, &self.view))
    }

    pub fn locate(&self, thing: Thing) -> Answer<Option<Passage>> {
        let span = self.sheet()?.source_of(thing);
        Ok(span.and_then(|span| Passage::of(span, &self.program.sources)))
    }

    /// One that would spoil the map itself is refused. One that only leaves a rule without its place
    /// is made, since the editor then shows which rule.
    pub fn draw(&self, folder: &Folder, gesture: &Gesture) -> Answer<Vec<TextChange>> {
        let (edits, trial) = (self.sheet()?.edits(gesture)?, folder.clone());
        for (file, source) in (0..).zip(&self.program.sources) {
            if edits.iter().any(|edit| edit.span.file == file) {
                trial.put(&source.name, Some(Edit::apply(&edits, file, &source.text).as_bytes()));
            }
        }
        let entry = folder.entry(&self.subject)?;
        let after =
            scn_compile::compile(Request { entry: Some(&entry), ..Request::default() }, &trial);
        match after.diagnostics.iter().find(|it| matches!(it.code, Code::BadMap | Code::TooBig)) {
            Some(flaw) => Err(format!("That cannot be drawn: {}.", flaw.message).into()),
            None => Ok(self.changes(edits)),
        }
    }

    /// The edits that make the values that are being tried the options' own.
    pub fn keep_options(&self) -> Answer<Vec<TextChange>> {
        self.subject.values(&self.program)?;
        let edit =
            |(name, value): (&String, &String)| scn_sketch::set_option(&self.program, name, value);
        Ok(self.changes(self.subject.options.iter().filter_map(edit).collect()))
    }

    fn changes(&self, edits: Vec<Edit>) -> Vec<TextChange> {
        let change = |Edit { span, text }| {
            Some(TextChange { passage: Passage::of(span, &self.program.sources)?, text })
        };
        edits.into_iter().filter_map(change).collect()
    }
}

fn view_of(game: &Game, map: Option<MapId>, viewpoint: &Viewpoint) -> View {
    let seat = viewpoint.seat.as_ref().and_then(|name| game.reader_named(name).ok());
    let other = map.filter(|&map| Some(map) != game.map_in_use()).and_then(|it| game.bare_map(it));
    View { decision: None, ..other.unwrap_or_else(|| game.view(seat.unwrap_or(Reader::Referee))) }
}
