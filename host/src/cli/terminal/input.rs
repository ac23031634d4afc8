//! Reads the terminal's keys, and tells a paste from typing even where the terminal does not.

use std::io;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

/// Keys this close together were not typed.
const BURST: Duration = Duration::from_millis(1);

#[derive(Debug, PartialEq)]
pub enum Input {
    Key(KeyEvent),
    Paste(String),
    Focus(bool),
    Resize,
}

/// Waits for the next input, and gives all that came with it.
pub fn read() -> io::Result<Vec<Input>> {
    let mut events = vec![event::read()?];
    while event::poll(BURST)? {
        events.push(event::read()?);
    }
    Ok(of_burst(events))
}

fn of_burst(events: Vec<Event>) -> Vec<Input> {
    let inputs: Vec<Input> = events.into_iter().filter_map(of_event).collect();
    // Text that goes on after Enter at once is pasted, and that Enter answers nothing.
    match inputs.iter().map(typed).collect::<Option<String>>() {
        Some(text) if text.trim_end_matches('\n').contains('\n') => vec![Input::Paste(text)],
        _ => inputs,
    }
}

fn of_event(event: Event) -> Option<Input> {
    Some(match event {
        Event::Key(key) if key.kind == KeyEventKind::Release => return None,
        // A line feed, as in what was typed before the terminal was ours.
        Event::Key(key) if is_control(key, 'j') => Input::Key(KeyCode::Enter.into()),
        Event::Key(key) => Input::Key(key),
        Event::Paste(text) => Input::Paste(text.replace("\r\n", "\n").replace('\r', "\n")),
        Event::FocusGained => Input::Focus(true),
        Event::FocusLost => Input::Focus(false),
        Event::Resize(..) => Input::Resize,
        Event::Mouse(_) => return None,
    })
}

pub fn typed(input: &Input) -> Option<char> {
    let Input::Key(key) = input else { return None };
    match key.code {
        KeyCode::Enter => Some('\n'),
        KeyCode::Tab => Some('\t'),
        _ => letter_of(*key),
    }
}

/// What the key types. Windows reports AltGr as Ctrl and Alt.
pub fn letter_of(key: KeyEvent) -> Option<char> {
    let is_chord = key.modifiers.contains(KeyModifiers::CONTROL) != key.modifiers.contains(KeyModifiers::ALT);
    key.code.as_char().filter(|_| !is_chord)
}

pub fn is_control(key: KeyEvent, letter: char) -> bool {
    key.code == KeyCode::Char(letter) && key.modifiers == KeyModifiers::CONTROL
}
