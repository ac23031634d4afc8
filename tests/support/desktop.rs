//! A private X11 desktop, Xvfb and openbox, that is typed into and clicked with xdotool.
//!
//! A key or a click is sent once, when the dialog's guard is down, so that one which the product loses fails its test.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;

use serde_json::Value;

use super::machine::Machine;
use super::running::Running;
use super::system::picture_of_failure;
use super::waiting::{TIMEOUT, until, wait_for};

const SCREEN_WIDTH: usize = 1280;
const SCREEN_HEIGHT: usize = 1024;
/// The X11 property in which a dialog's window names the inputs that count.
const GUARD_PROPERTY: &str = "_AGENT_INTERACT_TAKES";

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

impl Drop for Desktop {
    fn drop(&mut self) {
        if std::thread::panicking() && self.path("Xvfb_screen0").exists() {
            let rgb = self.pixels().chunks(4).flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect();
            let screen = image::RgbImage::from_raw(SCREEN_WIDTH as u32, SCREEN_HEIGHT as u32, rgb);
            let _ = screen.map(|screen| screen.save(picture_of_failure("desktop")));
        }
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

impl Window {
    /// Reads a line of `wmctrl -lG`.
    fn parse(line: &str) -> Self {
        let words: Vec<&str> = line.split_whitespace().collect();
        let number = |index: usize| words[index].parse().unwrap();
        Self {
            id: words[0].to_owned(),
            x: number(2),
            y: number(3),
            width: number(4),
            height: number(5),
            title: words[7..].join(" "),
        }
    }
}

/// What a dialog's guard holds back.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    Keys,
    Clicks,
}

impl Input {
    fn is_named_in(self, property: &str) -> bool {
        property.contains(match self {
            Self::Keys => "keys",
            Self::Clicks => "clicks",
        })
    }
}

impl Desktop {
    pub fn new() -> Self {
        let mut desktop = Self { machine: Machine::new() };
        let screen = format!("-screen 0 {SCREEN_WIDTH}x{SCREEN_HEIGHT}x24");
        let number = desktop.service(&format!("Xvfb -displayfd 1 {screen} -nolisten tcp -noreset -fbdir .."));
        desktop.machine.set("DISPLAY", &format!(":{number}"));
        desktop.service("openbox --startup 'echo ready'");
        desktop
    }

    /// Starts a program that prints a line once it is ready, and gives that line. It ends with the machine.
    pub fn service(&self, line: &str) -> String {
        let mut shell = self.tool("sh");
        shell.args(["-c", &format!("exec {line}")]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = shell.spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let first = lines.next().unwrap_or_else(|| panic!("`{line}` did not start: run scripts/test")).unwrap();
        std::thread::spawn(move || {
            // A program whose output nobody reads would block once the pipe is full.
            lines.for_each(drop);
            child.wait()
        });
        first
    }

    /// A window that is none of ours, with a field of one line. At Enter it prints that line, and exits.
    pub fn other_program(&self, title: &str) -> Command {
        let mut zenity = self.tool("zenity");
        zenity.args(["--entry", "--title", title]);
        zenity
    }

    pub fn output(&self, program: &str, arguments: &[&str]) -> String {
        String::from_utf8_lossy(&self.tool(program).args(arguments).output().unwrap().stdout).trim().to_owned()
    }

    /// Runs xdotool at once, whatever the guard says.
    pub fn xdotool(&self, words: &str) -> String {
        self.output("xdotool", &words.split(' ').collect::<Vec<_>>())
    }

    pub fn windows(&self) -> Vec<Window> {
        self.output("wmctrl", &["-lG"]).lines().map(Window::parse).collect()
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

    /// The same in a window of its own, which a request gets by being heavy.
    #[track_caller]
    pub fn show_apart(&self, request: &Value) -> (Running, Window) {
        let mut heavy = request.clone();
        heavy["key"] = format!("{}{}", request["title"], "x".repeat(128 << 10)).into();
        self.show(&heavy)
    }

    /// Opens a question, and returns once it is in the list beside the one that has this title.
    #[track_caller]
    pub fn show_behind(&self, front: &str, request: &Value) -> Running {
        let before = self.window(front);
        let running = self.ask(request);
        until("the list", || self.window(front).width > before.width);
        running
    }

    /// Does something that ends the one page on screen, and gives the window that takes its place.
    #[track_caller]
    pub fn window_after_crash(&self, title: &str, crash: impl FnOnce()) -> Window {
        let old_pages = self.processes("WebKitWebProcess");
        crash();
        until("a new page in place of the old", || {
            let pages = self.processes("WebKitWebProcess");
            !pages.is_empty() && pages.iter().all(|page| !old_pages.contains(page))
        });
        until("the page to connect", || self.json(&["status"])["connectedClients"] == 1);
        self.window(title)
    }

    pub fn has_focus(&self, window: &Window) -> bool {
        let id = u64::from_str_radix(window.id.trim_start_matches("0x"), 16).unwrap();
        self.xdotool("getwindowfocus") == id.to_string()
    }

    #[track_caller]
    pub fn focus(&self, window: &Window) {
        self.output("wmctrl", &["-ia", &window.id]);
        until("the focus", || self.has_focus(window));
    }

    /// Waits until a dialog's guard lets this input through. Keys count only while its window has the focus.
    #[track_caller]
    pub fn wait_until_ready(&self, window: &Window, input: Input) {
        until(&format!("{:?} to take {input:?}", window.title), || self.takes(window, input));
    }

    pub fn takes(&self, window: &Window, input: Input) -> bool {
        input.is_named_in(&self.output("xprop", &["-id", &window.id, GUARD_PROPERTY]))
    }

    /// Does something that makes a dialog's guard start again, and returns once its window has shown that.
    /// The property follows the page a moment late, so until then it would still say that the input counts.
    #[track_caller]
    pub fn restart_guard(&self, window: &Window, input: Input, action: impl FnOnce()) {
        self.wait_until_ready(window, input);
        let mut xprop = self.tool("xprop");
        xprop.args(["-spy", "-id", &window.id, GUARD_PROPERTY]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut xprop = xprop.spawn().unwrap();
        let lines = BufReader::new(xprop.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, values) = mpsc::channel();
        std::thread::spawn(move || {
            for line in lines {
                let _ = sender.send(line);
            }
        });

        values.recv_timeout(TIMEOUT).expect("xprop printed nothing");
        action();
        // xprop reads the value some time after each change, so by then the guard may be down again: a second change.
        let first = values.recv_timeout(TIMEOUT).expect("the guard did not start again");
        if input.is_named_in(&first) {
            values.recv_timeout(TIMEOUT).expect("the guard did not start again");
        }
        xprop.kill().unwrap();
        xprop.wait().unwrap();
    }

    /// Presses these keys, by xdotool's names, once each.
    #[track_caller]
    pub fn press(&self, window: &Window, keys: &str) {
        self.wait_until_ready(window, Input::Keys);
        self.xdotool(&format!("key {keys}"));
    }

    #[track_caller]
    pub fn answer_with(&self, window: &Window, keys: &str, running: Running) -> Value {
        self.press(window, keys);
        running.answer()
    }

    /// Clicks once at a point of a dialog. Negative numbers count from the right and the bottom.
    #[track_caller]
    pub fn click(&self, window: &Window, x: i32, y: i32) {
        self.wait_until_ready(window, Input::Clicks);
        self.click_at_once(window, x, y);
    }

    /// The same with no wait, for a window that has no guard.
    pub fn click_at_once(&self, window: &Window, x: i32, y: i32) {
        let x = x.rem_euclid(window.width);
        let y = y.rem_euclid(window.height);
        self.xdotool(&format!("mousemove --window {} {x} {y} click 1", window.id));
    }

    #[track_caller]
    pub fn click_last_button(&self, window: &Window) {
        self.click(window, -50, -38);
    }

    /// Types into a form's first field, and returns once the draft is on disk.
    #[track_caller]
    pub fn type_note(&self, id: &str, window: &Window, text: &str) {
        self.focus(window);
        self.wait_until_ready(window, Input::Keys);
        self.xdotool(&format!("type {text}"));
        until("the draft", || self.draft(id)["note"] == text);
    }

    /// The screen's pixels, row by row, each as blue, green, red and an unused byte.
    pub fn pixels(&self) -> Vec<u8> {
        let mut file = std::fs::read(self.path("Xvfb_screen0")).unwrap();
        file.split_off(file.len() - SCREEN_WIDTH * SCREEN_HEIGHT * 4)
    }

    /// Left, top, width and height of what has this very colour on the screen.
    pub fn patch_of(&self, [red, green, blue]: [u8; 3]) -> Option<[usize; 4]> {
        let pixels = self.pixels();
        let places: Vec<usize> =
            (0..pixels.len() / 4).filter(|place| pixels[place * 4..][..3] == [blue, green, red]).collect();
        let columns = || places.iter().map(|place| place % SCREEN_WIDTH);
        let (left, top) = (columns().min()?, places.first()? / SCREEN_WIDTH);
        Some([left, top, columns().max()? + 1 - left, places.last()? / SCREEN_WIDTH + 1 - top])
    }

    /// The brightness of the screen at a point, from 0 to 255.
    pub fn brightness(&self, x: i32, y: i32) -> u8 {
        self.pixels()[(y as usize * SCREEN_WIDTH + x as usize) * 4 + 1]
    }
}
