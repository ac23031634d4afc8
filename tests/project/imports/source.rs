//! Reads a crate's source, under every `cfg` but `test`, and finds the paths that each file names.
//!
//! Names are not resolved as the compiler would: a re-exported item belongs to the module that re-exports it, and
//! glob imports are not followed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Item, ItemMod, Lit, Meta, Token, UseTree};

/// One module's own code, without its children's.
pub struct Module {
    /// Such as `crate::server::broker`. Two files have the same name if each is for another `cfg`.
    pub name: String,
    /// Relative to the project.
    pub file: PathBuf,
    /// In full, such as `crate::base::time::now` or `std::fs::read`.
    pub paths: BTreeSet<String>,
}

pub fn read_crate(project: &Path, root_file: &str) -> Vec<Module> {
    let mut reader = Reader { project, modules: Vec::new() };
    let root_file = Path::new(root_file);
    reader.read_file("crate", root_file, root_file.parent().unwrap());
    reader.modules
}

struct Reader<'a> {
    project: &'a Path,
    modules: Vec<Module>,
}

impl Reader<'_> {
    /// `folder` holds the files of the module's children.
    fn read_file(&mut self, name: &str, file: &Path, folder: &Path) {
        let text = fs::read_to_string(self.project.join(file)).unwrap_or_else(|error| panic!("{file:?}: {error}"));
        let syntax = syn::parse_file(&text).unwrap_or_else(|error| panic!("{file:?}: {error}"));
        self.read_items(name, file, folder, &syntax.items);
    }

    fn read_items(&mut self, name: &str, file: &Path, folder: &Path, items: &[Item]) {
        let mut found = Collector::default();
        for item in items.iter().filter(|item| !is_for_tests(item)) {
            if let Item::Mod(child) = item {
                found.children.push(child.ident.to_string());
                self.read_child(name, file, folder, child);
            } else {
                found.visit_item(item);
            }
        }
        let paths = found.paths.iter().map(|path| found.in_full(name, path)).collect();
        self.modules.push(Module { name: name.to_owned(), file: file.to_owned(), paths });
    }

    fn read_child(&mut self, parent: &str, parent_file: &Path, parent_folder: &Path, child: &ItemMod) {
        let name = format!("{parent}::{}", child.ident);
        let folder = parent_folder.join(child.ident.to_string());
        if let Some((_, items)) = &child.content {
            self.read_items(&name, parent_file, &folder, items);
            return;
        }
        let named_files: Vec<String> = child.attrs.iter().flat_map(|attribute| files_named(&attribute.meta)).collect();
        for named in &named_files {
            let file = parent_file.with_file_name(named);
            self.read_file(&name, &file, file.parent().unwrap());
        }
        if child.attrs.iter().any(|attribute| attribute.path().is_ident("path")) {
            return;
        }
        let usual_files = [folder.with_extension("rs"), folder.join("mod.rs")];
        match usual_files.iter().find(|file| self.project.join(file).exists()) {
            Some(file) => self.read_file(&name, file, &folder),
            None => assert!(!named_files.is_empty(), "{name} has no file"),
        }
    }
}

fn is_for_tests(item: &Item) -> bool {
    let attributes: &[Attribute] = match item {
        Item::Mod(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        _ => &[],
    };
    attributes
        .iter()
        .any(|attribute| attribute.path().is_ident("cfg") && arguments(&attribute.meta).iter().any(needs_test))
}

/// Whether a `cfg` condition is `test`, or `all(test, …)`.
fn needs_test(condition: &Meta) -> bool {
    condition.path().is_ident("test")
        || (condition.path().is_ident("all") && arguments(condition).iter().any(needs_test))
}

/// The files in `#[path = "…"]` or `#[cfg_attr(…, path = "…")]`.
fn files_named(attribute: &Meta) -> Vec<String> {
    if let Meta::NameValue(pair) = attribute
        && pair.path.is_ident("path")
        && let Expr::Lit(literal) = &pair.value
        && let Lit::Str(file) = &literal.lit
    {
        return vec![file.value()];
    }
    arguments(attribute).iter().flat_map(files_named).collect()
}

fn arguments(attribute: &Meta) -> Punctuated<Meta, Token![,]> {
    attribute.require_list().and_then(|list| list.parse_args_with(Punctuated::parse_terminated)).unwrap_or_default()
}

/// What one module's code names, as it is written there.
#[derive(Default)]
struct Collector {
    children: Vec<String>,
    /// The path of each name that a `use` brings in.
    imported: BTreeMap<String, String>,
    paths: Vec<String>,
}

impl Collector {
    fn in_full(&self, module: &str, path: &str) -> String {
        let first = path.split("::").next().unwrap();
        let is_child = |name: &str| self.children.iter().any(|child| child == name);
        let path = match self.imported.get(first) {
            Some(imported) if !is_child(first) => path.replacen(first, imported, 1),
            _ => path.to_owned(),
        };
        let first = path.split("::").next().unwrap();
        let is_relative = first == "self" || first == "super" || is_child(first);
        let mut segments: Vec<&str> = if is_relative { module.split("::").collect() } else { Vec::new() };
        for segment in path.split("::") {
            match segment {
                "self" => {}
                "super" => segments.truncate(segments.len() - 1),
                _ => segments.push(segment),
            }
        }
        segments.join("::")
    }

    fn add_use(&mut self, mut segments: Vec<String>, tree: &UseTree) {
        match tree {
            UseTree::Path(step) => {
                segments.push(step.ident.to_string());
                self.add_use(segments, &step.tree);
            }
            UseTree::Group(group) => {
                for branch in &group.items {
                    self.add_use(segments.clone(), branch);
                }
            }
            UseTree::Glob(_) => self.paths.push(segments.join("::")),
            UseTree::Name(leaf) => self.add_import(segments, &leaf.ident, None),
            UseTree::Rename(leaf) => self.add_import(segments, &leaf.ident, Some(leaf.rename.to_string())),
        }
    }

    fn add_import(&mut self, mut segments: Vec<String>, last: &syn::Ident, renamed: Option<String>) {
        if last != "self" {
            segments.push(last.to_string());
        }
        let name = renamed.unwrap_or_else(|| segments.last().unwrap().clone());
        self.imported.insert(name, segments.join("::"));
        self.paths.push(segments.join("::"));
    }

    fn add_path(&mut self, segments: Vec<String>) {
        // A lone name is a variable or an item that is in scope already, even if a module is called the same.
        if segments.len() > 1 {
            self.paths.push(segments.join("::"));
        }
    }
}

impl<'ast> Visit<'ast> for Collector {
    fn visit_item_use(&mut self, item: &'ast syn::ItemUse) {
        self.add_use(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        self.add_path(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// `pub(in crate::server)` uses nothing of that module.
    fn visit_vis_restricted(&mut self, _: &'ast syn::VisRestricted) {}

    /// A macro's body cannot be parsed, so any names that are joined by `::` count as a path.
    fn visit_token_stream(&mut self, tokens: &'ast TokenStream) {
        let mut segments = Vec::new();
        let mut colons = 0;
        for token in tokens.clone() {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if colons != 2 || !matches!(token, TokenTree::Ident(_)) {
                self.add_path(std::mem::take(&mut segments));
            }
            colons = 0;
            match token {
                TokenTree::Ident(name) => segments.push(name.to_string()),
                TokenTree::Group(group) => self.visit_token_stream(&group.stream()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
        self.add_path(segments);
    }
}
