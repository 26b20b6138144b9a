//! What `scn explain` says of each code.
//!
//! An entry starts with `=== CODE`. After its text and an empty line comes an example, in which a
//! line that starts with `-` is the mistake and one with `+` is its mend. After that first column,
//! `$` starts a command, `>` a line of Rust and `,` a line of `army.csv`.

use crate::Code;

const PAGES: [&str; 3] = [
    include_str!("explanations/compiling.txt"),
    include_str!("explanations/playing.txt"),
    include_str!("explanations/warnings.txt"),
];

/// What makes an example a whole scenario, each with the words that show that it has its own.
const OPENING: [(&str, &[&str]); 2] =
    [("scenario \"Example\"", &["scenario ", "pack "]), ("side Red, Blue", &["side "])];
const CLOSING: [(&str, &[&str]); 3] = [
    ("turn { battle }", &["turn "]),
    ("phase battle { nothing }", &["phase ", "turn "]),
    ("victory { ending \"Nightfall\" after 3 turns drawn }", &["victory "]),
];

pub struct Explanation {
    pub text: &'static str,
    pub mistake: Example,
    pub mend: Example,
}

pub struct Example {
    /// The lines of `example.scn`, if it needs one.
    pub source: Vec<&'static str>,
    /// The lines of `army.csv`, if it needs one.
    pub sheet: Vec<&'static str>,
    /// As typed after `scn`.
    pub commands: Vec<&'static str>,
    /// What a program does with a game of it, in place of commands.
    pub rust: Vec<&'static str>,
}

impl Code {
    pub fn explanation(self) -> Option<Explanation> {
        let mut entries = PAGES.iter().flat_map(|page| page.split("=== "));
        let entry =
            entries.find_map(|entry| entry.strip_prefix(self.name())?.strip_prefix('\n'))?;
        let (text, example) = entry.split_once("\n\n")?;
        let [mistake, mend] = ['-', '+'].map(|mark| Example::of(example, mark));
        Some(Explanation { text, mistake, mend })
    }
}

impl Example {
    fn of(written: &'static str, mark: char) -> Self {
        let lines = || written.lines().filter_map(|line| line.strip_prefix([mark, ' ']));
        let after = |start| lines().filter_map(|line| line.strip_prefix(start)).collect::<Vec<_>>();
        let own = lines().filter(|line| !line.starts_with(['$', '>', ',']));
        let missing = |frame: &[(&'static str, &[&str])]| -> Vec<&'static str> {
            let has = |start: &&str| lines().any(|line| line.starts_with(start));
            frame.iter().filter(|(_, starts)| !starts.iter().any(has)).map(|it| it.0).collect()
        };
        let (mut commands, rust) = (after("$ scn "), after("> "));
        if commands.is_empty() && rust.is_empty() {
            commands.push("check example.scn");
        }
        let (heading, own): (Vec<_>, Vec<_>) = own.partition(|line| {
            ["language ", "scenario ", "pack "].iter().any(|word| line.starts_with(word))
        });
        let mut source: Vec<_> = heading
            .into_iter()
            .chain(missing(&OPENING))
            .chain(own)
            .chain(missing(&CLOSING))
            .collect();
        if rust.is_empty() && !commands.iter().any(|command| command.contains("example")) {
            source.clear();
        }
        Self { source, sheet: after(", "), commands, rust }
    }
}
