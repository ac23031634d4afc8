//! Random tokens and ids, digests, and comparing secrets.

use std::fmt::{self, Write};

use sha2::{Digest, Sha256};
use shared::id::DialogId;
pub use shared::protocol::proof::{digest, hex};
use subtle::ConstantTimeEq;

use super::time;

pub fn random_bytes<const COUNT: usize>() -> [u8; COUNT] {
    let mut bytes = [0; COUNT];
    // Going on with a guessable secret would be worse than stopping.
    getrandom::fill(&mut bytes).expect("the system gives no random numbers");
    bytes
}

/// 128 random bits, in hexadecimal.
pub fn new() -> String {
    hex(&random_bytes::<16>())
}

pub fn dialog_id() -> DialogId {
    DialogId::new(time::now(), u32::from_le_bytes(random_bytes()))
}

/// The same as `digest` of its text, which is not kept.
pub fn digest_of_json(json: &serde_json::Value) -> String {
    struct Hashing(Sha256);
    impl fmt::Write for Hashing {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.update(text);
            Ok(())
        }
    }
    let mut hashing = Hashing(Sha256::new());
    // Hashing cannot fail.
    let _ = write!(hashing, "{json}");
    hex(&hashing.0.finalize())
}

/// Takes the same time wherever the two differ.
pub fn matches(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}
