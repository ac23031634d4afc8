//! How a host shows a browser that it is the one that paired it. Whatever takes the port after the host has gone must
//! not be sent the browser's secret.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The reply to a challenge. Its JSON never changes, since a tab may be older than the host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proof {
    /// Where the host listens. A stranger who passes the challenge on to a host elsewhere cannot change it.
    pub port: u16,
    /// One for each paired browser, so that a browser need not say first which it is.
    pub signatures: Vec<String>,
}

impl Proof {
    /// `keys` are the digests of the browsers' secrets, which are all that the host keeps of them.
    pub fn new(nonce: &str, port: u16, keys: impl Iterator<Item = String>) -> Self {
        Self { port, signatures: keys.map(|key| signature(nonce, port, &key)).collect() }
    }

    pub fn is_for(&self, nonce: &str, secret: &str) -> bool {
        self.signatures.contains(&signature(nonce, self.port, &digest(secret)))
    }
}

/// The key is last, so that one signature cannot be extended into another.
fn signature(nonce: &str, port: u16, key: &str) -> String {
    digest(&format!("{port} {nonce} {key}"))
}

/// SHA-256, in hexadecimal.
pub fn digest(bytes: &(impl AsRef<[u8]> + ?Sized)) -> String {
    hex(&Sha256::digest(bytes))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_fits_one_secret_one_nonce_and_one_port() {
        let proof = Proof::new("n", 7890, ["a", "b"].into_iter().map(digest));
        assert!(proof.is_for("n", "b"));
        assert!(!proof.is_for("n", "c") && !proof.is_for("m", "b"));
        assert!(!Proof { port: 7891, ..proof }.is_for("n", "b"));
    }
}
