//! Why a table or a chart cannot be shown.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataError {
    /// The key of the node with which the caller can put it right.
    pub key: &'static str,
    pub message: String,
}

impl DataError {
    pub(super) fn new(key: &'static str, message: impl Into<String>) -> Self {
        Self { key, message: message.into() }
    }
}
