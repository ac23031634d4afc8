//! A patch is bytes, and each of its files may have another encoding. Windows-1252 has a character for every byte,
//! so a file that is not UTF-8 is read as that, and can be written back exactly.

use encoding_rs::WINDOWS_1252;

/// The text, and the places among its files of those that are not UTF-8. None if it cannot be read as a patch.
pub fn decode(bytes: &[u8]) -> Option<(String, Vec<usize>)> {
    let (all, _) = WINDOWS_1252.decode_without_bom_handling(bytes);
    let (mut text, mut not_utf8, mut done) = (String::new(), Vec::new(), 0);
    for (index, file) in super::read(&all).ok()?.files.iter().enumerate().filter(|(_, file)| !file.is_submodule) {
        let start = file.header.start_in(&all);
        let end = file.hunks.last().map_or(file.header, |hunk| hunk.lines).end_in(&all);
        text += &String::from_utf8_lossy(&encode(&all[done..start]));
        match String::from_utf8(encode(&all[start..end])) {
            Ok(part) => text += &part,
            Err(_) => {
                text += &all[start..end];
                not_utf8.push(index);
            }
        }
        done = end;
    }
    Some((text + &String::from_utf8_lossy(&encode(&all[done..])), not_utf8))
}

/// The bytes of a file that was not UTF-8.
pub fn encode(text: &str) -> Vec<u8> {
    WINDOWS_1252.encode(text).0.into_owned()
}
