//! Stands in for a person who says yes to everything, through the sockets that a page uses.

use std::collections::HashSet;
use std::thread::JoinHandle;

use shared::draft::{Draft, Entry, Secrets};
use shared::protocol::page::{PressResult, ShownDialog, ToHost, ToPage};
use shared::screen::{Manner, Screen};
use shared::widget::{Field, Widget};

use crate::support::*;

/// Answers until the host at `origin` exits.
pub fn sit_down(machine: &Machine, origin: &str) -> JoinHandle<()> {
    let (socket, _) = PageSocket::pair(machine);
    let mut person = Person { socket, origin: origin.to_owned(), dealt_with: HashSet::new() };
    std::thread::spawn(move || {
        while let Some(message) = person.socket.read() {
            match serde_json::from_value(message).unwrap() {
                ToPage::Show(dialog) => person.look_at(&dialog),
                // It is too late for a dialog that nobody waited for, if the example has ended meanwhile.
                ToPage::Pressed { result, .. } => {
                    assert!(matches!(result, PressResult::Taken | PressResult::TooLate), "{result:?}");
                }
                _ => {}
            }
        }
    })
}

struct Person {
    socket: PageSocket,
    origin: String,
    /// A dialog is sent again whenever it changes.
    dealt_with: HashSet<String>,
}

impl Person {
    fn look_at(&mut self, dialog: &ShownDialog) {
        let is_due = dialog.screen.manner != Manner::Status || is_half_done(&dialog.screen);
        if !is_due || !self.dealt_with.insert(dialog.id.to_string()) {
            return;
        }
        match dialog.screen.manner {
            Manner::Question | Manner::Consent => self.answer(dialog),
            Manner::Status => self.send(&ToHost::Cancel { id: dialog.id.clone(), draft: Draft::default() }),
            Manner::Live => self.open_live_window(&dialog.screen),
            Manner::Toast => {}
        }
    }

    /// Presses each button that leaves the dialog open, and then the main one.
    fn answer(&mut self, dialog: &ShownDialog) {
        let buttons = &dialog.screen.buttons;
        let main = buttons.iter().find(|button| button.primary).unwrap();
        let (draft, secrets) = fill_in(&dialog.screen);
        for button in buttons.iter().filter(|button| !button.closes).chain([main]) {
            self.send(&ToHost::Press {
                id: dialog.id.clone(),
                revision: dialog.revision,
                button: button.id.clone(),
                draft: draft.clone(),
                secrets: secrets.clone(),
            });
        }
    }

    fn send(&mut self, message: &ToHost) {
        // An example may end, and its host with it, before the person gets to a dialog that nobody waits for.
        let _ = self.socket.send(&json!(message));
    }

    fn open_live_window(&self, screen: &Screen) {
        let Some(Widget::Launch(Some(link))) = screen.widgets.first() else { panic!("no link in {screen:?}") };
        let (path, secret) = link.split_once('#').unwrap();
        let url = format!("{}{path}/socket", self.origin.replace("http:", "ws:"));
        let secret = secret.to_owned();
        std::thread::spawn(move || talk(&url, &secret));
    }
}

/// A progress window is closed only from then on, so that an example can patch it first, and wait for it afterwards.
fn is_half_done(screen: &Screen) -> bool {
    screen.all_widgets().into_iter().any(|widget| match widget {
        Widget::Progress(progress) => progress.percent.is_some_and(|percent| percent.0 >= 50.0),
        _ => false,
    })
}

fn fill_in(screen: &Screen) -> (Draft, Secrets) {
    let mut draft = Draft::default();
    let mut secrets = Secrets::default();
    for field in screen.fields() {
        match field {
            Field::Choices(choices) => draft.picked = Some(vec![choices.options[0].id.clone()]),
            Field::Secret(input) => secrets.set(&input.id, "not a real token".to_owned()),
            Field::Text(input) | Field::Textarea(input) => {
                draft.fields.insert(input.id.clone(), Entry::Text("Heron".to_owned()));
            }
            _ => {}
        }
    }
    (draft, secrets)
}

/// Acts as a live window whose page speaks first, and replies to each message, until the window closes.
fn talk(url: &str, secret: &str) -> tungstenite::Result<()> {
    let (mut socket, _) = tungstenite::connect(url)?;
    socket.send(json!({"kind": "hello", "secret": secret, "movable": true, "resumes": false}).to_string().into())?;
    loop {
        let message: Value = serde_json::from_str(socket.read()?.to_text()?).unwrap_or_default();
        if message["kind"] == "welcome" || message["kind"] == "line" {
            let token = format!("after {}", message["seq"]);
            let reply = json!({"kind": "say", "token": token, "wakes": true, "json": r#"{"name":"Heron"}"#});
            socket.send(reply.to_string().into())?;
        }
    }
}
