use crate::internal::error_about;
use clap::Args;
use scn_diagnostic::{Code, join_or};
use scn_ir::{Clearance, SideId};
use scn_rulebook::{Book, Paragraph, Survey};
use serde_json::json;

use crate::cli::args::Settings;
use crate::cli::output::{Failure, Output, Style};
use crate::cli::rulebook;

#[derive(Args)]
pub struct Rules {
    /// A .scn file, a compiled file or a bundled name
    pub scenario: String,
    /// Give only the rules that have these words
    pub words: Vec<String>,
    /// Add what this side knows, or with `referee` every secret
    #[arg(long = "as", value_name = "SIDE")]
    pub reader: Option<String>,
    #[command(flatten)]
    pub settings: Settings,
    /// Print the whole rulebook as JSON
    #[arg(long, conflicts_with = "words")]
    pub json: bool,
}

pub fn run(args: &Rules, out: &mut Output) -> Result<(), Failure> {
    let survey = Survey::of(&args.settings.open(&args.scenario)?);
    let program = survey.known_to(clearance(&survey, args.reader.as_deref())?);
    let book = Book::of(&survey, &program);
    let briefs: Vec<&str> = program.briefs.iter().map(|brief| &*brief.text).collect();
    if args.json {
        let (title, story, Book { chapters, terms }) = (&program.title, &program.story, book);
        out.json(&json!({ "title": title, "story": story, "briefs": briefs, "chapters": chapters, "terms": terms }));
    } else if args.words.is_empty() {
        out.styled(Style::Bold, &program.title);
        for text in [&*program.story].into_iter().chain(briefs).filter(|text| !text.is_empty()) {
            out.line("");
            rulebook::paragraphs(out, "", &Paragraph::all_of(text));
        }
        rulebook::whole(out, &book);
    } else if !rulebook::look_up(out, &book, &args.words.join(" ")) {
        let message = format!("no rule mentions \"{}\"", args.words.join(" "));
        return Err(error_about(Code::UnknownName, message).into());
    }
    Ok(())
}

/// A side that is itself called "referee" comes first.
fn clearance(survey: &Survey, reader: Option<&str>) -> Result<Clearance, crate::Error> {
    let Some(reader) = reader else { return Ok(Clearance::default()) };
    let (program, parties) = (&survey.rules().program, &survey.facts.parties);
    let is_meant = |side: &&SideId| program.side_name(**side).eq_ignore_ascii_case(reader);
    match parties.iter().find(is_meant) {
        Some(&side) => Ok(survey.clearance(&[side])),
        None if reader.eq_ignore_ascii_case("referee") => Ok(Clearance::referee()),
        None => {
            let names = parties.iter().map(|&side| program.side_name(side)).chain(["referee"]);
            let message = format!("there is no side `{reader}`; give {}", join_or(names));
            Err(error_about(Code::UnknownName, message))
        }
    }
}
