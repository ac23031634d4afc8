//! Why the broker does not do what it is asked.

use shared::id::DialogId;
use shared::item::Listing;
use shared::limits;
use shared::problem::{Pointer, Refusal};

use crate::base::error::{Error, ErrorKind};

#[derive(Clone, Debug, PartialEq)]
pub enum BrokerError {
    Exiting,
    UnknownDialog(DialogId),
    Closed(DialogId),
    /// Another patch has changed the dialog since this one was worked out.
    Outdated,
    /// The key belongs to this dialog, which has another request.
    KeyInUse(DialogId),
    TooMany(Listing),
    CouldNotShow(Refusal),
}

impl From<BrokerError> for Error {
    fn from(error: BrokerError) -> Self {
        match error {
            BrokerError::Exiting => {
                let advice = "run `agent-interact start`, and send the request again";
                Self::new(ErrorKind::HostExiting, "The host is exiting", advice)
            }
            BrokerError::UnknownDialog(id) => Self::unknown_dialog(id.as_str()),
            BrokerError::Closed(id) => {
                let advice = format!("`agent-interact wait {id}` tells how; open a new dialog to show more");
                Self::new(ErrorKind::Conflict, "The dialog has closed", advice)
            }
            BrokerError::Outdated => Self::new(ErrorKind::Conflict, "The dialog has changed", "send the patch again"),
            BrokerError::KeyInUse(id) => {
                let advice = format!("belongs to {id}, which has another request; use a new key");
                let refusal = Refusal::at("The key is in use", &Pointer::root().key("key"), advice);
                Self { kind: ErrorKind::Conflict, refusal }
            }
            BrokerError::TooMany(Listing::Dialogs) => {
                let most = limits::OPEN_DIALOGS;
                let advice = format!("{most} are open, which is the most; wait for an answer, or cancel one");
                Self::new(ErrorKind::TooMany, "Too many open dialogs", advice)
            }
            BrokerError::TooMany(Listing::Windows) => {
                let advice = format!("{} are open, which is the most; close one", limits::LIVE_WINDOWS);
                Self::new(ErrorKind::TooMany, "Too many live windows", advice)
            }
            BrokerError::CouldNotShow(refusal) => Self { kind: ErrorKind::Internal, refusal },
        }
    }
}
