//! What shows on a real desktop.

mod dialogs;
mod notifications;
