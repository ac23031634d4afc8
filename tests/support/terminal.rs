//! A real terminal: a pane of tmux, 80 by 24, with a shell in it.

use std::process::Command;

use super::machine::Machine;
use super::waiting::until;

pub struct Terminal<'machine> {
    machine: &'machine Machine,
    socket: String,
}

impl<'machine> Terminal<'machine> {
    /// `agent-interact` is on its `PATH`, after the machine's own `bin`.
    pub fn new(machine: &'machine Machine) -> Self {
        let socket = (0..).map(|number| machine.path(&format!("tmux{number}"))).find(|path| !path.exists()).unwrap();
        let terminal = Self { machine, socket: socket.display().to_string() };
        let path = format!("{}:{}", machine.path("bin").display(), machine.program.parent().unwrap().display());
        let shell = format!("PATH='{path}':$PATH PS1='$ ' exec bash --norc");
        terminal.tmux(&["new-session", "-d", "-x", "80", "-y", "24", &shell]);
        terminal.see("$");
        terminal
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut tmux = self.machine.tool("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S", &self.socket]).args(arguments);
        tmux
    }

    pub fn tmux(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub fn screen(&self) -> String {
        self.tmux(&["capture-pane", "-p", "-J"])
    }

    #[track_caller]
    pub fn see(&self, text: &str) {
        until(&format!("{text:?} on the terminal"), || self.screen().contains(text));
    }

    pub fn type_text(&self, text: &str) {
        self.tmux(&["send-keys", "-l", "--", text]);
    }

    /// By tmux's name, such as `Enter` or `C-c`.
    pub fn key(&self, name: &str) {
        self.tmux(&["send-keys", name]);
    }

    /// As a terminal pastes, between brackets if the program has asked for them.
    pub fn paste(&self, text: &str) {
        self.tmux(&["set-buffer", "--", text]);
        self.tmux(&["paste-buffer", "-p"]);
    }

    /// A button shows its key only while keys count. A letter also needs a pause before it.
    #[track_caller]
    pub fn press(&self, button: &str, key: &str) {
        self.see(&format!("[ {button} ]"));
        self.key(key);
    }

    /// Waits for the shell, and checks that it has the terminal as it was.
    #[track_caller]
    pub fn assert_restored(&self) {
        let flags =
            || self.tmux(&["display", "-p", "#{alternate_on} #{cursor_flag} #{wrap_flag} #{pane_current_command}"]);
        until("the shell", || flags().trim() == "0 1 1 bash");
    }

    pub fn run(&self, line: &str) {
        self.type_text(line);
        self.key("Enter");
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let screen = self.machine.tool("tmux").args(["-S", &self.socket, "capture-pane", "-p"]).output();
            eprintln!("The terminal:\n{}", String::from_utf8_lossy(&screen.map(|it| it.stdout).unwrap_or_default()));
        }
    }
}
