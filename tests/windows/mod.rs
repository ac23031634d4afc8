//! What shows on a real desktop.

mod attention;
mod dialogs;
mod notifications;
mod questions;
mod warmth;
