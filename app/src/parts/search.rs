//! How a search box narrows a list.

pub fn has_every_word(text: &str, lowercase_search: &str) -> bool {
    let text = text.to_lowercase();
    lowercase_search.split_whitespace().all(|word| text.contains(word))
}
