//! How a window program draws. WebKitGTK takes these options only from the environment, and other engines ignore them.

use shared::protocol::window::PLAIN_ARGUMENT;

use crate::desk::Desk;

type Variable = (&'static str, &'static str);

/// Nearly all of the app's code runs only a few times, and to compile that costs more than to interpret it.
/// What does run often, in WebAssembly or in a live window's scripts, is still compiled.
const LATE_COMPILING: [Variable; 3] = [
    ("JSC_thresholdForBBQOptimizeAfterWarmUp", "50000"),
    ("JSC_thresholdForJITAfterWarmUp", "20000"),
    ("JSC_thresholdForJITSoon", "20000"),
];
/// A view that joins a running web process starts before its own setting can be changed, and if compositing is
/// turned off only then, it ignores the mouse wheel.
const NO_COMPOSITING: Variable = ("WEBKIT_DISABLE_COMPOSITING_MODE", "1");
/// Otherwise the first GTK program on an X display loads Mesa and LLVM, only to choose a visual.
const NO_GL: Variable = ("GDK_GL", "disable");
/// WebKit would read the system's memory figures every few seconds, for as long as a spare window waits.
const NO_POLLING: Variable = ("WEBKIT_DISABLE_MEMORY_PRESSURE_MONITOR", "1");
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
    pub fn of(desk: &Desk, failures: u32) -> Self {
        match (failures, desk.acceleration) {
            (2.., _) => Self::Safe,
            (_, true) => Self::Accelerated,
            (_, false) => Self::Plain,
        }
    }

    pub fn argument(self) -> Option<&'static str> {
        (self == Self::Plain).then_some(PLAIN_ARGUMENT)
    }

    pub fn variables(self) -> Vec<Variable> {
        match self {
            Self::Accelerated => [&LATE_COMPILING[..], &[NO_POLLING]].concat(),
            Self::Plain => [&LATE_COMPILING[..], &[NO_POLLING, NO_COMPOSITING, NO_GL]].concat(),
            Self::Safe => vec![NO_COMPOSITING, NO_DMABUF],
        }
    }
}
