//! A private X11 desktop, Xvfb and openbox, that is typed into and clicked with xdotool.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use super::{Machine, Running, Value, until, wait_for, within};

/// Longer than the page's guard, so that an attempt that it stopped does not stop the next as well.
const BETWEEN_ATTEMPTS: Duration = Duration::from_millis(900);

/// A machine with a display.
pub struct Desktop {
    pub machine: Machine,
}

impl std::ops::Deref for Desktop {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        &self.machine
    }
}

#[derive(Clone, Debug)]
pub struct Window {
    pub id: String,
    pub title: String,
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Desktop {
    pub fn new() -> Self {
        let mut desktop = Self { machine: Machine::new() };
        let number = desktop.service("Xvfb -displayfd 1 -screen 0 1280x1024x24 -nolisten tcp -noreset -fbdir ..");
        desktop.machine.set("DISPLAY", &format!(":{number}"));
        desktop.service("openbox --startup 'echo ready'");
        desktop
    }

    /// Starts a program that prints a line once it is ready, and gives that line. It ends with the machine.
    pub fn service(&self, line: &str) -> String {
        let mut child = self
            .tool("sh")
            .args(["-c", &format!("exec {line}")])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let first = lines.next().unwrap_or_else(|| panic!("`{line}` did not start: run scripts/test")).unwrap();
        std::thread::spawn(move || (lines.count(), child.wait()));
        first
    }

    pub fn output(&self, program: &str, arguments: &[&str]) -> String {
        String::from_utf8_lossy(&self.tool(program).args(arguments).output().unwrap().stdout).trim().to_owned()
    }

    pub fn xdotool(&self, words: &str) -> String {
        self.output("xdotool", &words.split(' ').collect::<Vec<_>>())
    }

    pub fn windows(&self) -> Vec<Window> {
        let window = |line: &str| {
            let words: Vec<&str> = line.split_whitespace().collect();
            let number = |at: usize| words[at].parse().unwrap();
            Window {
                id: words[0].to_owned(),
                x: number(2),
                y: number(3),
                width: number(4),
                height: number(5),
                title: words[7..].join(" "),
            }
        };
        self.output("wmctrl", &["-lG"]).lines().map(window).collect()
    }

    #[track_caller]
    pub fn window(&self, title: &str) -> Window {
        wait_for(&format!("a window titled {title:?}"), || {
            self.windows().into_iter().find(|window| window.title == title)
        })
    }

    /// Opens a dialog, and returns once its window shows.
    #[track_caller]
    pub fn show(&self, request: &Value) -> (Running, Window) {
        (self.ask(request), self.window(request["title"].as_str().unwrap()))
    }

    pub fn has_focus(&self, window: &Window) -> bool {
        self.xdotool("getwindowfocus").parse::<u64>().ok() == u64::from_str_radix(&window.id[2..], 16).ok()
    }

    pub fn focus(&self, window: &Window) {
        self.output("wmctrl", &["-ia", &window.id]);
        until("the focus", || self.has_focus(window));
    }

    /// Does something until it has had its effect. The guard cannot be seen from outside, and ignores early tries.
    #[track_caller]
    pub fn persist(&self, words: &str, mut done: impl FnMut() -> bool) {
        wait_for(&format!("`{words}` to count"), || {
            self.xdotool(words);
            within(BETWEEN_ATTEMPTS, || done().then_some(()))
        });
    }

    #[track_caller]
    pub fn answer_with(&self, words: &str, mut running: Running) -> Value {
        self.persist(words, || running.has_exited());
        running.answer()
    }

    /// Types into a form's first field, and returns once the draft is on disk.
    pub fn type_note(&self, id: &str, window: &Window, text: &str) {
        self.focus(window);
        self.persist(&format!("key ctrl+a type {text}"), || self.draft(id)["note"] == text);
    }

    /// The brightness of the screen at a point, from 0 to 255.
    pub fn brightness(&self, x: i32, y: i32) -> u8 {
        let screen = std::fs::read(self.path("Xvfb_screen0")).unwrap();
        screen[screen.len() - 1280 * 1024 * 4 + (y * 1280 + x) as usize * 4 + 1]
    }
}

impl Window {
    /// The xdotool words for a click at this point. Negative numbers count from the right and the bottom.
    pub fn click(&self, x: i32, y: i32) -> String {
        format!("mousemove --window {} {} {} click 1", self.id, x.rem_euclid(self.width), y.rem_euclid(self.height))
    }

    pub fn click_last_button(&self) -> String {
        self.click(-50, -38)
    }
}
