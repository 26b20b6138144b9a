//! Compiles every proposed line beside the scenario, so that each can be run by itself.

use std::sync::Arc;

use scn_bytecode::instr::{Pc, topic_index};
use scn_compile::{Compilation, Request};
use scn_diagnostic::{Code, Diagnostic, Source};
use scn_engine::{Fault, Game, Rules};
use scn_ir::{NONE, Program, SideId, Topic};
use scn_machine::state::{Thread, Viewpoint};

use crate::deadline::Deadline;
use crate::policy::Line;
use crate::survey::Survey;
use crate::text;
use crate::vocabulary::{
    Aim, Gauge, Helpers, Margin, Proposal, Reading, Term, Vocabulary, margins, unused_name,
};
use crate::weighing::in_inches;
use crate::work::{CALL, Estimator, Work};

/// A mistake can hide others, but not for ever.
const MOST_TRIES: usize = 8;

pub struct Probe {
    pub rules: Arc<Rules>,
    pub helpers: Helpers,
    /// By school.
    pub books: Vec<Book>,
    pub margins: Vec<Entry<Margin>>,
    pub deadline: Option<Deadline>,
}

/// One school's vocabulary, ready to run.
pub struct Book {
    pub sides: Vec<SideId>,
    /// Whether the sides are several of one team.
    pub are_teammates: bool,
    /// Whether they are that, with no points to compete for.
    pub are_allies: bool,
    pub aims: Vec<Entry<Aim>>,
    pub proposals: Vec<Entry<Proposal>>,
    pub terms: Vec<Entry<Term>>,
    pub gauges: Vec<Entry<Gauge>>,
}

pub struct Entry<T> {
    pub it: T,
    /// False if the compiler refused it. It then has no routine.
    pub is_sound: bool,
    pub routine: Pc,
    pub work: Work,
}

fn entries<T>(items: Vec<T>) -> Vec<Entry<T>> {
    items.into_iter().map(|it| Entry { it, is_sound: true, routine: 0, work: CALL }).collect()
}

fn sound<T>(entries: &mut [Entry<T>]) -> impl Iterator<Item = &mut Entry<T>> {
    entries.iter_mut().filter(|entry| entry.is_sound)
}

/// The scenario's sources, compiled with one more.
pub fn compile_with(program: &Program, text: &str) -> Compilation {
    let mut sources = program.sources.clone();
    let number = 1 + sources.iter().filter(|source| source.is_attached()).count();
    sources.push(Source::attached(number, text));
    let request =
        Request { entry: Some(&sources[0].name), edition: program.edition, ..Request::default() };
    scn_compile::compile(request, &sources)
}

/// Lines that were written by a lesson are never the designer's mistake, and so are not shown.
pub fn refusal(compilation: &Compilation) -> Fault {
    let why = compilation.diagnostics.iter().find(|it| it.is_error()).map_or("", |it| &it.message);
    let error = Diagnostic::error(
        Code::TooBig,
        format!("a learned bot cannot be added to this scenario: {why}"),
    );
    error.hint("write a doctrine for each side, or play with `--bot random`").into()
}

/// Those of the last source, counted from 0.
pub fn refused_lines(compilation: &Compilation) -> Vec<usize> {
    let file = compilation.sources.len() - 1;
    let errors = compilation.diagnostics.iter().filter(|it| it.is_error());
    let spans = errors.filter_map(|it| it.span()).filter(|span| span.file as usize == file);
    spans.map(|span| compilation.sources[file].position(span.start).line - 1).collect()
}

impl Probe {
    pub fn new(
        rules: &Rules,
        survey: &Survey,
        helpers: Helpers,
        schools: Vec<Vec<SideId>>,
    ) -> Result<Self, Fault> {
        let book = |sides: Vec<SideId>| {
            let Vocabulary { aims, proposals, terms, gauges } =
                Vocabulary::propose(rules, survey, &helpers, &sides);
            let (aims, proposals) = (entries(aims), entries(proposals));
            let is_team = rules.program.teams.iter().any(|team| team.sides.contains(&sides[0]));
            let are_teammates = sides.len() > 1 && is_team;
            let are_allies = are_teammates && !rules.program.keeps_score();
            Book {
                sides,
                are_allies,
                are_teammates,
                aims,
                proposals,
                terms: entries(terms),
                gauges: entries(gauges),
            }
        };
        let mut books: Vec<Book> = schools.into_iter().map(book).collect();
        let mut margins = entries(margins(rules));
        let program = compile_sound(&rules.program, &helpers, &mut books, &mut margins)?;
        let first = rules.program.doctrines.len();
        let probed = Rules::new(Arc::new(program), rules.options.clone())?;
        for (doctrine, book) in (first..).zip(&mut books) {
            book.locate(&probed, doctrine, survey.units);
        }
        let routines =
            probed.code.entries.doctrines.last().into_iter().flat_map(|it| &it.weights[0]);
        sound(&mut margins).zip(routines).for_each(|(margin, &routine)| margin.routine = routine);
        margins.retain(|margin| margin.is_sound);
        Ok(Self { rules: probed, helpers, books, margins, deadline: Deadline::of(rules) })
    }

    /// By margin, as the referee sees the game. One that cannot be worked out is not a number.
    pub fn margins_of(&self, game: &mut Game, thread: &mut Thread) -> Vec<f32> {
        let read = |margin: &Entry<Margin>| {
            thread.enter(margin.routine, [NONE, NONE], Viewpoint::default());
            game.run_aside(thread).ok().flatten().map_or(f32::NAN, in_inches)
        };
        self.margins.iter().map(read).collect()
    }
}

/// Leaves out the lines that the compiler refuses, until it refuses none.
fn compile_sound(
    program: &Program,
    helpers: &Helpers,
    books: &mut [Book],
    margins: &mut [Entry<Margin>],
) -> Result<Program, Fault> {
    let mut tries = 0;
    loop {
        let mut lines = Vec::new();
        for (school, book) in books.iter_mut().enumerate() {
            book.write(program, &unused_name(program, &format!("Probe{school}x"), &[]), &mut lines);
        }
        lines.push((format!("learned doctrine {} {{", unused_name(program, "Margins", &[])), None));
        for Entry { it, is_sound, .. } in sound(margins) {
            lines.push((text::preference(program, Topic::Pass, &it.text, None), Some(is_sound)));
        }
        lines.push(("}".to_owned(), None));
        let mut text: String = lines.iter().flat_map(|(line, _)| [line, "\n"]).collect();
        text += &helpers.definitions(program, &text);
        let compilation = compile_with(program, &text);
        if let Some(program) = compilation.program {
            return Ok(program);
        }
        let mut has_dropped = false;
        for line in refused_lines(&compilation) {
            if let Some((_, Some(is_sound))) = lines.get_mut(line) {
                (**is_sound, has_dropped) = (false, true);
            }
        }
        tries += 1;
        if !has_dropped || tries == MOST_TRIES {
            return Err(refusal(&compilation));
        }
    }
}

impl Book {
    /// Whether the sides are of one team, and compete for points.
    pub fn are_rivals(&self) -> bool {
        self.are_teammates && !self.are_allies
    }

    /// None unless the line applies only when time is short.
    pub fn aim_of_dash(&self, line: &Line) -> Option<usize> {
        let gauge = &self.gauges[line.condition?.gauge].it;
        gauge.aim.filter(|_| gauge.is_time_to_spare)
    }

    /// Adds lines of text, each with the flag of the entry that it is for.
    fn write<'a>(
        &'a mut self,
        program: &Program,
        name: &str,
        lines: &mut Vec<(String, Option<&'a mut bool>)>,
    ) {
        lines.push((format!("learned doctrine {name} {{"), None));
        lines.extend(self.aims.iter().map(|aim| (text::memory(program, &aim.it), None)));
        for Entry { it, is_sound, .. } in sound(&mut self.aims) {
            let plan = format!(
                "plan each decision {{ if {} {{ {} }} }}",
                text::on_map(program),
                text::sighting(it)
            );
            lines.push((plan, Some(is_sound)));
        }
        for Entry { it, is_sound, .. } in sound(&mut self.proposals) {
            lines.push((text::proposal(program, it, &it.list), Some(is_sound)));
        }
        for Entry { it, is_sound, .. } in sound(&mut self.terms) {
            let line = text::preference(
                program,
                it.topic,
                it.amount.as_deref().unwrap_or("1"),
                it.when.as_deref(),
            );
            lines.push((line, Some(is_sound)));
        }
        for Entry { it, is_sound, .. } in sound(&mut self.gauges) {
            let line = match &it.reading {
                Reading::Flag { yes, .. } => text::preference(program, Topic::Pass, "1", Some(yes)),
                Reading::Number { value, .. } => {
                    text::preference(program, Topic::Pass, value, None)
                }
            };
            lines.push((line, Some(is_sound)));
        }
        lines.push(("}".to_owned(), None));
    }

    /// Finds each entry's routine, in the order that they were written in.
    fn locate(&mut self, rules: &Rules, doctrine: usize, units: f32) {
        let (program, routines) = (&*rules.program, &rules.code.entries.doctrines[doctrine]);
        let (doctrine, mut estimator) =
            (&program.doctrines[doctrine], Estimator::new(rules, units));
        for (aim, (plan, &routine)) in
            sound(&mut self.aims).zip(doctrine.plans.iter().zip(&routines.each_decision))
        {
            (aim.routine, aim.work) = (routine, CALL + estimator.of_block(&plan.body));
        }
        for (entry, (it, &routine)) in
            sound(&mut self.proposals).zip(doctrine.proposals.iter().zip(&routines.proposals))
        {
            let mut offer = 0.0;
            for pick in program[it.action].picks().filter(|pick| pick.local != it.pick) {
                offer += estimator.of_expr(&pick.candidates);
            }
            (entry.routine, entry.work) =
                (routine, 3.0 * CALL + offer + estimator.of_expr(&it.candidates));
        }
        let mut weights: Vec<_> =
            routines.weights.iter().map(|routines| routines.iter().copied()).collect();
        let mut lines = doctrine.preferences.iter().map(|line| {
            let work: Work =
                line.when.iter().chain([&line.weight]).map(|it| estimator.of_expr(it)).sum();
            (line.topic, weights[topic_index(program, line.topic)].next().unwrap_or(0), CALL + work)
        });
        for (term, (topic, routine, work)) in sound(&mut self.terms).zip(&mut lines) {
            // A question can have the name of an action, and a line then speaks of the action.
            (term.is_sound, term.routine, term.work) = (topic == term.it.topic, routine, work);
        }
        for (gauge, (_, routine, work)) in sound(&mut self.gauges).zip(lines) {
            (gauge.routine, gauge.work) = (routine, work);
        }
    }
}
