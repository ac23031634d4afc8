//! Whatever appears under the pointer or the keys takes no answer at first, and what is out of view takes none at all.

use super::event::{Hint, Millis};

/// How long a dialog must have been in view, and left alone, before it takes an answer.
pub(super) const DELAY: Millis = 500;
/// The key that ended one dialog may come again this long after: pressed twice, or held until it repeats.
const HABIT: Millis = 1_000;
/// Where that key would send an option that the caller has picked, or say yes, they also get the time to read.
const HABIT_AND_READING: Millis = 3_000;
/// Nobody has read a dialog this soon. Their click was for the one before, and their keys for the program before.
const GLANCE: Millis = 1_500;

#[derive(Clone, Debug, Default)]
pub(super) struct Guard {
    is_shown: bool,
    is_covered: bool,
    is_hidden: bool,
    has_focus: bool,
    clicks_from: Millis,
    keys_from: Millis,
    /// It came by itself, and until then keys were still meant for something else. Each of them puts this off.
    arriving_until: Millis,
    /// When the pointer's button last went down, if clicks counted then.
    counted_pointer_at: Option<Millis>,
    /// Set from when it gets the keys from the dialog before it, until the person turns to it.
    habit_until: Option<Millis>,
    /// The system gave it the keys, and the person has not turned to it.
    is_inherited: bool,
    /// A key before then shows that the person had only paused in the program that it took the keys from.
    taken_until: Millis,
    /// The codes of the keys that are down. Not every engine marks repeats.
    held: Vec<String>,
}

/// What the guard makes of a key.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    /// The guard was down when it came.
    pub(super) is_in_time: bool,
    pub(super) is_repeat: bool,
    /// It belongs to typing that began before the dialog came.
    pub(super) is_stray: bool,
}

impl Stroke {
    pub(super) fn counts(self) -> bool {
        self.is_in_time && !self.is_repeat
    }
}

impl Guard {
    pub(super) fn show(&mut self, chosen: bool, now: Millis) {
        self.is_shown = true;
        self.arriving_until = if chosen { now } else { now + DELAY };
        self.restart(now);
    }

    pub(super) fn restart(&mut self, now: Millis) {
        self.restart_clicks(now);
        self.restart_keys(now);
    }

    pub(super) fn restart_clicks(&mut self, now: Millis) {
        self.clicks_from = self.clicks_from.max(now + DELAY);
        self.counted_pointer_at = None;
    }

    pub(super) fn wait_for_a_glance(&mut self, now: Millis) {
        self.clicks_from = now + GLANCE;
    }

    pub(super) fn take_keys(&mut self, now: Millis) {
        self.taken_until = now + GLANCE;
    }

    pub(super) fn restart_keys(&mut self, now: Millis) {
        self.keys_from = now + DELAY;
    }

    pub(super) fn cover(&mut self) {
        self.is_covered = true;
    }

    pub(super) fn uncover(&mut self, now: Millis) {
        if std::mem::take(&mut self.is_covered) {
            self.restart(now);
        }
    }

    pub(super) fn hide(&mut self, is_hidden: bool, now: Millis) {
        if std::mem::replace(&mut self.is_hidden, is_hidden) != is_hidden {
            self.restart(now);
        }
    }

    /// A window that gets the focus comes to the front.
    pub(super) fn focus(&mut self, now: Millis) {
        if !std::mem::replace(&mut self.has_focus, true) {
            self.restart_keys(now);
            self.uncover(now);
        }
    }

    pub(super) fn blur(&mut self) {
        self.has_focus = false;
        self.turn_to();
        self.held.clear();
    }

    pub(super) fn hand_over(&mut self, needs_reading: bool, now: Millis) {
        if !self.was_just_clicked(now) {
            self.habit_until = Some(now + if needs_reading { HABIT_AND_READING } else { HABIT });
        }
    }

    /// The person has done something that is meant for this very dialog.
    pub(super) fn turn_to(&mut self) {
        self.habit_until = None;
        self.is_inherited = false;
        self.taken_until = 0;
    }

    /// Typing is meant for it as far as the keys of habit go. It may still have been meant for another program.
    pub(super) fn end_habit(&mut self) {
        self.habit_until = None;
    }

    pub(super) fn inherit(&mut self, now: Millis) {
        self.is_inherited = !self.was_just_clicked(now);
    }

    /// The click that gave it the focus may be reported before the focus is.
    fn was_just_clicked(&self, now: Millis) -> bool {
        self.counted_pointer_at.is_some_and(|at| now < at + DELAY)
    }

    pub(super) fn is_inherited(&self) -> bool {
        self.is_inherited
    }

    pub(super) fn was_handed_over(&self) -> bool {
        self.habit_until.is_some()
    }

    /// Whether an Enter or an Escape may still be the one that ended the dialog before.
    pub(super) fn expects_habit(&self, now: Millis) -> bool {
        self.habit_until.is_some_and(|until| now < until)
    }

    /// Whoever clicks a dialog that they have had time to see has chosen it, so their keys need not wait. A click on a
    /// covered one only brings it to the front, and a run of clicks that began before it came never reaches it.
    pub(super) fn pointer_down(&mut self, now: Millis) {
        self.counted_pointer_at = self.takes_clicks(now).then_some(now);
        self.has_focus = true;
        self.arriving_until = now;
        if self.counted_pointer_at.is_some() {
            self.keys_from = now;
            self.turn_to();
        } else {
            self.restart_clicks(now);
        }
        self.uncover(now);
    }

    pub(super) fn key_down(&mut self, code: &str, is_repeat: bool, now: Millis) -> Stroke {
        self.is_inherited |= now < self.taken_until;
        let is_held = self.held.iter().any(|down| down == code);
        let stroke = Stroke {
            is_in_time: self.takes_keys(now),
            is_repeat: is_repeat || is_held,
            is_stray: !self.is_shown || now < self.arriving_until,
        };
        if !stroke.is_in_time {
            self.has_focus = true;
            self.restart_keys(now);
        }
        if stroke.is_stray {
            self.arriving_until = now + DELAY;
        }
        if !is_held && !code.is_empty() {
            self.held.push(code.to_owned());
        }
        stroke
    }

    pub(super) fn key_up(&mut self, code: &str) {
        // macOS sends no key-up for a key that was let go under Command.
        self.held.retain(|down| down != code && !code.starts_with("Meta"));
    }

    fn is_in_view(&self) -> bool {
        self.is_shown && !self.is_covered && !self.is_hidden
    }

    pub(super) fn takes_keys(&self, now: Millis) -> bool {
        self.is_in_view() && self.has_focus && now >= self.keys_from
    }

    pub(super) fn takes_clicks(&self, now: Millis) -> bool {
        self.is_in_view() && now >= self.clicks_from
    }

    /// A click counts from when the pointer went down. The second of a double click was aimed at what the first hit.
    pub(super) fn takes_click(&self, count: u32, now: Millis) -> bool {
        self.takes_clicks(now) && (count == 0 || (count == 1 && self.counted_pointer_at.is_some()))
    }

    /// Why it has just held something back.
    pub(super) fn hint(&self) -> Hint {
        if self.is_covered { Hint::Covered } else { Hint::TooSoon }
    }

    /// When it goes down: for clicks, for keys, and for the keys of habit.
    pub(super) fn deadlines(&self) -> [Millis; 3] {
        [self.clicks_from, self.keys_from, self.habit_until.unwrap_or(0)]
    }
}
