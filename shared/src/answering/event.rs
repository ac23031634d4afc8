//! What a surface tells `Answering`, and what it is told to do.

use crate::draft::Entry;
use crate::words::{Words, fill};

/// Milliseconds on any steady clock.
pub type Millis = u64;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The dialog has come on screen. It is `chosen` if the person asked for this very one.
    Shown {
        chosen: bool,
    },
    /// It has the keys only because the person has just ended the dialog before it, or it is not known why.
    HandedOver,
    /// It has the keys only because another program's window has gone, or the dialog before it has ended by itself.
    Inherited,
    /// Its window has taken the keys from a program in which the person was still.
    Taken,
    /// It stands where another dialog has just stood.
    Replaces,
    /// It follows a question, whose keys are often pressed once more.
    FollowsQuestion,
    /// Something else has come under the pointer: a menu has closed, or its window has been moved.
    Shifted,
    /// Its options, its buttons or its warnings have changed.
    Changed,
    Focus,
    Blur,
    /// Another window lies over it.
    Covered,
    Uncovered,
    /// Whether only its window's title bar shows, or only one of its pictures. Neither the focus nor a click undoes that.
    Hidden(bool),
    /// Whether the person is using the page under review. Their keys are then meant for it, wherever the focus is.
    UsingPage(bool),
    KeyDown(KeyPress),
    /// With the key's `code`.
    KeyUp(String),
    /// Text is pasted while no field has the focus.
    Paste(String),
    PointerDown,
    /// The pointer or the wheel moves.
    PointerMove,
    Click {
        target: Target,
        /// 2 for the second half of a double click. 0 for a screen reader's, which no pointer goes down for.
        count: u32,
    },
    /// Whether its window's × was pressed, and that can still be undone.
    Closing(bool),
    /// It has ended, and not by what the person did here. It stays as a notice for `at_least` so long.
    Ended {
        at_least: Millis,
    },
    /// The time of `Answering::next_tick` has come.
    Tick,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KeyPress {
    pub key: Key,
    /// Names the key itself, whatever it types. Empty if that is not known.
    pub code: String,
    pub focus: Focus,
    pub with_shift: bool,
    /// Ctrl or Command is down.
    pub with_command: bool,
    pub is_repeat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// It types this. A key that is part of a chord, such as Ctrl+C, types nothing.
    Text(char),
    Enter,
    Escape,
    Backspace,
    Tab,
    Arrow(Arrow),
    /// Shift, Ctrl and their like, by themselves.
    Modifier,
    /// Any other, and any that an input method has taken.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrow {
    Up,
    Down,
    Left,
    Right,
}

/// What has the keyboard's focus.
#[derive(Clone, Debug, PartialEq)]
pub enum Focus {
    /// Nothing in particular.
    Body,
    Button(Target),
    /// A `confirm`'s option, by its index.
    Option(usize),
    /// A tick box, a radio button or a slider. Space and the arrows are its own.
    Control,
    /// A link, or a button that answers nothing. Space and Enter are its own.
    Link,
    /// A closed menu, by its field's id.
    Menu(String),
    /// A field of one line.
    Line,
    /// A text box that has its own use for Enter.
    Area,
    Note,
    Comment,
    /// A review's find or filter. Enter is its own, with Ctrl too.
    Search,
    /// The search box of a `confirm`'s options.
    Finder,
    Feedback,
}

/// What can be clicked, under the guard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// One of the screen's buttons, by its id.
    Button(String),
    /// A `confirm`'s option, by its index.
    Option(usize),
    /// Sends the note to a caller who is still at work.
    Send,
    Discard,
    PreviousPage,
    /// From a question, or from closing, back to the dialog.
    Back,
    /// Lets a dialog that has ended or is closing go at once.
    Dismiss,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Sends the press of the button with this id.
    Press(String),
    /// Sends the note, and leaves the dialog open.
    Send,
    /// Has the fields checked, and shows what is wrong with them.
    Validate,
    /// Cancels, with the note.
    Cancel,
    /// Cancels, and sends nothing.
    Discard,
    /// Undoes the close of its window.
    KeepOpen,
    /// Takes away a dialog that has ended or is closing.
    Dismiss,
    /// Adds this by `Screen::write`.
    Write(String),
    /// Calls `Draft::clear_note`.
    ClearNote,
    /// Gives this to `Choices::search`.
    Search(String),
    /// Sets `Draft::picked`.
    Pick(Option<Vec<String>>),
    /// Puts the field with this id back to what it held.
    Restore(String, Entry),
    Focus(Place),
    /// Sets `Draft::page`.
    TurnTo(usize),
    /// Opens a permission prompt's editor.
    Edit,
    Review(ReviewAction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReviewAction {
    Comment,
    Find,
    MarkViewed,
    Next(Stop),
    Previous(Stop),
    /// A picture's, by so many steps. With 0, it fits.
    Zoom(i8),
    /// Switches between a picture and the one of the round before.
    Compare,
}

/// What a key goes to in a review.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Line,
    /// In Markdown, what has changed since the round before.
    Hunk,
    /// In Markdown, a heading. Among pictures, a picture.
    File,
    Comment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Body,
    /// The end of the note, or of the feedback.
    Note,
    Option(usize),
    Finder,
    Other,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Response {
    pub actions: Vec<Action>,
    /// The key is spent, and must not also do what it usually does.
    pub is_consumed: bool,
}

/// Why something that the person did has had no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    TooSoon,
    Covered,
    /// This letter came with another key.
    NotAlone(char),
    /// The window lost the focus while this letter waited.
    Left(char),
    /// Enter would have said yes over the person's own words.
    HasNote,
    /// Enter would have said yes, and may have been meant for something else.
    NotChosen,
    /// A key would have said yes, or Enter would have answered, in a dialog that the person has not turned to.
    Inherited,
    /// A key would have answered while the person was using the page under review.
    UsingPage,
}

impl Hint {
    pub fn in_words(self, words: &Words) -> String {
        match self {
            Self::TooSoon => words.too_soon.to_owned(),
            Self::Covered => words.covered_by_another.to_owned(),
            Self::NotAlone(letter) => fill(words.not_alone, letter.to_ascii_uppercase()),
            Self::Left(letter) => fill(words.left_too_soon, letter.to_ascii_uppercase()),
            Self::NotChosen => words.enter_is_not_aimed.to_owned(),
            Self::Inherited => words.not_turned_to.to_owned(),
            Self::UsingPage => words.keys_are_for_page.to_owned(),
            Self::HasNote => words.enter_is_no_yes.to_owned(),
        }
    }
}
