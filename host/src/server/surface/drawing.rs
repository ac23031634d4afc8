//! How a window program draws. WebKitGTK takes these options only from the environment, and other engines ignore them.

use crate::base::caller_env::CallerEnv;

type Variable = (&'static str, &'static str);

/// A view that joins a running web process starts before its own setting can be changed, and if compositing is
/// turned off only then, it ignores the mouse wheel.
const NO_COMPOSITING: Variable = ("WEBKIT_DISABLE_COMPOSITING_MODE", "1");
/// Otherwise GTK starts OpenGL only to choose a visual.
const NO_GL: Variable = ("GDK_GL", "disable");
/// It cures blank windows on some drivers, and crashes some versions of WebKit.
const NO_DMABUF: Variable = ("WEBKIT_DISABLE_DMABUF_RENDERER", "1");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawing {
    Accelerated,
    Plain,
    /// The most cautious way, for a last try.
    Safe,
}

impl Drawing {
    /// For a window that has failed so often before.
    pub fn of(caller_env: &CallerEnv, failures: u32) -> Self {
        match (failures, caller_env.acceleration) {
            (2.., _) => Self::Safe,
            (_, true) => Self::Accelerated,
            (_, false) => Self::Plain,
        }
    }

    pub fn variables(self) -> &'static [Variable] {
        match self {
            Self::Accelerated => &[],
            Self::Plain => &[NO_COMPOSITING, NO_GL],
            Self::Safe => &[NO_COMPOSITING, NO_DMABUF],
        }
    }
}
