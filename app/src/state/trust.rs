//! Whether what answers at the host's address is the host that paired this browser.

use leptos::prelude::*;
use shared::protocol::proof::{Proof, hex};

use crate::dom::storage;

/// The storage key of the port that the host listens on, which behind a tunnel or a proxy is not the page's own.
const HOST_PORT: &str = "agent-interact.port";

pub fn new_nonce() -> Option<String> {
    let mut bytes = [0; 16];
    window().crypto().ok()?.get_random_values_with_u8_array(&mut bytes).ok()?;
    Some(hex(&bytes))
}

pub fn remember_port(port: u16) {
    storage::set(HOST_PORT, &port.to_string());
}

/// A true proof with another port has been passed on by a stranger, from a host that has had to listen elsewhere.
pub fn accepts(proof: &Proof, nonce: &str, secret: &str) -> bool {
    let port = proof.port.to_string();
    let is_in_place =
        location().port().is_ok_and(|own| own == port) || storage::get(HOST_PORT).is_none_or(|it| it == port);
    let is_accepted = is_in_place && proof.is_for(nonce, secret);
    if is_accepted {
        remember_port(proof.port);
    }
    is_accepted
}
