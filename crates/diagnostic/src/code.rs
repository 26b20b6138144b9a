//! The catalogue of diagnostic codes.

macro_rules! codes {
    ($($variant:ident $name:literal $summary:literal,)*) => {
        /// What kind of mistake a diagnostic reports. Scripts may rely on the names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }

            /// What it means, in one sentence.
            pub fn summary(self) -> &'static str {
                match self {
                    $(Code::$variant => $summary,)*
                }
            }
        }
    };
}

codes! {
    // Reading
    Unreadable "unreadable" "A file or pack is missing, or is not text.",
    Unwritable "unwritable" "The output cannot be written, or would replace a source.",
    Syntax "syntax" "A line cannot be read.",
    UnclosedBrace "unclosed-brace" "A `{` or `}` has no partner.",
    TooBig "too-big" "A number, file, rule or calculation is beyond a limit.",
    LanguageVersion "language-version" "The file is written in another version of the language.",
    ImportCycle "import-cycle" "Files `use` each other in a ring.",
    // Compiling
    NotAScenario "not-a-scenario" "A pack or a part was given to be played.",
    UnknownName "unknown-name" "Nothing has this name.",
    UnknownField "unknown-field" "This unit, place or side has no such field.",
    UnknownEvent "unknown-event" "No event has this name.",
    DuplicateName "duplicate-name" "Two things have one name.",
    StillNeeded "still-needed" "A part that `without` takes out is needed by another.",
    Circular "circular" "Something is declared in terms of itself.",
    WrongType "wrong-type" "A value is not of the type needed.",
    WrongArguments "wrong-arguments" "Too many or too few values are given.",
    NotConstant "not-constant" "A value must be known before the game starts.",
    NotPure "not-pure" "Dice, a choice or a change where they are not allowed.",
    ReadOnly "read-only" "This cannot be set.",
    Misplaced "misplaced" "A statement or declaration belongs elsewhere.",
    Incomplete "incomplete" "A needed part is missing.",
    Ambiguous "ambiguous" "This could mean two things.",
    BadDice "bad-dice" "These dice cannot be thrown.",
    AmbiguousDice "ambiguous-dice" "Dice tools disagree on this form.",
    BadSheet "bad-sheet" "A row, a column or a cell of a spreadsheet cannot be read.",
    BadMap "bad-map" "A drawing and its legend do not make a map.",
    // Starting a game
    BadOption "bad-option" "There is no such option, or it cannot have this value.",
    DamagedFile "damaged-file" "A compiled file or a record is damaged, or of another version.",
    // Playing
    Runaway "runaway" "In play: rules, or the game, go on without end.",
    Arithmetic "arithmetic" "In play: a division by zero, or a number too big to keep.",
    NothingThere "nothing-there" "In play: a rule needs a value that is `none`, or an item of an empty list.",
    NoRow "no-row" "In play: no row of a table matches.",
    DeadEnd "dead-end" "In play: a side must decide, and has no option.",
    IllegalMove "illegal-move" "In play: the rules do not allow this move.",
    TestFailed "test-failed" "A test's step or expectation failed.",
    // Warnings, from here to the end
    Gap "gap" "No row of a table takes some value.",
    Overlap "overlap" "Two rows of a table are written for the same value.",
    NeverRolled "never-rolled" "The dice cannot reach a row.",
    HiddenRow "hidden-row" "An earlier row takes everything that this one is for.",
    NeverSucceeds "never-succeeds" "A roll cannot succeed.",
    NeverFails "never-fails" "A roll cannot fail.",
    NeverRaised "never-raised" "A handler waits for an event that nothing raises.",
    NeverOffered "never-offered" "No phase offers an action.",
    NeverSet "never-set" "A state is tested, but nothing sets it.",
    UnusedUnit "unused-unit" "A kind of unit never comes into play.",
    UnusedOption "unused-option" "No rule reads an option.",
    UnusedTable "unused-table" "No rule looks at a table.",
    EndlessTriggers "endless-triggers" "Triggers raise each other for ever.",
    UnreachablePhase "unreachable-phase" "A phase is never played.",
    UnreachableEnding "unreachable-ending" "An ending cannot happen.",
    NoEnding "no-ending" "A game cannot end.",
    CannotScore "cannot-score" "Points decide the game, and a side can get none.",
    CannotWin "cannot-win" "No ending lets a side win.",
    SecretSaid "secret-said" "A message for everyone has a secret in it.",
    SecretCopied "secret-copied" "A secret goes into a value that everyone sees.",
    SecretRequired "secret-required" "An action's offer reads a secret that its side cannot see.",
    OffMap "off-map" "A unit is put where the map in use has no place.",
    Impassable "impassable" "A unit is put in ground that it cannot enter.",
    NoPath "no-path" "No path leads to an objective.",
    OverBudget "over-budget" "A force costs more than its budget.",
    Leak "leak" "In a game of `check --play`, a secret reaches a seat that should not know it.",
    RivalEndings "rival-endings" "In a game of `check --play`, endings with different winners hold at once.",
    Unfilled "unfilled" "Braces in a doc comment or a brief hold no value that can be filled in.",
    NoWords "no-words" "With `check --words`: a rule that a player will meet has no doc comment.",
    BadAllow "bad-allow" "An `allow` comment names no warning, or is not needed.",
}

impl Code {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }

    /// Whether it leaves a scenario playable.
    pub fn is_warning(self) -> bool {
        self >= Self::Gap
    }
}
