//! The rules for imports. Each returns a line for every breach, with the files at fault.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::source::Module;

/// One module's use of another in the same crate.
struct Edge<'a> {
    from: &'a Module,
    to: &'a Module,
}

impl Edge<'_> {
    fn describe(&self) -> String {
        format!("{} uses {}", self.from.file.display(), self.to.file.display())
    }
}

/// For each node, the nodes that it uses, each with the description of one edge that shows it.
type Graph = BTreeMap<String, BTreeMap<String, String>>;

pub fn file_cycles(modules: &[Module]) -> Vec<String> {
    let mut graph = Graph::new();
    for edge in edges(modules) {
        let used = graph.entry(edge.from.file.display().to_string()).or_default();
        used.insert(edge.to.file.display().to_string(), edge.describe());
    }
    cycles(&graph)
}

/// Cycles among the children of any module, each child taken with all that is below it.
pub fn sibling_cycles(modules: &[Module]) -> Vec<String> {
    let mut graph = Graph::new();
    for edge in edges(modules) {
        let from: Vec<&str> = edge.from.name.split("::").collect();
        let to: Vec<&str> = edge.to.name.split("::").collect();
        if let Some(fork) = from.iter().zip(&to).position(|(one, other)| one != other) {
            graph.entry(from[..=fork].join("::")).or_default().insert(to[..=fork].join("::"), edge.describe());
        }
    }
    cycles(&graph)
}

/// Every top-level module must be in a layer, and may use only those in later layers.
pub fn layer_breaches(modules: &[Module], layers: &[&[&str]]) -> Vec<String> {
    let layer_of = |top: &str| layers.iter().position(|layer| layer.contains(&top));
    let mut breaches = BTreeSet::new();
    for top in modules.iter().filter_map(top_level).filter(|top| layer_of(top).is_none()) {
        breaches.insert(format!("{top} has no layer"));
    }
    for edge in edges(modules) {
        // The crate's root is above every layer.
        let Some(from) = top_level(edge.from) else { continue };
        if !top_level(edge.to).is_some_and(|to| to == from || layer_of(to) > layer_of(from)) {
            breaches.insert(edge.describe());
        }
    }
    breaches.into_iter().collect()
}

/// The uses of forbidden paths in the module `scope`, or below it.
pub fn forbidden_uses(modules: &[Module], scope: &str, is_forbidden: impl Fn(&str) -> bool) -> Vec<String> {
    assert!(modules.iter().any(|module| module.name == scope), "there is no module {scope}");
    let mut uses = BTreeSet::new();
    for module in modules.iter().filter(|module| is_within(&module.name, &[scope])) {
        for path in module.paths.iter().filter(|path| is_forbidden(path)) {
            uses.insert(format!("{} uses {path}", module.file.display()));
        }
    }
    uses.into_iter().collect()
}

/// Whether the path is one of these, or below one.
pub fn is_within(path: &str, scopes: &[&str]) -> bool {
    scopes.iter().filter_map(|scope| path.strip_prefix(scope)).any(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn top_level(module: &Module) -> Option<&str> {
    module.name.split("::").nth(1)
}

/// A path leads to the deepest module that it names.
fn edges(modules: &[Module]) -> Vec<Edge<'_>> {
    let mut edges = Vec::new();
    for from in modules {
        for path in &from.paths {
            let named = modules.iter().map(|module| module.name.as_str()).filter(|name| is_within(path, &[*name]));
            let Some(deepest) = named.max_by_key(|name| name.len()).filter(|name| *name != from.name) else { continue };
            for to in modules.iter().filter(|to| to.name == deepest && to.file != from.file) {
                edges.push(Edge { from, to });
            }
        }
    }
    edges
}

/// The shortest cycle through each node, unless the node is in one that is listed already.
fn cycles(graph: &Graph) -> Vec<String> {
    let mut listed = BTreeSet::new();
    let mut cycles = Vec::new();
    for start in graph.keys() {
        if !listed.contains(start.as_str())
            && let Some(cycle) = shortest_cycle(graph, start)
        {
            let steps: Vec<&str> = cycle.windows(2).map(|step| graph[step[0]][step[1]].as_str()).collect();
            cycles.push(format!("{}: {}", cycle.join(" -> "), steps.join("; ")));
            listed.extend(cycle);
        }
    }
    cycles
}

/// The nodes from `start` round to `start` again, found breadth first.
fn shortest_cycle<'a>(graph: &'a Graph, start: &'a str) -> Option<Vec<&'a str>> {
    let mut seen = BTreeSet::new();
    let mut routes = VecDeque::from([vec![start]]);
    while let Some(route) = routes.pop_front() {
        let Some(used) = graph.get(*route.last().unwrap()) else { continue };
        for next in used.keys() {
            let mut longer = route.clone();
            longer.push(next.as_str());
            if next == start {
                return Some(longer);
            }
            if seen.insert(next) {
                routes.push_back(longer);
            }
        }
    }
    None
}
