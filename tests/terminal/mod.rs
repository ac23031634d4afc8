//! Dialogs in a real tmux, on a machine with no display and no window program.

mod in_place;
mod inbox;

use crate::support::*;

/// Longer than the pause that a letter needs before it.
fn pause() {
    std::thread::sleep(std::time::Duration::from_millis(600));
}

fn server() -> Machine {
    let mut machine = Machine::new();
    machine.install_alone();
    machine
}
