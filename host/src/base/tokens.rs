//! Random tokens and ids, digests, and comparing secrets.

use sha2::{Digest, Sha256};
use shared::id::DialogId;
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

pub fn digest(bytes: &(impl AsRef<[u8]> + ?Sized)) -> String {
    hex(&Sha256::digest(bytes))
}

/// Takes the same time wherever the two differ.
pub fn matches(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
