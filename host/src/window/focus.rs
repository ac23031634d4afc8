//! Whether a question may take the keyboard as its window appears. Keys that are meant for something else must get there.

use std::time::Duration;

/// On a dialog's window under X11. It names the input that counts now.
pub const GUARD_PROPERTY: &str = "_AGENT_INTERACT_TAKES";
/// Longer than the pauses within a sentence, or a line of code.
const STILL: Duration = Duration::from_secs(5);
/// The key that ends a dialog comes up this long after its window has gone, at the most.
const KEY_UP: Duration = Duration::from_millis(200);

/// What the system can tell of the person.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activity {
    /// Since their last key or movement of the pointer. None if that is not known.
    pub still_for: Option<Duration>,
    /// It is known that no window has the focus.
    pub is_focus_free: bool,
    /// It is known that a dialog has it, as one of a host that has died may.
    pub is_in_dialog: bool,
}

/// `since_answer` counts from when the last of our dialogs that had the focus went.
pub fn may_take(Activity { still_for, is_focus_free, .. }: Activity, since_answer: Option<Duration>) -> bool {
    let needed = since_answer.map_or(STILL, |since| since.saturating_sub(KEY_UP).min(STILL));
    is_focus_free || still_for.is_some_and(|still_for| still_for >= needed)
}
