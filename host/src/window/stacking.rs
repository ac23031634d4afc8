//! Which of our windows lie under another. No system tells, so this follows what comes to the front.

use std::collections::BTreeSet;

use shared::protocol::window::WindowId;

use crate::geometry::Area;

#[derive(Default)]
pub struct Stacking {
    /// From the back to the front.
    order: Vec<WindowId>,
    covered: BTreeSet<WindowId>,
}

impl Stacking {
    /// It has just appeared, got the focus, or been clicked.
    pub fn raise(&mut self, id: WindowId) {
        self.order.retain(|other| *other != id);
        self.order.push(id);
    }

    pub fn is_covered(&self, id: WindowId) -> bool {
        self.covered.contains(&id)
    }

    /// Gives the windows that have become covered or uncovered. `area_of` is None for one that is not on screen.
    pub fn update(&mut self, area_of: impl Fn(WindowId) -> Option<Area>) -> Vec<WindowId> {
        let shown: Vec<(WindowId, Area)> = self.order.iter().filter_map(|id| Some((*id, area_of(*id)?))).collect();
        let mut covered = BTreeSet::new();
        for (place, (id, area)) in shown.iter().enumerate() {
            if shown[place + 1..].iter().any(|(_, above)| above.overlaps(*area)) {
                covered.insert(*id);
            }
        }
        let changed = covered.symmetric_difference(&self.covered).copied().collect();
        self.covered = covered;
        changed
    }

    pub fn remove(&mut self, id: WindowId) {
        self.order.retain(|other| *other != id);
    }
}
