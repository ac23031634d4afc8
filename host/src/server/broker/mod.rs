//! The one state machine, with no I/O and no clock: `Broker::step` takes an event and returns effects.
//!
//! The first outcome of a dialog wins. It is on disk before anyone is woken. Only a press, or a rule that a
//! press saved, can allow anything, and a caller that leaves ends only a dialog that is bound to it. All deadlines live
//! here, the host's exit included.

mod admission;
mod deferring;
mod dialog;
mod ending;
mod error;
mod event;
mod machine;
mod placement;
mod placing;
mod reply;
mod snapshot;
mod staying;
#[cfg(test)]
mod tests;

pub use error::BrokerError;
pub use event::{Ask, CallerId, Canceller, Effect, Event, Wait, WindowEvent};
pub use machine::{Broker, Reminding};
pub use reply::{Pending, Replaced, Reply, ReplyTo, WaitUpdate};
pub use snapshot::{OpenDialog, PageId, Snapshot};
