//! What shows on a real desktop.

mod attention;
mod dialogs;
mod jobs;
mod notifications;
mod pointing;
mod questions;
mod warmth;
