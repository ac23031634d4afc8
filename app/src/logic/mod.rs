//! What the page works out without touching the browser.

pub mod decode;
pub mod guard;

pub mod plot;

/// Takes an item out of a list, or if it is not there, adds it.
pub fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.extract_if(.., |own| *own == item).count() == 0 {
        list.push(item);
    }
}
