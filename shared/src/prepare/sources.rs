//! What only a host can give to a screen that is being prepared.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::answer::Comment;
use crate::data::Data;
use crate::node::DataNode;

/// Gives the data of a table or a chart, or says why it cannot.
pub type Lookup<'lookup> = &'lookup dyn Fn(&DataNode) -> Result<Arc<Data>, String>;

/// Gives the HTML of a figure, or None if its source is broken.
pub type Draw = fn(Figure, &str) -> Option<String>;

/// Gives a file's text, if the caller has it.
pub type ReadFile = Arc<dyn Fn(FileVersion<'_>) -> Option<String> + Send + Sync>;

pub struct Sources<'lookup> {
    pub data: Lookup<'lookup>,
    pub draw: Draw,
    pub review: ReviewSources,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Mermaid,
    InlineFormula,
    BlockFormula,
}

#[derive(Clone, Copy)]
pub struct FileVersion<'file> {
    pub path: &'file str,
    /// The name of a git object. With none, it is the file in the working tree.
    pub object: Option<&'file str>,
}

/// For the document under review.
#[derive(Default)]
pub struct ReviewSources {
    /// The blob of each picture, by its address in the Markdown.
    pub pictures: BTreeMap<String, String>,
    /// The places of these files among the patch's.
    pub not_utf8: Vec<usize>,
    pub earlier: Option<EarlierRound>,
    pub read_file: Option<ReadFile>,
}

/// The round before this one.
pub struct EarlierRound {
    pub number: u32,
    pub text: String,
    pub comments: Vec<Comment>,
    /// As in its draft.
    pub viewed: Vec<usize>,
}

impl Default for Sources<'_> {
    /// For a screen that names no file. Its figures show their source.
    fn default() -> Self {
        Self { data: &inline_data, draw: |_, _| None, review: ReviewSources::default() }
    }
}

fn inline_data(node: &DataNode) -> Result<Arc<Data>, String> {
    let data = Data::of(node, |_| Err("there is no host to read a file".to_owned()));
    data.map(Arc::new).map_err(|error| error.message)
}
