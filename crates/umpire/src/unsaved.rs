/// What the record has gained since it was last written.
#[derive(Debug, Default)]
pub struct Unsaved {
    /// What is ready to be written.
    pub text: String,
    /// How many lines of the journal are written, or in `text`.
    pub lines: usize,
    pub has_result: bool,
}
