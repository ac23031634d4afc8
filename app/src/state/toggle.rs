//! Turning one item of a list on or off.

/// Takes an item out of a list, or if it is not there, adds it.
pub fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.contains(&item) {
        list.retain(|listed| *listed != item);
    } else {
        list.push(item);
    }
}
