//! What a review needs of the caller's files: the patch of its repository, its page, and the pictures beside its
//! Markdown.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use shared::dialog::Request;
use shared::node::{Alert, Level, Node};
use shared::problem::{Pointer, Problem, Refusal};
use shared::words::fill;
use shared::{limits, prepare, text};
use url::Url;

use super::connect::Client;
use super::git_changes::GitChanges;
use super::http::unsendable;
use super::read_rules::{ReadRules, Readable, expand_home};
use crate::base::error::Error;
use crate::base::page_file::PageFile;
use crate::base::shown_file::ShownFile;
use crate::preview::is_address;
use crate::store::blobs;

const MOST_PICTURES: usize = 100;
/// The host looks at each twice a second, to tell whether it has changed.
const MOST_WATCHED: usize = 500;

fn refusal(advice: String) -> Error {
    Refusal::at("There is no patch to review", &Pointer::root().key("git"), advice).into()
}

fn git_failed(error: io::Error) -> Error {
    refusal(match error.kind() {
        io::ErrorKind::FileTooLarge => {
            format!("it is over {} MiB; ignore generated files, or review it in parts", limits::DIFF_BYTES >> 20)
        }
        io::ErrorKind::NotFound => "git is not installed; install it, or name a file".to_owned(),
        _ => format!("{error}; in a repository, give a commit or FROM..TO, or else name a file"),
    })
}

impl Client {
    /// Does nothing unless it is a review with `git`. Gives the files of the working tree that it shows.
    pub(super) fn upload_git_changes(
        &self,
        request: &mut Request,
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<ShownFile>, Error> {
        let Some(range) = request.review().and_then(|review| review.git.clone()) else { return Ok(Vec::new()) };
        let changes = GitChanges::of(&range).map_err(git_failed)?;
        let rules = ReadRules::new(self)?;
        let paths = changes.paths().map_err(git_failed)?;
        let (denied, paths): (Vec<String>, Vec<String>) =
            paths.into_iter().partition(|path| rules.denies(&changes.top.join(path)));
        for path in &paths {
            rules.check(&changes.top.join(path), self)?;
        }
        let watched = paths.iter().take(if range.is_empty() { MOST_WATCHED } else { 0 });
        let shown = watched.filter_map(|path| ShownFile::note(&changes.top.join(path))).collect();
        let patch = changes.patch(&denied).map_err(git_failed)?;
        if patch.is_empty() {
            return Err(refusal(match &*range {
                _ if !denied.is_empty() => {
                    format!("a rule for Read denies all that has changed: {}", denied.join(", "))
                }
                "" => "the working tree has no changes; for the last commit, use `--git HEAD`".to_owned(),
                range => format!("{range} changes nothing"),
            }));
        }
        let words = self.caller_env().language_for(request.language()).words();
        let left_out = [(words.not_reviewed, &denied), (words.nested_not_reviewed, &changes.nested)];
        for (sentence, paths) in left_out.into_iter().filter(|(_, paths)| !paths.is_empty()) {
            let value = fill(sentence, paths.join(", "));
            warnings.push(Problem::new(&Pointer::root().key("git"), &value));
            request.content.get_or_insert_default().push(Node::Alert(Alert { value, level: Level::Warning }));
        }
        self.expect_dialog()?;
        let mut file = tempfile::tempfile().map_err(unsendable)?;
        file.write_all(&patch).map_err(unsendable)?;
        if let Some(review) = request.review_mut() {
            review.upload.blob = Some(self.upload("changes.patch", &file)?.blob);
        }
        Ok(shown)
    }

    /// None unless it reviews an HTML file, or a folder with an `index.html`.
    pub(super) fn reviewed_page_file(&self, request: &Request) -> Result<Option<PageFile>, Error> {
        let page = request.review().and_then(|review| review.page.as_deref());
        let Some(page) = page.filter(|page| !is_address(page)) else { return Ok(None) };
        let from_url =
            Url::parse(page).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
        let mut path = from_url.unwrap_or_else(|| expand_home(page));
        if path.is_dir() {
            path.push("index.html");
        }
        let advice =
            format!("{} is no file; give an HTML file, or an address like http://localhost:5173", path.display());
        let missing = Refusal::at("The page cannot be reviewed", &Pointer::root().key("page"), advice);
        Ok(Some(Readable::check(&path, self)?.as_page(self)?.ok_or(missing)?))
    }

    /// The blob of each, by its address. One that is missing, or that a rule is about, shows as its address.
    pub(super) fn upload_pictures_beside(
        &self,
        path: &Path,
        mut markdown: &File,
    ) -> Result<BTreeMap<String, String>, Error> {
        let mut bytes = Vec::new();
        markdown.rewind().map_err(unsendable)?;
        markdown.take(limits::MARKDOWN_BYTES as u64).read_to_end(&mut bytes).map_err(unsendable)?;
        let addresses = prepare::local_pictures(&text::decode(&bytes).unwrap_or_default());
        let mut pictures = BTreeMap::new();
        let Some(base) =
            Url::from_file_path(std::path::absolute(path).unwrap_or_default()).ok().filter(|_| !addresses.is_empty())
        else {
            return Ok(pictures);
        };
        let rules = ReadRules::new(self)?;
        for address in addresses.into_iter().take(MOST_PICTURES) {
            let found = base.join(&address).ok().filter(|url| url.scheme() == "file" && url.host().is_none());
            if let Some(picture) = found.and_then(|url| url.to_file_path().ok())
                && picture.is_file()
                && rules.allows(&picture)
                && blobs::check_picture(&picture).is_ok()
                && let Ok(file) = File::open(&picture)
            {
                pictures.insert(address, self.upload(&picture.to_string_lossy(), &file)?.blob);
            }
        }
        Ok(pictures)
    }
}
