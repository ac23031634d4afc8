//! What must still work under the rules, and the moments that chance seldom hits.

use super::*;

const APPROVAL: usize = 0;
const REVIEW: usize = 2;
const PROMPT: usize = 3;
const CONFIRM: usize = 5;

#[test]
fn a_lone_letter_shows_its_button_as_pressed_and_then_answers() {
    let mut desk = Desk::with(APPROVAL);
    desk.type_text("Y", 399);
    assert_eq!((desk.appearance().unwrap().pressed.as_deref(), desk.action(0)), (Some("approved"), None));
    desk.pause(1);
    assert_eq!(desk.action(0), Some("approved"));
}

#[test]
fn a_click_on_the_dialog_lets_a_letter_count_at_once() {
    let mut desk = Desk::with(APPROVAL);
    desk.send(Event::Blur);
    desk.send(Event::Focus);
    desk.point(Focus::Body);
    desk.type_text("n", 400);
    assert_eq!(desk.action(0), Some("rejected"));
}

#[test]
fn a_letter_that_does_not_count_says_why_and_leaves_no_note() {
    type Meanwhile = fn(&mut Desk);
    let cases: [(Meanwhile, Hint); 3] = [
        (|desk| _ = desk.send(Event::Blur), Hint::Left('y')),
        (|desk| desk.set_covered(true), Hint::Covered),
        (Desk::patch, Hint::TooSoon),
    ];
    for (meanwhile, hint) in cases {
        let mut desk = Desk::with(APPROVAL);
        desk.type_text("y", 100);
        meanwhile(&mut desk);
        desk.pause(1_000);
        assert_eq!((desk.appearance().unwrap().hint, desk.action(0)), (Some(hint), None));
        assert!(desk.dialogs[0].draft.is_empty());
    }
}

#[test]
fn no_key_answers_while_a_page_is_in_use() {
    let button = Focus::Button(Target::Button("approved".to_owned()));
    for focus in [Focus::Body, button] {
        for (key, with_command) in [(Key::Text('y'), false), (Key::Enter, true), (Key::Escape, false)] {
            let mut desk = Desk::with(REVIEW);
            desk.send(Event::UsingPage(true));
            desk.point(focus.clone());
            desk.key(key, with_command);
            desk.pause(1_000);
            assert_eq!((desk.appearance().unwrap().hint, desk.action(0)), (Some(Hint::UsingPage), None));
            desk.send(Event::UsingPage(false));
            desk.key(key, with_command);
            desk.pause(1_000);
            assert!(desk.action(0).is_some());
        }
    }
}

#[test]
fn a_tick_that_comes_late_lets_the_keys_behind_it_go_first() {
    let mut desk = Desk::with(APPROVAL);
    desk.key(Key::Text('y'), false);
    desk.now += 2_000;
    desk.send(Event::Tick);
    desk.type_text("es, but later", 0);
    assert_eq!((desk.action(0), desk.dialogs[0].draft.note.as_deref()), (None, Some("yes, but later")));
}

#[test]
fn over_a_note_only_a_lone_y_says_yes_and_the_note_goes_with_it() {
    for kind in [APPROVAL, REVIEW, PROMPT] {
        let mut desk = Desk::with(kind);
        desk.type_text("staging only", 80);
        desk.point(Focus::Body);
        for _ in 0..3 {
            desk.key(Key::Enter, true);
            desk.pause(700);
        }
        assert_eq!((desk.action(0), desk.appearance().unwrap().hint), (None, Some(Hint::HasNote)));
        desk.type_text("y", 400);
        assert_eq!(desk.dialogs[0].answer.as_ref().unwrap().note.as_deref(), Some("staging only"));
    }
}

#[test]
fn y_and_enter_from_a_terminals_habit_neither_allow_nor_deny() {
    let mut desk = Desk::with(PROMPT);
    desk.type_text("y", 90);
    for _ in 0..2 {
        desk.key(Key::Enter, false);
        desk.pause(90);
    }
    desk.pause(1_000);
    assert_eq!((desk.action(0), &*desk.dialogs[0].draft.feedback), (None, "y"));
}

#[test]
fn typing_that_began_before_a_dialog_came_does_not_go_into_it() {
    let mut desk = Desk::default();
    desk.arrive(CONFIRM);
    desk.type_text("my password 1", 150);
    desk.key(Key::Enter, false);
    assert!(desk.action(0).is_none() && desk.dialogs[0].draft.is_empty());
}

#[test]
fn a_notice_stays_while_the_person_types_and_then_the_next_dialog_comes() {
    let mut desk = Desk::with(CONFIRM);
    desk.arrive(APPROVAL);
    desk.withdraw(0);
    desk.type_text(&"y ".repeat(10), 1_500);
    assert_eq!(desk.appearance().unwrap().step, Step::Ended);
    desk.pause(5_000);
    assert_eq!((desk.view.as_ref().unwrap().index, desk.action(1)), (1, None));
}

#[test]
fn space_presses_the_button_with_the_focus_unless_it_is_part_of_a_sentence_or_a_yes_over_words() {
    for (before, after, note) in
        [("", " wait", " wait"), ("no way", " really", "no way really"), ("no way", " ", "no way")]
    {
        let mut desk = Desk::with(APPROVAL);
        desk.type_text(before, 60);
        desk.tab_to("approved".to_owned());
        desk.type_text(after, 60);
        desk.pause(1_000);
        assert_eq!((desk.action(0), desk.dialogs[0].draft.note.as_deref()), (None, Some(note)));
    }
    let mut desk = Desk::with(APPROVAL);
    desk.tab_to("approved".to_owned());
    desk.type_text(" ", 400);
    assert_eq!(desk.action(0), Some("approved"));
}

#[test]
fn enter_does_not_allow_a_prompt_that_took_the_place_of_another_until_the_person_turns_to_it() {
    let mut desk = Desk::with(PROMPT);
    desk.arrive(PROMPT);
    desk.type_text("n", 400);
    for _ in 0..4 {
        desk.pause(700);
        desk.key(Key::Enter, false);
    }
    assert_eq!((desk.action(1), desk.appearance().unwrap().hint), (None, Some(Hint::NotChosen)));
    desk.pause(600);
    desk.point(Focus::Body);
    desk.key(Key::Enter, false);
    assert_eq!([desk.action(0), desk.action(1)], [Some("deny"), Some("allow")]);
}

#[test]
fn no_key_says_yes_in_a_dialog_that_has_only_inherited_the_focus() {
    for kind in [APPROVAL, REVIEW, PROMPT] {
        let mut desk = Desk::with(kind);
        desk.send(Event::Inherited);
        for (key, with_command) in
            [(Key::Enter, false), (Key::Enter, true), (Key::Text('y'), false), (Key::Text('y'), false)]
        {
            desk.key(key, with_command);
            desk.pause(2_000);
        }
        assert_eq!((desk.action(0), desk.appearance().unwrap().hint), (None, Some(Hint::Inherited)));
        desk.point(Focus::Body);
        desk.send(Event::Inherited);
        desk.type_text("y", 400);
        assert!(desk.action(0).is_some());
    }
}

#[test]
fn enter_sends_no_question_whose_keys_were_meant_for_another_program() {
    for (event, pause, is_sent) in
        [(Event::Inherited, 5_000, false), (Event::Taken, 800, false), (Event::Taken, 2_000, true)]
    {
        let mut desk = Desk::with(CONFIRM);
        desk.send(event);
        desk.pause(pause);
        desk.type_text("1", 4_000);
        desk.key(Key::Enter, false);
        assert_eq!(desk.action(0).is_some(), is_sent, "{pause}");
    }
}

#[test]
fn an_impatient_second_click_does_not_approve_what_has_taken_the_place_of_the_first() {
    let mut desk = Desk::with(APPROVAL);
    desk.send(Event::Replaces);
    for (pause, action) in [(650, None), (650, None), (650, Some("approved"))] {
        desk.pause(pause);
        desk.click(Target::Button("approved".to_owned()), 1);
        assert_eq!(desk.action(0), action);
    }
}

#[test]
fn an_escape_that_comes_again_does_not_cancel_the_next_dialog() {
    let mut desk = Desk::with(CONFIRM);
    desk.arrive(CONFIRM);
    for _ in 0..2 {
        desk.key(Key::Escape, false);
        desk.pause(700);
    }
    assert_eq!((desk.action(0).is_some(), desk.action(1)), (true, None));
    desk.key(Key::Escape, false);
    assert!(desk.action(1).is_some());
}

#[test]
fn enter_after_keys_that_were_meant_for_a_terminal_does_not_allow() {
    for key in [Key::Arrow(Arrow::Up), Key::Other] {
        let mut desk = Desk::with(PROMPT);
        desk.key(key, false);
        desk.pause(200);
        desk.key(Key::Enter, false);
        assert_eq!(desk.action(0), None);
    }
}

#[test]
fn a_run_of_clicks_answers_one_dialog_and_leaves_no_focus_on_the_next_ones_button() {
    let mut desk = Desk::with(APPROVAL);
    desk.arrive(APPROVAL);
    for _ in 0..8 {
        desk.click(Target::Button("approved".to_owned()), 1);
        desk.pause(300);
    }
    desk.pause(2_000);
    desk.type_text(" ", 1_000);
    assert_eq!([desk.action(0), desk.action(1)], [Some("approved"), None]);
}

#[test]
fn n_and_a_slow_enter_do_not_send_the_option_that_the_next_question_has_picked() {
    let mut desk = Desk::with(PROMPT);
    desk.arrive(CONFIRM);
    let Dialog { screen, draft, .. } = &mut desk.dialogs[1];
    draft.picked = Some(vec![screen.choices().unwrap().options[0].id.clone()]);
    desk.type_text("n", 2_000);
    desk.key(Key::Enter, false);
    assert_eq!(desk.action(1), None);
    desk.type_text("2", 90);
    desk.key(Key::Enter, false);
    assert_eq!(desk.action(1), Some("b"));
}

#[test]
fn a_space_that_a_word_follows_is_part_of_the_note() {
    let mut desk = Desk::with(APPROVAL);
    desk.type_text("words", 60);
    desk.point(Focus::Body);
    desk.type_text(" go on", 60);
    assert_eq!(desk.dialogs[0].draft.note.as_deref(), Some("words go on"));
}

#[test]
fn the_name_of_an_option_that_is_typed_picks_it() {
    for with_command in [false, true] {
        let mut desk = Desk::with(CONFIRM);
        desk.type_text("B", 600);
        desk.key(Key::Enter, with_command);
        assert_eq!((desk.action(0), &desk.dialogs[0].draft.note), (None, &None));
        desk.pause(600);
        desk.key(Key::Enter, false);
        assert_eq!(desk.action(0), Some("b"));
    }
}

#[test]
fn a_letter_left_by_enter_is_no_note_on_the_button_nor_to_a_click_on_it() {
    let mut desk = Desk::with(APPROVAL);
    desk.type_text("y", 150);
    desk.key(Key::Enter, false);
    desk.pause(600);
    let dialog = &desk.dialogs[0];
    let label = dialog.screen.label_of(dialog.screen.button("approved").unwrap(), &dialog.draft);
    assert_eq!((dialog.draft.note.as_deref(), label.as_deref()), (Some("y"), Some("Approve")));
    desk.click(Target::Button("approved".to_owned()), 1);
    assert_eq!(desk.dialogs[0].answer.as_ref().unwrap().note, None);
}

#[test]
fn a_letter_with_enter_answers_nothing_and_is_no_note_to_the_next_try() {
    for kind in [APPROVAL, PROMPT] {
        let mut desk = Desk::with(kind);
        desk.type_text("y", 150);
        desk.key(Key::Enter, false);
        desk.pause(600);
        assert_eq!(desk.action(0), None);
        desk.type_text("y", 400);
        assert_eq!(desk.dialogs[0].answer.as_ref().unwrap().note, None);
    }
}
