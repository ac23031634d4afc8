//! The page, in a window or a browser. Each folder uses only those in the lines below it:
//!
//! - `pages`, `inbox`: what an address shows.
//! - `frame`: a dialog's head, buttons and keys.
//! - `nodes`: a view for each widget.
//! - `permission`, `review`, `chart`: the larger widgets.
//! - `parts`: what the widgets' views share.
//! - `state`: what the host has said, and what the person has entered.
//! - `dom`: the browser.

#[cfg(target_arch = "wasm32")]
mod chart;
#[cfg(target_arch = "wasm32")]
mod dom;
#[cfg(target_arch = "wasm32")]
mod frame;
#[cfg(target_arch = "wasm32")]
mod inbox;
#[cfg(target_arch = "wasm32")]
mod nodes;
#[cfg(target_arch = "wasm32")]
mod pages;
#[cfg(target_arch = "wasm32")]
mod parts;
#[cfg(target_arch = "wasm32")]
mod permission;
#[cfg(target_arch = "wasm32")]
mod review;
#[cfg(target_arch = "wasm32")]
mod state;

// Natively, only the module that needs no browser is built, for its tests.
#[cfg(all(test, not(target_arch = "wasm32")))]
#[allow(dead_code, unused_imports, reason = "the views that use the rest are not built")]
mod chart {
    mod geometry;
}

fn main() {
    #[cfg(target_arch = "wasm32")]
    pages::start();
}
