//! A rule about paths, against the files that a call may open.

use shared::rule::Behavior;

use super::{Fit, Restriction};
use crate::path_pattern::{self, may_find};
use crate::shell::files::Certainty;
use crate::spelling::may_lie_in;
use crate::touched::{Touched, Unknown};

impl Restriction<'_> {
    pub(super) fn fit_of_files(&self) -> Fit {
        Fit::greatest(self.touched.iter().filter(|file| self.concerns(file)).map(|file| self.fit_of_file(file)))
    }

    fn is_about_reading(&self) -> bool {
        matches!(self.rule.tool(), "Read" | "Grep" | "Glob")
    }

    /// What is denied for reading may not be written either.
    fn concerns(&self, file: &Touched) -> bool {
        if self.call.script().is_none() {
            return true;
        }
        let is_about_writing = !self.is_about_reading() || self.rule.behavior == Behavior::Deny;
        (self.is_about_reading() && file.access.reads()) || (is_about_writing && file.access.writes())
    }

    fn fit_of_file(&self, file: &Touched) -> Fit {
        let Some(pattern) = self.rule.specifier() else { return (file.certainty == Certainty::Certain).into() };
        if file.names().any(|name| self.rule.path_fits(name, self.places)) {
            return if file.certainty == Certainty::Certain { Fit::Yes } else { Fit::Maybe };
        }
        let may_be = match &file.unknown {
            None => false,
            // A glob that starts with a dot finds what others hide.
            Some(Unknown::Glob(glob)) => glob.starts_with('.') && !glob.contains('/') || may_find(glob, pattern, false),
            Some(Unknown::Anything { .. }) if file.certainty >= Certainty::Likely => true,
            Some(Unknown::Anything { end }) => end.split('/').any(|name| name != "*" && may_find(name, pattern, true)),
        };
        Fit::maybe_if(may_be || self.may_hold(file, pattern))
    }

    /// Whether it is a folder that may have a file of the rule's in it.
    fn may_hold(&self, folder: &Touched, pattern: &str) -> bool {
        let is_meant = folder.access.reads() || !self.is_about_reading();
        if !is_meant || folder.search.as_ref().is_none_or(|search| search.leaves_out(pattern)) {
            return false;
        }
        if let Some(Unknown::Glob(glob)) = &folder.unknown
            && !glob.ends_with(['*', '/'])
        {
            return false;
        }
        // A command may first make the file. A search of the sources alone is known to see what is there now.
        let only_searches = folder.search.as_ref().is_some_and(|search| search.skips_ignored)
            && !self.touched.iter().any(|file| file.access.writes());
        let trusts_the_disk = (self.call.script().is_none() || only_searches)
            && folder.names().all(|name| self.places.files.exists(name));
        let bases = self.rule.path_bases(self.places);
        if !trusts_the_disk && folder.names().any(|name| bases.iter().any(|base| may_lie_in(base, name))) {
            return true;
        }
        let overlaps =
            folder.names().any(|name| bases.iter().any(|base| may_lie_in(name, base) || may_lie_in(base, name)));
        let fits = |path: &std::path::PathBuf| {
            path_pattern::may_be_named_by(path, pattern) && self.rule.path_fits(path, self.places)
        };
        overlaps && folder.below(self.places).is_none_or(|found| found.iter().any(fits))
    }
}
