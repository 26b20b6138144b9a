//! The short form of a report, for a terminal.

use scn_report::{Results, Trust, Verdict, words};

use crate::cli::output::{Output, Style, bar, percent};

pub const BAR_WIDTH: usize = 24;

pub fn print(results: &Results, out: &mut Output) {
    let Results { study, tally, .. } = results;
    let games = scn_diagnostic::plural(tally.games as usize, "game");
    out.styled(Style::Bold, format!("{}: {games}, seed {}", study.title, study.seed));
    out.line(study.bots());
    verdict(&results.verdict(), out);
    if tally.finished() > 0 {
        wins(results, out);
        course(results, out);
        thresholds(results, out);
    }
    out.line("");
    // The table has given the win rates.
    for finding in results.findings().iter().filter(|finding| !finding.starts_with("Who wins:")) {
        out.line(finding);
    }
    out.line("");
    for example in results.examples() {
        out.styled(
            Style::Dim,
            format!("{:<16} {}", format!("A {} game:", example.kind), example.command),
        );
    }
}

fn verdict(verdict: &Verdict, out: &mut Output) {
    let style = match verdict.trust {
        Trust::None => Style::Bad,
        Trust::Tentative => Style::Bold,
        Trust::Firm => Style::Good,
    };
    out.styled(style, format!("\n{}. {}", verdict.heading(), verdict.summary));
    for reason in &verdict.reasons {
        let sign = match reason.allows {
            Trust::None => '!',
            Trust::Tentative => '?',
            Trust::Firm => '+',
        };
        out.item(sign, &reason.text);
    }
}

fn wins(results: &Results, out: &mut Output) {
    let keeps_score = results.study.keeps_score;
    let head = ["", "wins", "95% interval", if keeps_score { "mean score" } else { "" }];
    let mut rows = vec![head.map(String::from).to_vec()];
    for (side, seat) in results.players() {
        let rate = seat.win_rate();
        rows.push(vec![
            side.name.clone(),
            percent(rate.value),
            format!("{:.1} to {}", 100.0 * rate.low, percent(rate.high)),
            if keeps_score { format!("{:.2}", seat.score.mean()) } else { String::new() },
            bar(rate.value, BAR_WIDTH),
        ]);
    }
    if results.tally.draws > 0 {
        rows.push(vec!["nobody".to_owned(), percent(results.per_game(results.tally.draws))]);
    }
    out.line("");
    out.table(&rows, &[1, 2, 3]);
    for (side, seat) in results.players().filter(|(_, seat)| !seat.grades.is_empty()) {
        let share = |(grade, count)| format!("{grade} {}", percent(results.per_game(count)));
        let shares: Vec<String> = results.grades(seat).into_iter().map(share).collect();
        out.line(format!("  {}: {}", side.name, shares.join(", ")));
    }
}

fn course(results: &Results, out: &mut Output) {
    let Results { study, tally, .. } = results;
    out.line("\nEndings:");
    let ending = |(name, count): (&str, u64)| {
        let share = results.per_game(count);
        vec![name.to_owned(), percent(share), bar(share, BAR_WIDTH)]
    };
    out.table(&results.endings().map(ending).collect::<Vec<_>>(), &[1]);
    if !study.measures.is_empty() {
        out.line("\nMeasures, as means:");
        let means = study.measures.iter().zip(&tally.measures);
        let rows = means.map(|(name, all)| vec![name.clone(), format!("{:.2}", all.mean())]);
        out.table(&rows.collect::<Vec<_>>(), &[1]);
    }
}

pub fn thresholds(results: &Results, out: &mut Output) {
    for thresholds in results.thresholds() {
        out.line(format!("\nThresholds that would spread \"{}\" evenly:", thresholds.table));
        let rows = thresholds.bands.into_iter().map(|band| {
            let grade = band.grade.map_or(String::new(), |grade| format!("\"{grade}\""));
            vec![format!("{}: {grade}", band.row), words::percent(band.share)]
        });
        out.table(&rows.collect::<Vec<_>>(), &[1]);
    }
}
