//! A file's text takes its place in a node, so that the journal keeps what was shown.

use std::path::Path;

use crate::check::Check;
use crate::dialog::Request;
use crate::node::{Code, Diff, Grid, Group, Log, Markdown, Node, Section, Stack, Upload};
use crate::prepare::log;
use crate::problem::{Pointer, Problem, Refusal};
use crate::words::Words;
use crate::{limits, text};

/// Gives the bytes of the file of the node at a place, and its name.
pub type ReadFile<'read> = &'read dyn Fn(&Upload, &Pointer) -> Result<(Vec<u8>, String), Refusal>;

struct Inlining<'read> {
    read: ReadFile<'read>,
    words: &'static Words,
    bytes: usize,
    warnings: Vec<Problem>,
}

/// Gives the warnings.
pub fn inline_text_files(
    request: &mut Request,
    words: &'static Words,
    read: ReadFile<'_>,
) -> Result<Vec<Problem>, Refusal> {
    let mut inlining = Inlining { read, words, bytes: 0, warnings: Vec::new() };
    inlining.list(request.content.as_deref_mut().unwrap_or_default(), &Pointer::root().key("content"))?;
    Ok(inlining.warnings)
}

impl Inlining<'_> {
    fn list(&mut self, nodes: &mut [Node], at: &Pointer) -> Result<(), Refusal> {
        nodes.iter_mut().enumerate().try_for_each(|(index, node)| self.node(node, &at.index(index)))
    }

    fn node(&mut self, node: &mut Node, at: &Pointer) -> Result<(), Refusal> {
        let upload = match node {
            Node::Row(Stack { children, .. })
            | Node::Column(Stack { children, .. })
            | Node::Grid(Grid { children, .. })
            | Node::Section(Section { children, .. })
            | Node::Group(Group { children }) => return self.list(children, &at.key("children")),
            Node::Code(Code { upload, .. })
            | Node::Markdown(Markdown { upload, .. })
            | Node::Diff(Diff { upload, .. })
            | Node::Log(Log { upload, .. })
                if upload.is_given() =>
            {
                std::mem::take(upload)
            }
            _ => return Ok(()),
        };
        let (bytes, name) = (self.read)(&upload, at)?;
        let at = at.key("file");
        self.fill(node, &bytes, &name).map_err(|advice| Refusal::at("It cannot be shown", &at, advice))?;
        let mut check = Check::default();
        node.check(&mut check, &at, 1);
        // The caller knows nothing of the key that the text has gone into.
        self.warnings.extend(check.warnings.into_iter().map(|warning| Problem::new(&at, warning.message)));
        check.problems.pop().map_or(Ok(()), |problem| Err(Refusal::at("It cannot be shown", &at, problem.message)))
    }

    fn fill(&mut self, node: &mut Node, bytes: &[u8], name: &str) -> Result<(), String> {
        let text = match node {
            // Programs print any bytes.
            Node::Log(_) => log::end_of(&encoding_rs::UTF_8.decode(bytes).0, self.words),
            _ => text::decode(bytes).map_err(|error| error.to_string())?.into_owned(),
        };
        self.bytes += text.len();
        if self.bytes > limits::REQUEST_BYTES {
            return Err(format!("takes the dialog over {} MiB; show a part of it", limits::REQUEST_BYTES >> 20));
        }
        match node {
            Node::Log(Log { value, .. }) => *value = text,
            _ if text.contains('\0') => return Err("is binary; give a file of text".to_owned()),
            Node::Code(Code { value, language, .. }) => {
                let extension = Path::new(name).extension().and_then(|extension| extension.to_str());
                *language = language.take().or(extension.map(str::to_owned));
                *value = text;
            }
            Node::Markdown(Markdown { value, .. }) => *value = text,
            Node::Diff(Diff { patch, .. }) => *patch = Some(text),
            _ => {}
        }
        Ok(())
    }
}
