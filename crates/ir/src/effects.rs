//! What running some code may involve, besides giving its value.

bitflags::bitflags! {
    /// Each flag says "may". Code with none depends on its locals and the options alone.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Effects: u32 {
        /// Reads the map in use, as it is drawn.
        const READS_MAP = 1;
        /// Reads what kind of unit one is, or a value that is the same for all of a kind.
        const READS_KIND = 1 << 1;
        /// Reads where a given unit is, whose it is, or whether it is in play or in sight.
        const READS_UNIT = 1 << 2;
        /// Looks for units that it was not given.
        const READS_UNITS = 1 << 3;
        /// Reads a field of a place that can change, or that not everyone knows.
        const READS_PLACE_FIELDS = 1 << 4;
        /// Reads a variable, or any other field that can change or that not everyone knows.
        const READS_FIELDS = 1 << 5;
        /// Reads how the game stands: the turn, who plays what, the event on offer, the result.
        const READS_COURSE = 1 << 6;
        const READS_SCORES = 1 << 7;
        /// Reads who knows what, or looks as another side would.
        const READS_KNOWLEDGE = 1 << 8;
        /// Runs the scenario's rules of sight, and so reads whatever they do.
        const USES_SIGHT = 1 << 9;
        /// Runs a rule of movement, and so reads whatever it does.
        const USES_MOVEMENT = 1 << 10;

        const THROWS_DICE = 1 << 11;
        /// Draws from a list, or shuffles one.
        const DRAWS_LOTS = 1 << 12;
        /// Waits for a side's decision.
        const ASKS = 1 << 13;
        /// Changes the game or a doctrine's memory, or sets off rules that could.
        const CHANGES = 1 << 14;
        /// Writes words of its own in the log, or changes who hears the log.
        const TELLS = 1 << 15;
        /// Uses a named roll or a table, which games count.
        const COUNTS = 1 << 16;
        /// Cancels its event, or ends the turn or the game.
        const BREAKS_OFF = 1 << 17;
        /// Keeps something from some seat.
        const KEEPS_SECRETS = 1 << 18;
        /// Masks or hides a unit.
        const CONCEALS_UNITS = 1 << 19;

        /// Stops the game with a fault.
        const FAILS = 1 << 20;
        /// Stops the game with a fault, but only if a value that it is given is none.
        const FAILS_ON_NONE = 1 << 21;

        /// Reads a doctrine's memory. That counts as reading a field too.
        const READS_MEMORY = 1 << 22;
    }
}

impl Effects {
    /// What stays the same for one kind of unit on one map.
    pub const FIXED_READS: Self = Self::READS_MAP.union(Self::READS_KIND);

    pub const READS: Self = Self::FIXED_READS
        .union(Self::READS_UNIT)
        .union(Self::READS_UNITS)
        .union(Self::READS_PLACE_FIELDS)
        .union(Self::READS_FIELDS)
        .union(Self::READS_MEMORY)
        .union(Self::READS_COURSE)
        .union(Self::READS_SCORES)
        .union(Self::READS_KNOWLEDGE)
        .union(Self::USES_SIGHT)
        .union(Self::USES_MOVEMENT);

    pub const CHANCE: Self = Self::THROWS_DICE.union(Self::DRAWS_LOTS);

    /// What makes code more than a sum or a roll.
    pub const ACTS: Self =
        Self::ASKS.union(Self::CHANGES).union(Self::TELLS).union(Self::BREAKS_OFF);

    /// Whether anything that it reads is outside `allowed`.
    pub fn reads_beyond(self, allowed: Self) -> bool {
        self.intersects(Self::READS.difference(allowed))
    }

    /// Whether nobody could tell if it were left out, so long as it is given no none.
    pub fn leaves_no_trace(self) -> bool {
        Self::READS.union(Self::FAILS_ON_NONE).contains(self)
    }
}
