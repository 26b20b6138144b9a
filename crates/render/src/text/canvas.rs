//! A sheet of characters that grows to hold what is put on it.

#[derive(Default)]
pub struct Canvas(Vec<Vec<char>>);

impl Canvas {
    pub fn put(&mut self, x: usize, y: usize, text: &str) {
        self.0.resize(self.0.len().max(y + 1), Vec::new());
        let row = &mut self.0[y];
        for (offset, c) in text.chars().enumerate() {
            row.resize(row.len().max(x + offset + 1), ' ');
            row[x + offset] = c;
        }
    }

    pub fn into_lines(self) -> Vec<String> {
        self.0.into_iter().map(String::from_iter).collect()
    }
}
