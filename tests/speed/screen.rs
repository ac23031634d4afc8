//! Watches Xvfb's framebuffer for a purple square, which any program that draws text can show.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::waiting::TIMEOUT;
use crate::support::*;

pub const MARK: &str = "\u{1f7ea}";
/// Memory is read this long after the pixels show.
const REST: Duration = Duration::from_millis(700);
const ROW: usize = 1280 * 4;

pub struct Screen {
    pub desktop: Desktop,
    pixels: File,
    /// The X server, the window manager and the bus.
    services: Vec<u32>,
}

impl Screen {
    pub fn new() -> Self {
        let desktop = Desktop::new();
        desktop.service(&format!(
            "dbus-daemon --session --print-address --address={}",
            desktop.env["DBUS_SESSION_BUS_ADDRESS"]
        ));
        Self { pixels: File::open(desktop.path("Xvfb_screen0")).unwrap(), services: desktop.processes(""), desktop }
    }

    /// Some of the rows are enough, and leave the processor to what is measured.
    pub fn shows_mark(&self) -> bool {
        let start = self.pixels.metadata().unwrap().len() - 1024 * ROW as u64;
        let mut row = [0; ROW];
        let runs = [0, 0xff].map(|alpha| [0xbc, 0x47, 0xab, alpha].repeat(6));
        (0..1024).step_by(6).any(|y| {
            self.pixels.read_exact_at(&mut row, start + y * ROW as u64).unwrap();
            runs.iter().any(|run| memchr::memmem::find(&row, run).is_some())
        })
    }

    /// Milliseconds from `started` until the mark shows.
    pub fn time_mark(&self, started: Instant) -> f64 {
        while !self.shows_mark() {
            assert!(started.elapsed() < TIMEOUT, "nothing came on screen");
            std::thread::sleep(Duration::from_millis(2));
        }
        started.elapsed().as_secs_f64() * 1000.0
    }

    /// Starts a command, and times it to its pixels.
    pub fn time(&self, mut command: Command) -> (Child, f64) {
        let started = Instant::now();
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let milliseconds = self.time_mark(started);
        std::thread::sleep(REST);
        (child, milliseconds)
    }

    pub fn programs(&self) -> Vec<u32> {
        self.desktop.processes("").into_iter().filter(|pid| !self.services.contains(pid)).collect()
    }

    /// The proportional set size of all that has been started, in MiB.
    pub fn memory(&self) -> f64 {
        self.programs().into_iter().map(|pid| mebibytes(pid, "smaps_rollup", "Pss:")).sum()
    }

    pub fn clear(&self, mut child: Child) {
        let _ = child.kill().and_then(|()| child.wait());
        self.end_programs();
    }

    /// Ends every program, and forgets what they stored.
    pub fn end_programs(&self) {
        // A program may start another as it dies, so each look ends what it finds.
        until("the programs to end", || {
            let programs = self.programs();
            for pid in &programs {
                kill(*pid);
            }
            programs.is_empty() && !self.shows_mark()
        });
        let _ = std::fs::remove_dir_all(self.desktop.path("home/journal"));
        std::thread::sleep(REST / 3);
    }
}
