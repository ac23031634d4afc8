//! The data behind tables and charts: read once, and kept while a dialog shows it.

use std::fs;
use std::sync::{Arc, Mutex, PoisonError};

use shared::data::{Data, DataError, DataTable};
use shared::node::{DataNode, DataSource};

use crate::base::time;
use crate::store::blobs::Blobs;

pub struct DataCache {
    blobs: Blobs,
    files: Mutex<Vec<Arc<CachedFile>>>,
}

struct CachedFile {
    source: DataSource,
    /// What has been worked out from it, by node. The lock is held meanwhile, so that the file is read only once.
    views: Mutex<Vec<(DataNode, Arc<Data>)>>,
}

impl DataCache {
    pub fn new(blobs: Blobs) -> Self {
        Self { blobs, files: Mutex::default() }
    }

    pub fn of(&self, node: &DataNode) -> Result<Arc<Data>, DataError> {
        let Some(source) = node.source() else { return Data::of(node, |source| self.read(source)).map(Arc::new) };
        let file = self.file(source);
        let mut views = file.views.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, data)) = views.iter().find(|(known, _)| known == node) {
            return Ok(Arc::clone(data));
        }
        let data = Arc::new(Data::of(node, |source| match views.first() {
            Some((_, other_view)) => Ok(Arc::clone(other_view.table())),
            None => self.read(source),
        })?);
        views.push((node.clone(), Arc::clone(&data)));
        Ok(data)
    }

    pub fn is_empty(&self) -> bool {
        self.files.lock().unwrap_or_else(PoisonError::into_inner).is_empty()
    }

    pub fn keep_only(&self, nodes: &[DataNode]) {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        files.retain(|file| nodes.iter().any(|node| node.source() == Some(&file.source)));
        // Nothing waits here for a file that is being read.
        for mut views in files.iter().filter_map(|file| file.views.try_lock().ok()) {
            views.retain(|(node, _)| nodes.contains(node));
        }
    }

    fn file(&self, source: &DataSource) -> Arc<CachedFile> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = files.iter().find(|file| file.source == *source) {
            return Arc::clone(file);
        }
        Arc::clone(files.push_mut(Arc::new(CachedFile { source: source.clone(), views: Mutex::default() })))
    }

    fn read(&self, source: &DataSource) -> Result<Arc<DataTable>, String> {
        let path = self.blobs.path(source.upload.blob.as_deref().unwrap_or_default())?;
        let bytes = fs::read(path).map_err(|error| error.to_string())?;
        DataTable::read(bytes, source, time::this_year()).map(Arc::new)
    }
}
