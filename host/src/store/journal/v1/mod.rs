//! Version 1 of the stored records and drafts. Every later release must read it, so these types do not follow the
//! live ones: a change there is met in the conversions here. An optional key may be added. A record
//! has version 2 if it has the preview of a file, whose `lines` alone differ.
//!
//! Requests, answers and errors are stored as the JSON that callers send and get, which is promised already.

mod draft;
mod file;
mod lines;
mod preview;
mod record;

pub use draft::{read_draft, write_draft};
pub use file::ReadError;
pub use record::{read_record, write_record};
