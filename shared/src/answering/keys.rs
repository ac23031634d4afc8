//! What each key does. Typing is never an answer: a key that types something is text, unless it is a shortcut and
//! stays alone.

use super::event::{Action, Arrow, Focus, Hint, Key, KeyPress, Millis, Place, ReviewAction, Stop, Target};
use super::guard::Stroke;
use super::machine::{Answering, Context, Step};
use super::typing::Deferred;
use crate::screen::{Manner, Screen};
use crate::widget::{Choices, Field, Visual};

/// A key, with what the guard and the clock make of it.
#[derive(Clone, Copy)]
struct Input<'press> {
    press: &'press KeyPress,
    stroke: Stroke,
    after_pause: bool,
    now: Millis,
}

enum Shortcut {
    /// It answers or opens a field, so it waits to see whether it stays alone.
    Waits(Deferred),
    Moves(Action),
    Picks(usize),
    /// It goes on spelling an option of this menu, which picks that by itself.
    Spells(Action),
}

impl Focus {
    /// Whether letters are text there by themselves.
    pub fn takes_text(&self) -> bool {
        match self {
            Self::Line | Self::Area | Self::Note | Self::Comment | Self::Search | Self::Finder | Self::Feedback => true,
            Self::Body | Self::Button(_) | Self::Option(_) | Self::Control | Self::Link | Self::Menu(_) => false,
        }
    }

    fn takes_enter(&self) -> bool {
        matches!(self, Self::Link | Self::Menu(_) | Self::Area | Self::Note | Self::Comment)
    }
}

impl Answering {
    pub(super) fn on_key(&mut self, press: &KeyPress, context: Context<'_>, now: Millis) {
        if press.key == Key::Modifier {
            return;
        }
        let stroke = self.guard.key_down(&press.code, press.is_repeat, now);
        let input = Input { press, stroke, after_pause: self.typing.key_down(now), now };
        self.hint = None;
        match press.key {
            Key::Arrow(_) | Key::Tab if stroke.counts() => self.guard.turn_to(),
            Key::Text('!'..) if stroke.counts() => self.guard.end_habit(),
            _ => {}
        }
        if let Some(waiting) = self.typing.waiting() {
            self.on_key_after_letter(waiting.letter, input, context);
            return;
        }
        let is_in_field = press.focus.takes_text();
        if let Key::Text(letter) = press.key
            && !is_in_field
        {
            self.on_text(letter, input, context);
            return;
        }
        if press.key == Key::Enter && self.typing.is_writing && !is_in_field {
            // It is meant for the note, which has yet to get the focus.
            self.response.is_consumed = true;
            return;
        }
        self.typing.end_word();
        match press.key {
            Key::Text(_) | Key::Backspace => self.go_back(now),
            Key::Escape => self.on_escape(input, context),
            Key::Enter => self.on_enter(input, context),
            Key::Arrow(arrow) if !press.with_command => self.on_arrow(arrow, input, context),
            Key::Tab if context.screen.arrows_choose && !press.with_shift && press.focus == Focus::Body => {
                self.response.is_consumed = true;
                self.act(Action::Focus(Place::Note));
            }
            Key::Arrow(_) | Key::Tab | Key::Modifier | Key::Other => {}
        }
    }

    /// The letter that waits is not alone after all.
    fn on_key_after_letter(&mut self, waiting: char, input: Input<'_>, context: Context<'_>) {
        self.response.is_consumed = true;
        match input.press.key {
            Key::Text(letter) if letter == waiting && input.stroke.is_repeat => {}
            Key::Text(letter) => self.write(&letter.to_string(), context, input.now),
            Key::Escape | Key::Backspace => _ = self.typing.end_word(),
            // The focus stays out of the note, so that the letter can be pressed again, by itself.
            Key::Enter | Key::Tab | Key::Arrow(_) | Key::Modifier | Key::Other => {
                if input.press.key == Key::Other {
                    self.write("", context, input.now);
                } else {
                    self.add_to_note("", context, input.now);
                }
                self.guard.restart_keys(input.now);
                self.hint = Some(if waiting == ' ' { Hint::TooSoon } else { Hint::NotAlone(waiting) });
            }
        }
    }

    /// A key that types something, outside any field.
    fn on_text(&mut self, letter: char, input: Input<'_>, context: Context<'_>) {
        let Input { press, stroke, now, .. } = input;
        self.response.is_consumed = true;
        if stroke.is_stray {
            self.hint = Some(Hint::TooSoon);
            return;
        }
        if self.typing.is_writing {
            self.write(&letter.to_string(), context, now);
            return;
        }
        let Some(shortcut) = self.shortcut(letter, &press.focus, context) else {
            if letter == ' ' {
                self.on_plain_space();
            } else {
                self.write(&letter.to_string(), context, now);
            }
            return;
        };
        if !stroke.is_repeat {
            let undo = match &shortcut {
                Shortcut::Picks(_) => Some(Action::Pick(context.draft.picked.clone())),
                Shortcut::Spells(undo) => Some(undo.clone()),
                Shortcut::Waits(_) | Shortcut::Moves(_) => None,
            };
            self.typing.add_shortcut(letter, undo);
        }
        match shortcut {
            Shortcut::Waits(_) if stroke.is_repeat => {}
            Shortcut::Waits(deferred) => self.typing.wait(letter, self.vetted(deferred, letter, input, context), now),
            Shortcut::Moves(action) => self.act(action),
            Shortcut::Picks(index) => {
                if self.lets_through(input) {
                    self.pick(index, context);
                }
            }
            Shortcut::Spells(_) => self.response.is_consumed = false,
        }
    }

    /// After shortcuts it may be part of a sentence. By itself it scrolls, or is for the control with the focus, and is
    /// still text if a word follows.
    fn on_plain_space(&mut self) {
        self.response.is_consumed = !self.typing.shortcuts().trim().is_empty();
        if self.typing.shortcuts() != " " {
            self.typing.add_shortcut(' ', None);
        }
    }

    fn shortcut(&self, letter: char, focus: &Focus, Context { screen, draft, .. }: Context<'_>) -> Option<Shortcut> {
        let so_far = self.typing.shortcuts().trim_start();
        match focus {
            Focus::Button(target) if letter == ' ' && so_far.is_empty() => {
                return Some(Shortcut::Waits(Deferred::Press(target.clone())));
            }
            Focus::Menu(id) => {
                let spelled = format!("{so_far}{letter}").to_lowercase();
                let has_such = |menu: &&Field| {
                    menu.options().iter().any(|option| option.label.to_lowercase().starts_with(&spelled))
                };
                if let Some(menu) = screen.field(id).filter(has_such) {
                    return Some(Shortcut::Spells(Action::Restore(id.clone(), menu.shown(draft))));
                }
            }
            _ => {}
        }
        let letter = letter.to_ascii_lowercase();
        let button = screen.buttons.iter().find(|button| button.letter == Some(letter));
        if let (Some(button), Step::Buttons | Step::Deliberate(_)) = (button, &self.step) {
            return Some(Shortcut::Waits(Deferred::Press(Target::Button(button.id.clone()))));
        }
        let answer =
            screen.choices().and_then(|choices| (0..2).find(|index| choices.letter_of(*index) == Some(letter)));
        match (letter, screen.choices()) {
            _ if self.step != Step::Buttons => None,
            _ if answer.is_some() => answer.map(|index| Shortcut::Waits(Deferred::Choose(index))),
            (_, Some(choices)) if choices.is_long() && !(letter == ' ' && matches!(focus, Focus::Option(_))) => None,
            ('e', _) if screen.field(Field::EDITOR_ID).is_some() => Some(Shortcut::Waits(Deferred::Edit)),
            _ if screen.reviews => review_shortcut(letter, screen.visual()),
            (' ', Some(choices)) if matches!(focus, Focus::Body | Focus::Option(_)) => {
                Some(Shortcut::Picks(current_option(focus, choices, &choices.picked(draft)).unwrap_or(0)))
            }
            ('1'..='9', Some(choices)) => match letter as usize - '1' as usize {
                index if index < choices.options.len() => Some(Shortcut::Picks(index)),
                index if index == choices.options.len() && choices.allows_other => {
                    Some(Shortcut::Waits(Deferred::Other))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// `deferred`, or why the letter does not count. To open a field does no harm, so that may follow J or an arrow.
    /// So may Space follow the Tab that led to its button, but it is no more a yes over the person's words than Enter.
    fn vetted(&self, deferred: Deferred, letter: char, input: Input<'_>, context: Context<'_>) -> Deferred {
        let is_yes = match &deferred {
            Deferred::Press(target) => says_yes(target, context.screen),
            Deferred::Choose(_) => true,
            _ => return deferred,
        };
        if self.is_using_page {
            Deferred::Refused(Hint::UsingPage)
        } else if !input.stroke.is_in_time {
            Deferred::Refused(self.guard.hint())
        } else if self.guard.is_inherited() && is_yes {
            Deferred::Refused(Hint::Inherited)
        } else if letter == ' ' && is_yes && context.screen.has_note(context.draft) {
            Deferred::Refused(Hint::HasNote)
        } else if letter != ' ' && !input.after_pause {
            Deferred::Refused(Hint::NotAlone(letter))
        } else {
            deferred
        }
    }

    /// Spends the key, and returns whether it counts. If it does not, the person is told why.
    fn lets_through(&mut self, Input { stroke, now, .. }: Input<'_>) -> bool {
        self.response.is_consumed = true;
        let is_too_soon = !stroke.is_in_time || self.guard.expects_habit(now);
        self.hint = if self.is_using_page { Some(Hint::UsingPage) } else { is_too_soon.then(|| self.guard.hint()) };
        self.hint.is_none() && !stroke.is_repeat
    }

    fn leave_field(&mut self, now: Millis) {
        self.response.is_consumed = true;
        self.guard.restart_keys(now);
        self.act(Action::Focus(Place::Body));
    }

    fn on_escape(&mut self, input: Input<'_>, context: Context<'_>) {
        let only_leaves = match input.press.focus {
            Focus::Comment | Focus::Search => true,
            Focus::Note => context.screen.reviews,
            Focus::Area => context.screen.manner == Manner::Consent,
            _ => false,
        };
        if self.step == Step::Buttons && !context.draft.search.is_empty() && input.press.focus != Focus::Note {
            self.response.is_consumed = true;
            self.guard.restart_keys(input.now);
            self.act(Action::Search(String::new()));
        } else if only_leaves && self.step == Step::Buttons {
            self.leave_field(input.now);
        } else if self.lets_through(input) {
            match self.step {
                Step::Buttons => self.cancel(context, input.now),
                Step::Discard | Step::Deliberate(_) | Step::Closing => self.go_back(input.now),
                Step::Ended => self.act(Action::Dismiss),
            }
        }
    }

    fn on_enter(&mut self, input: Input<'_>, context: Context<'_>) {
        let Context { screen, draft, .. } = context;
        let is_searching =
            input.press.focus == Focus::Finder && !input.press.with_command && !draft.search.trim().is_empty();
        if let Some(choices) = screen.choices().filter(|choices| choices.multiple && is_searching) {
            // It ticks the best match. The key may come twice, and the second must not answer.
            self.response.is_consumed = true;
            self.guard.restart_keys(input.now);
            if let Some(best) = choices.matches(&draft.search).first() {
                self.pick_in_place(*best, context);
                self.act(Action::Search(String::new()));
            }
            return;
        }
        if self.step == Step::Buttons
            && input.press.focus == Focus::Note
            && self.pick_what_was_typed(context, input.now)
        {
            self.response.is_consumed = true;
            return;
        }
        let Some(target) = self.target_of_enter(input.press, context) else {
            // A browser has no use of its own for it, but for a line break or a link.
            self.response.is_consumed = input.press.with_command || !input.press.focus.takes_enter();
            return;
        };
        let says_yes = says_yes(&target, screen);
        let is_aimed = input.press.with_command || self.chosen.is_some() || input.press.focus != Focus::Body;
        let is_in_note = matches!(input.press.focus, Focus::Note | Focus::Comment);
        if says_yes && (is_in_note || screen.has_note(draft)) {
            // People press it to send a message, which may well be an objection.
            self.leave_field(input.now);
            self.hint = screen.has_note(draft).then_some(Hint::HasNote);
        } else if self.is_using_page {
            self.lets_through(input);
        } else if self.guard.is_inherited()
            && (says_yes || (!input.press.with_command && context.screen.manner == Manner::Question))
        {
            self.response.is_consumed = true;
            self.hint = Some(Hint::Inherited);
        } else if says_yes && !is_aimed && (!input.after_pause || self.guard.was_handed_over()) {
            // It ends what they typed for a terminal, or for the dialog before.
            self.response.is_consumed = true;
            self.hint = Some(Hint::NotChosen);
        } else if self.lets_through(input) {
            self.activate(&target, context, input.now);
        }
    }

    fn target_of_enter(&self, press: &KeyPress, context: Context<'_>) -> Option<Target> {
        let screen = context.screen;
        let button = |index: Option<usize>| Some(Target::Button(screen.buttons[index?].id.clone()));
        let primary = || button(screen.buttons.iter().position(|button| button.primary));
        match (&self.step, &press.focus) {
            (_, Focus::Button(target)) if !press.with_command => Some(target.clone()),
            (Step::Discard, Focus::Link) | (Step::Ended, _) | (_, Focus::Search) => None,
            (Step::Discard, _) => (!press.with_command && !press.with_shift).then_some(Target::Discard),
            (Step::Closing, _) => Some(Target::Back),
            (_, Focus::Note) if screen.takes_messages() => (!press.with_shift).then_some(Target::Send),
            // With Ctrl too: whoever sends off a reason to deny must not find that they have allowed.
            (_, Focus::Feedback) => button(screen.buttons.iter().position(|button| !button.consents)),
            _ if press.with_command => primary(),
            (Step::Deliberate(_), _) => None,
            (Step::Buttons, focus) if focus.takes_enter() => None,
            (Step::Buttons, _) if screen.enter_presses => primary(),
            // In a prompt, it may be meant to settle a choice.
            (Step::Buttons, focus) if focus.takes_text() || *focus == Focus::Control => None,
            (Step::Buttons, _) => button(self.chosen_index(context)),
        }
    }

    /// Arrows only move, so they may repeat once the guard is down.
    fn on_arrow(&mut self, arrow: Arrow, input: Input<'_>, context: Context<'_>) {
        let Context { screen, draft, .. } = context;
        let focus = &input.press.focus;
        let is_free = match focus {
            Focus::Finder => matches!(arrow, Arrow::Up | Arrow::Down),
            _ => matches!(focus, Focus::Body | Focus::Button(_) | Focus::Option(_) | Focus::Link),
        };
        if self.step != Step::Buttons || !is_free {
            return;
        }
        self.response.is_consumed = screen.arrows_choose || screen.choices().is_some();
        if !input.stroke.is_in_time {
            return;
        }
        if let Some(chosen) = self.chosen_index(context) {
            let next = next_button(chosen, screen.buttons.len() - 1, arrow);
            self.chosen = if next == chosen { self.chosen } else { Some(next) };
            self.act(Action::Focus(Place::Body));
        } else if let Some(choices) = screen.choices() {
            let order = if choices.multiple { choices.listed(draft).0 } else { choices.matches(&draft.search) };
            let picked = if choices.multiple && choices.is_long() { Vec::new() } else { choices.picked(draft) };
            let current = current_option(focus, choices, &picked);
            let place = order.iter().position(|index| Some(*index) == current);
            let next = match arrow {
                Arrow::Down | Arrow::Right => place.and_then(|place| order.get(place + 1)).or(order.first()),
                Arrow::Up | Arrow::Left => place.and_then(|place| order.get(place.checked_sub(1)?)).or(order.last()),
            };
            match next {
                Some(next) if choices.multiple => self.act(Action::Focus(Place::Option(*next))),
                Some(next) if choices.is_long() => {
                    self.pick_in_place(*next, context);
                    self.act(Action::Focus(Place::Finder));
                }
                Some(next) => self.pick(*next, context),
                None => {}
            }
        }
    }
}

fn review_shortcut(letter: char, visual: Option<&Visual>) -> Option<Shortcut> {
    let pictures = visual.map_or(&[][..], |visual| &visual.pictures);
    let action = match letter {
        'c' => ReviewAction::Comment,
        '>' => ReviewAction::Next(Stop::Comment),
        '<' => ReviewAction::Previous(Stop::Comment),
        ']' => ReviewAction::Next(Stop::File),
        '[' => ReviewAction::Previous(Stop::File),
        '+' | '=' if !pictures.is_empty() => ReviewAction::Zoom(1),
        '-' if !pictures.is_empty() => ReviewAction::Zoom(-1),
        '0' if !pictures.is_empty() => ReviewAction::Zoom(0),
        'b' if pictures.iter().any(|picture| picture.before.is_some()) => ReviewAction::Compare,
        _ if visual.is_some() => return None,
        '/' => ReviewAction::Find,
        'v' => ReviewAction::MarkViewed,
        'j' => ReviewAction::Next(Stop::Line),
        'k' => ReviewAction::Previous(Stop::Line),
        '.' => ReviewAction::Next(Stop::Hunk),
        ',' => ReviewAction::Previous(Stop::Hunk),
        _ => return None,
    };
    Some(match action {
        ReviewAction::Next(_) | ReviewAction::Previous(_) | ReviewAction::Zoom(_) => {
            Shortcut::Moves(Action::Review(action))
        }
        ReviewAction::Comment | ReviewAction::Find | ReviewAction::MarkViewed | ReviewAction::Compare => {
            Shortcut::Waits(Deferred::Review(action))
        }
    })
}

fn says_yes(target: &Target, screen: &Screen) -> bool {
    matches!(target, Target::Button(id) if screen.button(id).is_some_and(|button| button.consents))
}

/// The main button is the last, and Down leads away from it. So does Right: nobody presses that in order to stay.
fn next_button(chosen: usize, last: usize, arrow: Arrow) -> usize {
    match arrow {
        Arrow::Down | Arrow::Left => chosen.saturating_sub(1),
        Arrow::Right if chosen == last => chosen.saturating_sub(1),
        Arrow::Right | Arrow::Up => last.min(chosen + 1),
    }
}

/// The option with the focus, or else the first that is picked.
fn current_option(focus: &Focus, choices: &Choices, picked: &[String]) -> Option<usize> {
    match focus {
        Focus::Option(index) => Some(*index),
        _ => choices.options.iter().position(|option| picked.contains(&option.id)),
    }
}
