//! Works out who inherits from whom, for kinds and for doctrines.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use scn_diagnostic::{Code, join_and};
use scn_syntax::ast::Name;

use crate::errors::Errors;

/// More ancestors than this are a runaway, not a design.
const MAX_LINEAGE: usize = 64;

/// For each item, everything that it inherits from and then itself. What comes later wins:
/// a child over its parents, and a later parent over an earlier one.
pub fn lineages(errors: &Errors, names: &[&Name], parents: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<_> = names.iter().map(|_| graph.add_node(())).collect();
    for (child, parents) in parents.iter().enumerate() {
        graph.extend_with_edges(parents.iter().map(|&parent| (nodes[child], nodes[parent])));
    }
    let mut lineages = vec![Vec::new(); names.len()];
    // The components come parents first.
    for mut component in kosaraju_scc(&graph) {
        component.sort();
        let first = component[0].index();
        if component.len() > 1 || parents[first].contains(&first) {
            let ring =
                join_and(component.iter().map(|node| format!("`{}`", names[node.index()].text)));
            let whom = if component.len() > 1 {
                "inherit from each other"
            } else {
                "inherits from itself"
            };
            let hint = "remove one of the names after the colon";
            errors.error(Code::Circular, names[first].span, &format!("{ring} {whom}"), hint);
        }
        for item in component.iter().map(|node| node.index()) {
            let mut lineage = Vec::new();
            for &ancestor in parents[item].iter().flat_map(|&parent| &lineages[parent]) {
                if !lineage.contains(&ancestor) {
                    lineage.push(ancestor);
                }
            }
            if lineage.len() >= MAX_LINEAGE {
                let message = format!("this inherits from more than {MAX_LINEAGE} others");
                errors.error(Code::TooBig, names[item].span, &message, "give it fewer parents");
                lineage.clear();
            }
            lineage.push(item);
            lineages[item] = lineage;
        }
    }
    lineages
}
