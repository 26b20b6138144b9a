//! The catalogue of diagnostic codes.

macro_rules! codes {
    ($($variant:ident $name:literal,)*) => {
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
        }
    };
}

codes! {
    // Reading
    Unreadable "unreadable",
    Unwritable "unwritable",
    Syntax "syntax",
    UnclosedBrace "unclosed-brace",
    TooBig "too-big",
    LanguageVersion "language-version",
    ImportCycle "import-cycle",
    // Compiling
    NotAScenario "not-a-scenario",
    UnknownName "unknown-name",
    UnknownField "unknown-field",
    UnknownEvent "unknown-event",
    DuplicateName "duplicate-name",
    Circular "circular",
    WrongType "wrong-type",
    WrongArguments "wrong-arguments",
    NotConstant "not-constant",
    NotPure "not-pure",
    ReadOnly "read-only",
    Misplaced "misplaced",
    Incomplete "incomplete",
    BadDice "bad-dice",
    AmbiguousDice "ambiguous-dice",
    BadMap "bad-map",
    NeverRaised "never-raised",
    NeverOffered "never-offered",
    // Starting a game
    BadOption "bad-option",
    DamagedFile "damaged-file",
    // Playing
    Runaway "runaway",
    Arithmetic "arithmetic",
    NothingThere "nothing-there",
    NoRow "no-row",
    DeadEnd "dead-end",
    IllegalMove "illegal-move",
    Leak "leak",
    TestFailed "test-failed",
}
