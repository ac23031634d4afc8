//! The four rules of answering. A surface reports what the person does, and performs what comes back. It decides
//! nothing itself.
//!
//! | Rule | Kept in |
//! | --- | --- |
//! | 1. Typing is never an answer | `keys`, with `typing` |
//! | 2. Input goes only to the chosen dialog | `guard` within a dialog, and `front` among them |
//! | 3. All that is approved is seen | `Request::screen`, which every type passes through |
//! | 4. All that is said is sent | `sending` |

mod event;
mod front;
mod guard;
mod keys;
mod machine;
mod sending;
#[cfg(test)]
#[cfg(feature = "host")]
mod tests;
mod typing;

pub use event::{
    Action, Arrow, Event, Focus, Hint, Key, KeyPress, Millis, Place, Response, ReviewAction, Stop, Target,
};
pub use front::{Front, Waiting};
pub use machine::{Answering, Appearance, Context, STILL, Step};
pub use sending::LeftBehind;
