//! Tests, exact odds and handouts.

use num_traits::ToPrimitive as _;
use scn_compile::Request;
use scn_playtest::odds;
use scn_playtest::testing::Tester;
use serde::Serialize;
use ts_rs::TS;

use crate::folder::{Folder, Subject};
use crate::problem::{Answer, Passage, Problems};

#[derive(Serialize, TS)]
pub struct TestResult {
    name: String,
    passage: Option<Passage>,
    /// None if it passed.
    problems: Problems,
}

#[derive(Serialize, TS)]
pub struct OddsChart {
    outcomes: Vec<OddsBar>,
    /// Whether the outcomes are numbers, so that "or more" means something.
    has_order: bool,
    mean: Option<f64>,
    notes: Vec<String>,
}

#[derive(Serialize, TS)]
struct OddsBar {
    value: String,
    /// As "5/18".
    exactly: String,
    chance: f64,
    percent: String,
    or_more: String,
}

#[derive(Serialize, TS)]
pub struct Handout {
    file: String,
    html: String,
}

pub fn tests(folder: &Folder, subject: &Subject) -> Answer<Vec<TestResult>> {
    let program = folder.compile(subject, Request { with_tests: true, ..Request::default() })?.0;
    let mut tester = Tester::new(program.clone());
    let results = program.tests.iter().enumerate().map(|(index, test)| TestResult {
        name: test.name.clone(),
        passage: Passage::of(test.span, &program.sources),
        problems: tester.run(index).err().map(Problems::within(&program)).unwrap_or_default(),
    });
    Ok(results.collect())
}

pub fn odds(folder: &Folder, subject: &Subject, expression: &str) -> Answer<OddsChart> {
    let request = Request { expression: Some(expression), ..Request::default() };
    let (program, compilation) = folder.compile(subject, request)?;
    let function = compilation.expression.ok_or("Write some dice, such as `2d6 >= 8`.")?;
    let (odds, assumed) = odds::after_setup(subject.rules(&program)?, function)
        .map_err(Problems::within(&program))?;
    let mut left = 1.0;
    let outcomes = odds.outcomes.iter().map(|outcome| {
        let chance = outcome.chance.to_f64().unwrap_or(0.0);
        let or_more = odds::percent(left);
        left -= chance;
        let (value, exactly) = (outcome.value.clone(), outcome.chance.to_string());
        OddsBar { value, exactly, chance, percent: odds::percent(chance), or_more }
    });
    let explodes = odds.explodes.then(|| {
        format!("An exploding die is thrown again at most {} times.", scn_ir::MAX_EXPLOSIONS)
    });
    Ok(OddsChart {
        outcomes: outcomes.collect(),
        has_order: odds.has_order(),
        mean: odds.mean.as_ref().and_then(|mean| mean.to_f64()),
        notes: odds::assuming(&assumed).into_iter().chain(explodes).collect(),
    })
}

pub fn handouts(folder: &Folder, subject: &Subject) -> Answer<Vec<Handout>> {
    let rules = folder.rules(subject)?;
    let pages = scn_handouts::pages(&rules).map_err(Problems::within(&rules.program))?;
    Ok(pages.into_iter().map(|page| Handout { file: page.file, html: page.html }).collect())
}
