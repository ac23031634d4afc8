//! The guard against stray keys and clicks: someone who is typing in a terminal must not answer by accident.
//!
//! Times are milliseconds on any steady clock.

/// How long a dialog must have been left alone before it takes an answer.
const DELAY: f64 = 500.0;

#[derive(Clone, Debug, Default)]
pub struct Guard {
    shown_at: Option<f64>,
    uncovered_at: f64,
    /// Since when the window has had focus with no key pressed. None without focus.
    quiet_since: Option<f64>,
    /// Keys that are down. Not every engine marks repeats.
    held: Vec<String>,
}

impl Guard {
    /// The dialog came on screen, or its options or buttons changed: both guards start again.
    pub fn restart(&mut self, now: f64) {
        self.shown_at = Some(now);
        self.disarm(now);
    }

    /// Another window went from over this one: clicks wait again.
    pub fn uncover(&mut self, now: f64) {
        self.uncovered_at = now;
    }

    /// The focus has left a field where the person was typing: keys wait again.
    pub fn disarm(&mut self, now: f64) {
        if self.quiet_since.is_some() {
            self.quiet_since = Some(now);
        }
    }

    pub fn focus(&mut self, now: f64) {
        self.quiet_since.get_or_insert(now);
    }

    pub fn blur(&mut self) {
        self.quiet_since = None;
        self.held.clear();
    }

    /// Takes note of a key going down, and says whether it may answer.
    pub fn key_down(&mut self, code: &str, repeat: bool, now: f64) -> bool {
        let armed = self.is_armed(now);
        if !armed {
            self.quiet_since = Some(now);
        }
        let held = self.held.iter().any(|down| down == code);
        if !held && !code.is_empty() {
            self.held.push(code.to_owned());
        }
        armed && !repeat && !held
    }

    pub fn key_up(&mut self, code: &str) {
        // macOS sends no key-up for a key that was let go under Command.
        self.held.retain(|down| down != code && !code.starts_with("Meta"));
    }

    /// When keys begin to answer, if nothing more happens.
    pub fn arms_at(&self) -> Option<f64> {
        Some(self.quiet_since?.max(self.shown_at?) + DELAY)
    }

    pub fn is_armed(&self, now: f64) -> bool {
        self.arms_at().is_some_and(|at| now >= at)
    }

    /// When clicks begin to answer, if nothing more happens.
    pub fn clicks_from(&self) -> Option<f64> {
        self.shown_at.map(|at| at.max(self.uncovered_at) + DELAY)
    }

    /// Whether a click that began at this time counts.
    pub fn takes_click(&self, began: f64) -> bool {
        self.clicks_from().is_some_and(|at| began >= at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn focused_at_zero() -> Guard {
        let mut guard = Guard::default();
        guard.restart(0.0);
        guard.focus(0.0);
        guard
    }

    fn tap(guard: &mut Guard, now: f64) -> bool {
        let counts = guard.key_down("KeyY", false, now);
        guard.key_up("KeyY");
        counts
    }

    #[test]
    fn steady_typing_never_answers_and_a_pause_arms_for_good() {
        let mut guard = focused_at_zero();
        assert!((1..=50).all(|key| !tap(&mut guard, f64::from(key) * 499.0)));
        assert!(tap(&mut guard, 50.0 * 499.0 + 500.0));
        assert!(tap(&mut guard, 50.0 * 499.0 + 510.0));
    }

    #[test]
    fn losing_focus_or_a_change_of_buttons_disarms() {
        let mut guard = focused_at_zero();
        guard.blur();
        guard.focus(1000.0);
        assert!(!tap(&mut guard, 1400.0) && guard.takes_click(1400.0));
        guard.restart(3000.0);
        assert!(!tap(&mut guard, 3400.0) && !guard.takes_click(3499.0) && guard.takes_click(3500.0));
        guard.uncover(5000.0);
        assert!(!guard.takes_click(5499.0) && guard.takes_click(5500.0));
    }

    #[test]
    fn a_held_key_never_counts_whether_or_not_it_is_marked() {
        let mut guard = focused_at_zero();
        assert!(!guard.key_down("Enter", false, 100.0));
        assert!(!guard.key_down("Enter", false, 900.0));
        assert!(!guard.key_down("KeyY", true, 950.0));
    }

    #[test]
    fn nothing_counts_while_the_window_is_hidden() {
        let mut guard = Guard::default();
        guard.focus(0.0);
        assert!(!tap(&mut guard, 9000.0) && !guard.takes_click(9000.0));
    }
}
