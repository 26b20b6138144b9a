//! Standard output and standard error, and how a command ends.

use std::io::{self, BufWriter, IsTerminal as _, Stdout, Write as _};
use std::path::Path;

use crate::Error;
use crate::internal::{error_about, error_in, parts};
use scn_diagnostic::{Code, Diagnostic, Source, printable, render_all};
use unicode_width::UnicodeWidthStr as _;

pub const LINE_WIDTH: usize = 80;

/// Why a command did not succeed.
pub enum Failure {
    /// The input or a test is at fault, and that has been said.
    Reported,
    Error(Error),
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

#[derive(Clone, Copy)]
pub enum Style {
    Plain,
    Bold,
    Dim,
    Good,
    Bad,
}

pub struct Output {
    stdout: BufWriter<Stdout>,
    colour: bool,
    /// The first write that failed. A command runs on, so that its exit status still tells.
    broken: Option<io::Error>,
}

fn colour_allowed() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

impl Output {
    pub fn new() -> Self {
        Self {
            stdout: BufWriter::new(io::stdout()),
            colour: io::stdout().is_terminal() && colour_allowed(),
            broken: None,
        }
    }

    pub fn line(&mut self, text: impl AsRef<str>) {
        self.styled(Style::Plain, text);
    }

    /// Writes a line. Whatever a scenario put in it stays text.
    pub fn styled(&mut self, style: Style, text: impl AsRef<str>) {
        let text = printable(text.as_ref().trim_end());
        let code = match style {
            Style::Plain => None,
            Style::Bold => Some(1),
            Style::Dim => Some(2),
            Style::Good => Some(32),
            Style::Bad => Some(31),
        };
        match code.filter(|_| self.colour) {
            Some(code) => self.write(format_args!("\x1b[{code}m{text}\x1b[0m")),
            None => self.write(format_args!("{text}")),
        }
    }

    /// Writes an item of a list, broken between words. What is in backticks stays on one line.
    pub fn item(&mut self, sign: char, text: &str) {
        let (mut line, mut is_quoted) = (format!("  {sign}"), false);
        let words = text.split(|c| {
            is_quoted ^= c == '`';
            c == ' ' && !is_quoted
        });
        for (index, word) in words.enumerate() {
            if index > 0 && line.width() + 1 + word.width() > LINE_WIDTH {
                self.line(std::mem::replace(&mut line, "   ".to_owned()));
            }
            line = format!("{line} {word}");
        }
        self.line(line);
    }

    /// Writes rows with their columns lined up. Those listed in `right` are set to the right.
    pub fn table(&mut self, rows: &[Vec<String>], right: &[usize]) {
        let width = |column: usize| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(|cell| cell.width())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0))
            .map(|column| width(column).min(200))
            .collect();
        for row in rows {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                match right.contains(&column) {
                    true => format!("  {padding}{cell}"),
                    false => format!("  {cell}{padding}"),
                }
            });
            self.line(cells.collect::<String>());
        }
    }

    pub fn json(&mut self, value: &serde_json::Value) {
        self.write(format_args!("{value:#}"));
    }

    /// Writes a whole file's bytes, for another program to read.
    pub fn verbatim(&mut self, bytes: &[u8]) {
        if self.broken.is_none() {
            self.broken = self.stdout.write_all(bytes).err();
        }
    }

    fn write(&mut self, line: std::fmt::Arguments<'_>) {
        if self.broken.is_none() {
            self.broken = writeln!(self.stdout, "{line}").err();
        }
    }

    /// Shows diagnostics on standard error, after all that has been written so far.
    pub fn report(&mut self, diagnostics: &[Diagnostic], sources: &[Source]) {
        self.flush();
        if !diagnostics.is_empty() {
            let text =
                render_all(diagnostics, sources, io::stderr().is_terminal() && colour_allowed());
            // With standard error closed there is nowhere left to complain.
            writeln!(io::stderr(), "{text}").ok();
        }
    }

    /// A remark on standard error, after all that has been written so far.
    pub fn note(&mut self, text: &str) {
        self.flush();
        remark(text);
    }

    /// Whether all that was written so far had somewhere to go.
    pub fn is_open(&self) -> bool {
        self.broken.is_none()
    }

    pub fn flush(&mut self) {
        self.broken = self.broken.take().or(self.stdout.flush().err());
    }

    /// Gives the exit status.
    pub fn finish(mut self, result: Result<(), Failure>) -> u8 {
        self.flush();
        // A reader that has seen enough, such as `head`, is no failure.
        let lost = self.broken.take().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        let error = match result.and(lost.map_or(Ok(()), |error| Err(Failure::Output(error)))) {
            Ok(()) => return 0,
            Err(Failure::Reported) => return 1,
            Err(Failure::Error(error)) => error,
            Err(Failure::Output(error)) => {
                error_about(Code::Unwritable, format!("cannot write the output: {error}"))
            }
        };
        let (diagnostics, sources) = parts(&error);
        self.report(diagnostics, sources);
        1
    }
}

/// Writes what a command has made.
pub fn save(path: &Path, text: &str) -> Result<(), Error> {
    scn_files::write_output(path, text).map_err(plain)
}

/// A fault that points into no source.
#[expect(clippy::boxed_local, reason = "it is handed to `map_err`, and faults come boxed")]
pub fn plain(fault: Box<Diagnostic>) -> Error {
    error_in(&[], [*fault])
}

/// A remark on standard error.
pub fn remark(text: &str) {
    // With standard error closed there is nowhere left to say it.
    writeln!(io::stderr(), "{}", printable(text)).ok();
}

/// "12.3%".
pub fn percent(rate: f64) -> String {
    format!("{:.1}%", 100.0 * rate)
}

/// A bar of `share` times `width` characters, to the nearest eighth.
pub fn bar(share: f64, width: usize) -> String {
    let eighths = (share.clamp(0.0, 1.0) * (8 * width) as f64).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
