//! Tells a letter that is meant by itself from one that starts a word.

use super::event::{Action, Hint, Millis, ReviewAction, Target};

/// A letter counts only if no other key comes this long before it, nor `AFTER` it.
const BEFORE: Millis = 500;
const AFTER: Millis = 400;
/// A is a word by itself, and the rule that it saves lasts.
const AFTER_A: Millis = 1_200;
/// A tick that comes this late shows that the surface was busy. Keys may then be queued behind it, and get as long.
const STALL: Millis = 100;
/// Shortcuts this close before a word were its start.
const WORD_GAP: Millis = 1_000;

/// What a letter does once it has stayed alone.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Deferred {
    Press(Target),
    /// Answers with the option at this place.
    Choose(usize),
    Edit,
    Review(ReviewAction),
    Other,
    /// It does not count, for this reason. It still waits, since it may start a word.
    Refused(Hint),
}

#[derive(Clone, Debug)]
pub(super) struct Waiting {
    pub(super) letter: char,
    pub(super) deferred: Deferred,
    due_at: Millis,
}

/// Keys that were taken for shortcuts, and are text after all if a word goes on from them.
#[derive(Clone, Debug, Default)]
pub(super) struct Shortcuts {
    pub(super) text: String,
    /// Takes back what they have picked.
    pub(super) undo: Option<Action>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Typing {
    last_key_at: Option<Millis>,
    shortcuts: Option<Shortcuts>,
    waiting: Option<Waiting>,
    /// Text has just gone to the note, whose field may not have the focus yet.
    pub(super) is_writing: bool,
}

impl Typing {
    /// Takes note of a key. Returns whether it came after a pause.
    pub(super) fn key_down(&mut self, now: Millis) -> bool {
        let pause = self.last_key_at.replace(now).map_or(Millis::MAX, |last| now.saturating_sub(last));
        if pause >= WORD_GAP && self.waiting.is_none() {
            self.shortcuts = None;
        }
        self.is_writing &= pause < BEFORE;
        pause >= BEFORE
    }

    pub(super) fn add_shortcut(&mut self, letter: char, undo: Option<Action>) {
        let shortcuts = self.shortcuts.get_or_insert_default();
        shortcuts.text.push(letter);
        shortcuts.undo = shortcuts.undo.take().or(undo);
    }

    pub(super) fn shortcuts(&self) -> &str {
        self.shortcuts.as_ref().map_or("", |shortcuts| &shortcuts.text)
    }

    /// Ends the word so far, and gives the shortcuts that it began with.
    pub(super) fn end_word(&mut self) -> Option<Shortcuts> {
        self.waiting = None;
        self.is_writing = false;
        self.shortcuts.take()
    }

    pub(super) fn wait(&mut self, letter: char, deferred: Deferred, now: Millis) {
        let after = if letter.eq_ignore_ascii_case(&'a') { AFTER_A } else { AFTER };
        self.waiting = Some(Waiting { letter, deferred, due_at: now + after });
    }

    pub(super) fn waiting(&self) -> Option<&Waiting> {
        self.waiting.as_ref()
    }

    /// The waiting letter does not count. It may still start a word.
    pub(super) fn refuse(&mut self, hint: impl FnOnce(char) -> Hint) {
        if let Some(waiting) = &mut self.waiting {
            waiting.deferred = Deferred::Refused(hint(waiting.letter));
        }
    }

    pub(super) fn due_at(&self) -> Option<Millis> {
        self.waiting.as_ref().map(|waiting| waiting.due_at)
    }

    /// What the waiting letter does, if it has stayed alone for long enough.
    pub(super) fn take_due(&mut self, now: Millis) -> Option<Deferred> {
        let waiting = self.waiting.as_mut().filter(|waiting| now >= waiting.due_at)?;
        if now > waiting.due_at + STALL {
            waiting.due_at = now + STALL;
            return None;
        }
        let deferred = self.waiting.take()?.deferred;
        if !matches!(deferred, Deferred::Refused(_)) {
            self.shortcuts = None;
        }
        Some(deferred)
    }
}
