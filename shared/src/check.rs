//! The checks that a schema cannot express: unique ids, totals, and fields that must agree.

use std::collections::HashMap;

use crate::limits;
use crate::problem::{Pointer, Problem, quote};

/// Ids must differ within one of these.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Ids {
    /// The keys of an answer's `data`.
    Fields,
    /// Options and buttons: what an answer's `action` can be.
    Actions,
    Steps,
}

#[derive(Default)]
pub struct Check {
    pub problems: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// The fields' patterns, each with its place. Only the host has an engine to check them with.
    pub patterns: Vec<(Pointer, String)>,
    /// Each `when`: its place, the earlier field that it names, and the values that it wants.
    pub(crate) conditions: Vec<(Pointer, String, Vec<String>)>,
    ids: HashMap<(Ids, String), Pointer>,
    parts: usize,
}

impl Check {
    pub(crate) fn refuse(&mut self, at: &Pointer, message: impl Into<String>) {
        self.problems.push(Problem::new(at, message));
    }

    pub(crate) fn warn(&mut self, at: &Pointer, message: impl Into<String>) {
        self.warnings.push(Problem::new(at, message));
    }

    /// Checks the `id` of the object at `owner`.
    pub(crate) fn id(&mut self, among: Ids, id: &str, owner: &Pointer) {
        let at = owner.key("id");
        if id.trim().is_empty() {
            self.refuse(&at, "must not be empty; give a short name such as \"env\"");
        } else if id.starts_with("__") {
            self.refuse(&at, format!("{} starts with \"__\", which is reserved; choose another id", quote(id)));
        } else if let Some(first) = self.ids.get(&(among, id.to_owned())) {
            self.refuse(&at, format!("{} is already used at {first}; give each its own id", quote(id)));
        } else {
            self.ids.insert((among, id.to_owned()), at);
        }
    }

    /// Checks the `when` of the input at `owner`, before that input's own id is known.
    pub(crate) fn condition(&mut self, field: &str, wanted: Vec<String>, owner: &Pointer) {
        let at = owner.key("when");
        if !self.ids.contains_key(&(Ids::Fields, field.to_owned())) {
            self.refuse(
                &at.key("field"),
                format!("must be the id of a field above this one, and {} is not", quote(field)),
            );
        } else if wanted.is_empty() {
            self.refuse(&at.key("is"), "must hold a value, or the field would never show");
        } else {
            self.conditions.push((at, field.to_owned(), wanted));
        }
    }

    /// Checks each item of a list, counting it towards the limit for the whole dialog.
    pub(crate) fn each<T>(&mut self, items: &[T], list: &Pointer, mut check: impl FnMut(&mut Self, &T, &Pointer)) {
        for (index, item) in items.iter().enumerate() {
            let at = list.index(index);
            self.parts += 1;
            if self.parts == limits::NODES + 1 {
                let most = limits::NODES;
                self.refuse(&at, format!("a dialog holds at most {most} nodes, fields and steps; send fewer"));
            }
            check(self, item, &at);
        }
    }
}
