//! The design checks. Some findings must hold under every setting of the switches, such as that a
//! phase is never played. For the others, one setting is enough.

mod arrivals;
mod bands;
mod budget;
mod ground;
mod headings;
mod idle;
mod placings;
mod raisings;
mod rings;
mod rolls;
mod rows;
mod secrets;
mod unused;
mod victory;

use rustc_hash::{FxHashMap, FxHashSet};
use scn_diagnostic::{Diagnostic, join_and};

use self::budget::Budgets;
use crate::allow::Allowances;
use crate::scenario::Scenario;
use crate::settings::{Setting, Switches};
use crate::survey::{Facts, survey};

/// Working out which switches a finding depends on stops after this many more surveys.
const MAX_EXTRA_SETTINGS: usize = 64;

pub fn find(
    scenario: &Scenario<'_>,
    switches: &Switches<'_>,
    allowances: &mut Allowances,
) -> Vec<Diagnostic> {
    // First with fields that may hold anything, to learn what they do hold.
    let first = &survey(scenario, switches.ranges(None), None).facts;
    let budgets = Budgets::new(scenario, first).filter(|_| scenario.has_own_files());
    let tables = headings::tables(scenario.program);
    let mut second = survey(scenario, switches.ranges(None), Some(first));

    let mut findings = rows::check(scenario, &tables, &second.facts);
    if scenario.has_own_files() {
        findings.extend(idle::check(scenario, first, &mut second));
        findings.extend(unused::check(scenario));
        findings.extend(arrivals::check(scenario));
    }
    findings.retain(|finding| !allowances.allows(finding));
    let mut trials = Trials {
        scenario,
        switches,
        first,
        tables: &tables,
        triggers: rings::Triggers::new(scenario),
        budgets,
        routes: ground::Routes::default(),
        found: FxHashMap::default(),
    };
    findings.extend(trials.under_each_setting(allowances));
    findings
}

struct Trials<'a> {
    scenario: &'a Scenario<'a>,
    switches: &'a Switches<'a>,
    first: &'a Facts,
    tables: &'a [headings::Headings<'a>],
    triggers: rings::Triggers<'a>,
    budgets: Option<Budgets>,
    routes: ground::Routes,
    found: FxHashMap<Setting, Vec<Diagnostic>>,
}

impl Trials<'_> {
    fn under_each_setting(&mut self, allowances: &mut Allowances) -> Vec<Diagnostic> {
        let settings = self.switches.settings();
        let (mut findings, mut seen) = (Vec::new(), FxHashSet::default());
        for setting in &settings {
            for finding in self.findings(setting).to_vec() {
                if seen.insert((finding.code, finding.span())) && !allowances.allows(&finding) {
                    findings.push((finding, setting));
                }
            }
        }
        let named = |(finding, setting)| self.with_its_setting(finding, setting, &settings);
        findings.into_iter().map(named).collect()
    }

    fn with_its_setting(
        &mut self,
        mut finding: Diagnostic,
        setting: &Setting,
        all: &[Setting],
    ) -> Diagnostic {
        let switches = self.switches;
        let mut holds = |setting: &Setting| {
            let is_too_many = self.found.len() >= all.len() + MAX_EXTRA_SETTINGS;
            (!is_too_many || self.found.contains_key(setting))
                && self.findings(setting).contains(&finding)
        };
        if all.iter().all(&mut holds) {
            return finding;
        }
        let mut deciding = switches.deciding(setting, holds);
        if deciding.is_empty() {
            deciding = switches.changed(setting);
        }
        let written = deciding.iter().map(|&it| format!("`{}`", switches.written(setting, it)));
        let written =
            if deciding.is_empty() { "the default options".into() } else { join_and(written) };
        finding.message = format!("with {written}, {}", finding.message);
        finding
    }

    fn findings(&mut self, setting: &Setting) -> &[Diagnostic] {
        if !self.found.contains_key(setting) {
            let findings = self.look(setting);
            self.found.insert(setting.clone(), findings);
        }
        &self.found[setting]
    }

    fn look(&mut self, setting: &Setting) -> Vec<Diagnostic> {
        let scenario = self.scenario;
        let mut survey = survey(scenario, self.switches.ranges(Some(setting)), Some(self.first));
        let mut findings = bands::check(scenario, self.tables, &survey.facts, setting);
        if scenario.has_own_files() {
            findings.extend(rolls::check(scenario, &survey.facts));
            findings.extend(secrets::check(scenario, &survey.facts, self.first, setting));
            findings.extend(victory::check(scenario, &mut survey, setting));
            findings.extend(self.triggers.rings(scenario, &mut survey));
            findings.extend(placings::check(scenario, &mut survey, setting, &mut self.routes));
            findings.extend(self.budgets.as_ref().and_then(|budgets| budgets.check(setting)));
        }
        findings
    }
}
