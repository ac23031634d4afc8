//! The project's two promises: a program that follows the docs keeps working, and what a release stored opens whole.

mod docs;
mod examples;
mod manual;
mod person;
mod release;
mod shell;
mod stored;
mod stored_in_browser;
