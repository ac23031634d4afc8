//! The source tree itself.

mod imports;
