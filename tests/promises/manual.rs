//! The README, the docs and the skill, as text and as fenced blocks.

use std::fs;
use std::path::{Path, PathBuf};

const FOLDERS: [&str; 5] = ["", "docs", "docs/reference", "host/skill", "host/skill/references"];

pub struct Page {
    /// From the repository's root.
    pub name: String,
    pub path: PathBuf,
    pub text: String,
}

pub struct Block<'page> {
    pub language: &'page str,
    pub code: &'page str,
    /// The text between the block before and this one.
    pub prose_before: &'page str,
}

pub fn pages() -> Vec<Page> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut pages = Vec::new();
    for folder in FOLDERS {
        for entry in fs::read_dir(root.join(folder)).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "md") {
                let name = path.strip_prefix(&root).unwrap().display().to_string();
                pages.push(Page { name, text: fs::read_to_string(&path).unwrap(), path });
            }
        }
    }
    pages
}

impl Page {
    pub fn blocks(&self) -> Vec<Block<'_>> {
        let pieces: Vec<&str> = self.text.split("\n```").collect();
        assert!(pieces.len() % 2 == 1, "{}: a fence is not closed", self.name);
        let mut blocks = Vec::new();
        for prose_and_block in pieces.chunks_exact(2) {
            let (language, code) = prose_and_block[1].split_once('\n').unwrap();
            blocks.push(Block { language, code, prose_before: prose_and_block[0] });
        }
        blocks
    }

    /// The code of each block in this language.
    pub fn code(&self, language: &str) -> Vec<&str> {
        self.blocks().into_iter().filter(|block| block.language == language).map(|block| block.code).collect()
    }
}
