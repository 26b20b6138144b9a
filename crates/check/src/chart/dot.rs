//! A chart for Graphviz.

use std::fmt::Write as _;

use scn_diagnostic::printable;

use super::{Chart, Topic};

impl Chart {
    pub fn dot(&self) -> String {
        let mut text =
            format!("digraph {} {{\n  rankdir=LR\n  node [shape=box]\n", quoted(&self.title));
        for card in self.cards() {
            let head = name(card.topic);
            let shape = if matches!(card.topic, Topic::Event(_)) { "ellipse" } else { "box" };
            for (index, row) in card.rows.iter().enumerate() {
                let label = quoted(&row.label());
                let node = if index == 0 || row.name.is_empty() {
                    head.clone()
                } else {
                    format!("{head}_{index}")
                };
                if index == 0 {
                    writeln!(text, "  {node} [label={label}, shape={shape}, style=filled]").ok();
                } else if node != head {
                    writeln!(text, "  {node} [label={label}, style=rounded]").ok();
                    writeln!(text, "  {head} -> {node} [style=dashed, arrowhead=none]").ok();
                }
                let order =
                    if row.name.is_empty() { format!(" [label={index}]") } else { String::new() };
                for (topic, _) in &row.leads {
                    writeln!(text, "  {node} -> {}{order}", name(*topic)).ok();
                }
            }
        }
        text + "}\n"
    }
}

fn name(topic: Topic) -> String {
    match topic {
        Topic::Setup => "setup".to_owned(),
        Topic::Turn => "turn".to_owned(),
        Topic::Phase(id) => format!("phase{}", id.0),
        Topic::Event(id) => format!("event{}", id.0),
        Topic::Endings => "end".to_owned(),
    }
}

fn quoted(text: &str) -> String {
    let text = printable(text).replace('\\', "\\\\").replace('&', "&amp;");
    format!("\"{}\"", text.replace('"', "\\\"").replace('\n', " "))
}
