//! Lists that are too long for one line.

const WIDTH: usize = 96;

/// The items after a heading, as many to a line as fit. No lines if there are no items.
pub fn wrapped(heading: &str, items: Vec<String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            None => lines.push(format!("{heading}{item}")),
            Some(line) if line.chars().count() + item.chars().count() + 2 < WIDTH => {
                *line += &format!(", {item}")
            }
            Some(line) => {
                line.push(',');
                lines.push(format!("{}{item}", if heading.is_empty() { "" } else { "    " }));
            }
        }
    }
    lines
}
