//! One dialog on one surface: from what the person does to what is to be done.

use super::event::{Action, Event, Hint, Millis, Place, Response, Target};
use super::guard::Guard;
use super::typing::{Deferred, Typing};
use crate::answer::FieldError;
use crate::draft::{Draft, Secrets};
use crate::screen::{Button, Manner, Screen, Sends};
use crate::widget::{Choices, Inputs};

/// A dialog that has ended stays until the person has been still for this long.
pub const STILL: Millis = 5_000;

/// The dialog as it is now.
#[derive(Clone, Copy)]
pub struct Context<'dialog> {
    pub screen: &'dialog Screen,
    pub draft: &'dialog Draft,
    pub secrets: &'dialog Secrets,
    /// A press could be sent, and would carry all the person's files.
    pub is_ready: bool,
    /// The draft is kept somewhere else too.
    pub is_saved: bool,
    /// The last submission has carried the fields as they are now.
    pub are_fields_sent: bool,
}

impl Context<'_> {
    /// Whether the dialog holds words of the person's that have not gone to its caller.
    pub fn has_written(self) -> bool {
        self.screen.has_note(self.draft) || self.has_unsent_fields()
    }

    /// Whether a cancel, which carries only the note, would lose something.
    fn has_unsent_fields(self) -> bool {
        !self.are_fields_sent && self.screen.was_typed_in(self.draft, self.secrets)
    }
}

/// What stands where the buttons are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Step {
    #[default]
    Buttons,
    /// The question whether to discard what was typed.
    Discard,
    /// The second step of the button with this id.
    Deliberate(String),
    Closing,
    Ended,
}

/// What a surface shows of the state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Appearance {
    pub step: Step,
    pub takes_keys: bool,
    pub takes_clicks: bool,
    /// The button or the option whose letter waits to see whether it stays alone.
    pub pressed: Option<String>,
    /// The button that the arrows are on, where they choose among buttons.
    pub chosen: Option<String>,
    pub hint: Option<Hint>,
}

#[derive(Clone, Debug, Default)]
pub struct Answering {
    pub(super) guard: Guard,
    pub(super) typing: Typing,
    pub(super) step: Step,
    pub(super) hint: Option<Hint>,
    /// The index of the button that the arrows have moved to.
    pub(super) chosen: Option<usize>,
    pub(super) response: Response,
    pub(super) is_using_page: bool,
    last_input_at: Option<Millis>,
    /// When a dialog that has ended goes, if the person does nothing more.
    leaves_at: Option<Millis>,
}

impl Answering {
    pub fn step(&mut self, event: Event, context: Context<'_>, now: Millis) -> Response {
        match event {
            Event::Shown { chosen } => self.guard.show(chosen, now),
            Event::HandedOver => {
                let has_pick =
                    context.screen.choices().is_some_and(|choices| !choices.picked(context.draft).is_empty());
                self.guard.hand_over(has_pick, now);
            }
            Event::Inherited => self.guard.inherit(now),
            Event::Taken => self.guard.take_keys(now),
            Event::Replaces if context.screen.manner == Manner::Consent => self.guard.wait_for_a_glance(now),
            Event::Replaces => {}
            Event::FollowsQuestion => self.guard.hand_over(true, now),
            Event::Shifted => self.guard.restart_clicks(now),
            Event::Changed => self.on_changed(now),
            Event::Focus => self.guard.focus(now),
            Event::Blur => {
                self.guard.blur();
                self.typing.refuse(Hint::Left);
            }
            Event::Covered => {
                self.guard.cover();
                self.typing.refuse(|_| Hint::Covered);
            }
            Event::Uncovered => self.guard.uncover(now),
            Event::Hidden(is_hidden) => {
                self.guard.hide(is_hidden, now);
                if is_hidden {
                    self.typing.refuse(Hint::Left);
                }
            }
            Event::UsingPage(is_using) => {
                self.is_using_page = is_using;
                self.typing.refuse(|_| Hint::UsingPage);
            }
            Event::KeyDown(press) => {
                self.note_input(now);
                self.on_key(&press, context, now);
            }
            Event::KeyUp(code) => self.guard.key_up(&code),
            Event::Paste(text) => {
                self.note_input(now);
                self.write(&text, context, now);
            }
            Event::PointerDown => {
                self.note_input(now);
                self.guard.pointer_down(now);
                self.typing.end_word();
            }
            Event::PointerMove if self.step == Step::Ended => self.note_input(now),
            Event::PointerMove => {}
            Event::Click { target, count } if self.guard.takes_click(count, now) => {
                self.hint = None;
                self.activate(&target, context, now);
            }
            Event::Click { target, count } => self.refuse_click(&target, count),
            Event::Closing(is_closing) => self.on_closing(is_closing, now),
            Event::Ended { at_least } => self.on_ended(at_least, context, now),
            Event::Tick => self.on_tick(context, now),
        }
        std::mem::take(&mut self.response)
    }

    /// When an `Event::Tick` is next due. A time that has passed means at once.
    pub fn next_tick(&self, context: Context<'_>, now: Millis) -> Option<Millis> {
        let of_guard = self.guard.deadlines().into_iter().filter(|at| *at > now);
        of_guard.chain(self.typing.due_at()).chain(self.leaves_at.filter(|_| context.is_saved)).min()
    }

    pub fn appearance(&self, context: Context<'_>, now: Millis) -> Appearance {
        let pressed = match self.typing.waiting().map(|waiting| &waiting.deferred) {
            Some(Deferred::Press(Target::Button(id))) => Some(id.clone()),
            Some(Deferred::Choose(index)) => {
                context.screen.choices().and_then(|all| Some(all.options.get(*index)?.id.clone()))
            }
            _ => None,
        };
        Appearance {
            step: self.step.clone(),
            takes_keys: self.guard.takes_keys(now) && !self.guard.expects_habit(now),
            takes_clicks: self.guard.takes_clicks(now),
            pressed,
            chosen: self.chosen_index(context).map(|index| context.screen.buttons[index].id.clone()),
            hint: self.hint,
        }
    }

    /// The arrows start on the main button. Someone who has written a reason to deny does not mean that one.
    pub(super) fn chosen_index(&self, Context { screen, draft, .. }: Context<'_>) -> Option<usize> {
        let has_note = screen.has_note(draft);
        let first =
            || screen.buttons.iter().position(|button| if has_note { !button.consents } else { button.primary });
        self.chosen.filter(|index| *index < screen.buttons.len()).or_else(first).filter(|_| screen.arrows_choose)
    }

    pub(super) fn act(&mut self, action: Action) {
        self.response.actions.push(action);
    }

    fn note_input(&mut self, now: Millis) {
        self.last_input_at = Some(now);
        self.leaves_at = self.leaves_at.map(|at| at.max(now + STILL));
    }

    /// The button does not keep the focus either, or the next Space or Enter would press it.
    fn refuse_click(&mut self, target: &Target, count: u32) {
        if count < 2 {
            self.hint = Some(self.guard.hint());
        }
        if !matches!(target, Target::Option(_)) {
            self.act(Action::Focus(Place::Body));
        }
    }

    fn on_changed(&mut self, now: Millis) {
        self.guard.restart(now);
        self.typing.refuse(|_| Hint::TooSoon);
        if matches!(self.step, Step::Deliberate(_)) {
            self.step = Step::Buttons;
        }
    }

    fn on_closing(&mut self, is_closing: bool, now: Millis) {
        if self.step != Step::Ended && is_closing != (self.step == Step::Closing) {
            self.typing.end_word();
            self.go_to(if is_closing { Step::Closing } else { Step::Buttons }, now);
        }
    }

    fn on_ended(&mut self, at_least: Millis, context: Context<'_>, now: Millis) {
        if self.step == Step::Ended {
            return;
        }
        self.go_to(Step::Ended, now);
        self.on_changed(now);
        let busy_since =
            if context.has_written() { Some(now) } else { self.last_input_at.filter(|_| context.screen.manner.asks()) };
        self.leaves_at = Some(busy_since.map_or(0, |since| since + STILL).max(now + at_least));
    }

    fn on_tick(&mut self, context: Context<'_>, now: Millis) {
        let letter = self.typing.waiting().map(|waiting| waiting.letter);
        let due = self.typing.take_due(now);
        let mut without_letter = None;
        if let Some(Deferred::Press(_) | Deferred::Choose(_)) = &due {
            without_letter = self.forget_first_try(letter, context);
        }
        let context = Context { draft: without_letter.as_ref().unwrap_or(context.draft), ..context };
        match due {
            Some(Deferred::Press(target)) => self.activate(&target, context, now),
            Some(Deferred::Choose(index)) => self.choose(index, context),
            Some(Deferred::Edit) => self.act(Action::Edit),
            Some(Deferred::Review(action)) => self.act(Action::Review(action)),
            Some(Deferred::Other) => self.act(Action::Focus(Place::Other)),
            Some(Deferred::Refused(hint)) => self.hint = Some(hint),
            None => {}
        }
        // Words that are nowhere else stay until the person lets them go.
        if self.leaves_at.take_if(|at| now >= *at && context.is_saved).is_some() {
            self.act(Action::Dismiss);
        }
    }

    /// Gives the draft as it then is, if that has changed.
    fn forget_first_try(&mut self, letter: Option<char>, Context { screen, draft, .. }: Context<'_>) -> Option<Draft> {
        screen.without_first_try(letter?, draft).inspect(|_| self.act(Action::ClearNote))
    }

    /// Other buttons come under the pointer.
    fn go_to(&mut self, step: Step, now: Millis) {
        self.step = step;
        self.hint = None;
        self.guard.restart_clicks(now);
    }

    /// From a question, or from closing, back to the dialog's own buttons.
    pub(super) fn go_back(&mut self, now: Millis) {
        match self.step {
            Step::Buttons | Step::Ended => return,
            Step::Closing => self.act(Action::KeepOpen),
            Step::Discard | Step::Deliberate(_) => {}
        }
        self.go_to(Step::Buttons, now);
    }

    /// Puts text that was typed outside any field into the note or the search box, with the shortcuts that began its word.
    pub(super) fn write(&mut self, text: &str, context: Context<'_>, now: Millis) {
        if context.screen.choices().is_some_and(Choices::is_long) && self.step == Step::Buttons {
            let start = self.typing.end_word().unwrap_or_default();
            self.response.actions.extend(start.undo);
            self.act(Action::Search(format!(
                "{}{}{}",
                context.draft.search,
                start.text,
                text.replace(['\r', '\n'], " ")
            )));
            self.act(Action::Focus(Place::Finder));
            self.response.is_consumed = true;
            self.typing.is_writing = true;
        } else if self.add_to_note(text, context, now) {
            self.act(Action::Focus(Place::Note));
            self.typing.is_writing = true;
        }
    }

    /// Leaves the focus where it is. Returns whether the dialog has a note.
    pub(super) fn add_to_note(&mut self, text: &str, context: Context<'_>, now: Millis) -> bool {
        let start = self.typing.end_word().unwrap_or_default();
        if !context.screen.takes_text() {
            // With nowhere to go, the rest of the sentence must not press a button either.
            self.guard.restart_keys(now);
            return false;
        }
        self.go_back(now);
        self.response.actions.extend(start.undo);
        self.act(Action::Write(start.text + text));
        self.chosen = None;
        self.response.is_consumed = true;
        true
    }

    /// Does what a click on `target` does, once the guard has let it through.
    pub(super) fn activate(&mut self, target: &Target, context: Context<'_>, now: Millis) {
        match (target, &self.step) {
            (Target::Button(id), Step::Buttons | Step::Deliberate(_)) => {
                if let Some(button) = context.screen.button(id) {
                    self.press(button, context, now);
                }
            }
            (Target::Option(index), Step::Buttons) => self.pick(*index, context),
            (Target::Send, Step::Buttons) if context.is_ready && context.draft.has_note() => self.act(Action::Send),
            (Target::PreviousPage, Step::Buttons) => self.turn_to(context.screen.previous_page(context.draft), now),
            (Target::Discard, Step::Discard) => self.act(Action::Discard),
            (Target::Dismiss, Step::Closing | Step::Ended) => self.act(Action::Dismiss),
            (Target::Back, _) => self.go_back(now),
            (
                Target::Button(_)
                | Target::Option(_)
                | Target::Send
                | Target::PreviousPage
                | Target::Discard
                | Target::Dismiss,
                _,
            ) => {}
        }
    }

    fn press(&mut self, button: &Button, context: Context<'_>, now: Millis) {
        let Context { screen, draft, secrets, .. } = context;
        if !context.is_ready || screen.label_of(button, draft).is_none() {
            return;
        }
        let inputs = Inputs { draft, has_secret: &|id| secrets.has(id), matcher: None, words: screen.language.words() };
        let next_page = screen.next_page(draft).filter(|_| button.primary);
        let is_due = |error: &FieldError| {
            next_page.is_none_or(|next| screen.page_of(&error.field_id).is_none_or(|page| page < next))
        };
        if button.cancels() {
            self.cancel(context, now);
        } else if self.pick_what_was_typed(context, now) {
            // They see the pick before it is sent.
        } else if button.sends == Sends::Valid && screen.errors(inputs).iter().any(is_due) {
            self.act(Action::Validate);
        } else if next_page.is_some() {
            self.turn_to(next_page, now);
        } else if button.deliberate && self.step == Step::Buttons {
            // Neither a double click nor a doubled key gets through both steps.
            self.go_to(Step::Deliberate(button.id.clone()), now);
            self.guard.restart_keys(now);
            self.act(Action::Focus(Place::Body));
        } else {
            self.forget_first_try(button.letter, context);
            self.act(Action::Press(button.id.clone()));
        }
    }

    /// Returns whether the note was the name of an option, which is now picked in its place.
    pub(super) fn pick_what_was_typed(&mut self, context: Context<'_>, now: Millis) -> bool {
        let Some(index) = context.screen.choices().and_then(|choices| choices.typed_as_note(context.draft)) else {
            return false;
        };
        self.guard.restart_keys(now);
        self.act(Action::ClearNote);
        self.pick(index, context);
        true
    }

    /// An input of the caller's may have a fault, which the host then reports.
    fn choose(&mut self, index: usize, context: Context<'_>) {
        let main = context.screen.buttons.iter().find(|button| button.primary);
        if let Some(main) = main.filter(|_| context.is_ready && self.step == Step::Buttons) {
            self.pick(index, context);
            self.act(Action::Press(main.id.clone()));
        }
    }

    /// The key or the click that turns a page may come again, and must not turn the next or send the form.
    fn turn_to(&mut self, page: Option<usize>, now: Millis) {
        if let Some(page) = page {
            self.guard.restart_clicks(now);
            self.guard.hand_over(false, now);
            self.act(Action::TurnTo(page));
        }
    }

    /// Asks first, if that would lose something typed.
    pub(super) fn cancel(&mut self, context: Context<'_>, now: Millis) {
        if context.has_unsent_fields() {
            self.go_to(Step::Discard, now);
            self.guard.restart_keys(now);
        } else {
            self.act(Action::Cancel);
        }
    }

    /// Picks a `confirm`'s option, or where several are allowed, turns it on or off.
    pub(super) fn pick(&mut self, index: usize, context: Context<'_>) {
        self.pick_in_place(index, context);
        self.act(Action::Focus(Place::Option(index)));
    }

    /// Leaves the focus where it is.
    pub(super) fn pick_in_place(&mut self, index: usize, Context { screen, draft, .. }: Context<'_>) {
        let Some(choices) = screen.choices() else { return };
        let Some(option) = choices.options.get(index) else { return };
        let mut picked = if choices.multiple { choices.picked(draft) } else { Vec::new() };
        match picked.iter().position(|id| *id == option.id) {
            Some(at) => _ = picked.remove(at),
            None => picked.push(option.id.clone()),
        }
        self.act(Action::Pick(Some(picked)));
    }
}
