//! The desk's own assertions hold at every step, so this mostly has to stir.

use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use super::*;

/// Each starts with what is a shortcut somewhere.
const SENTENCES: [&str; 10] = [
    "yesterday it broke",
    "You broke the build",
    "no way",
    "a bad idea",
    "can it wait",
    "edit less",
    "just keep it",
    "2 replicas only",
    "3 is too few",
    "why",
];
const KEYS: [Key; 12] = [
    Key::Text('y'),
    Key::Text('Y'),
    Key::Text('n'),
    Key::Text('a'),
    Key::Text('1'),
    Key::Text(' '),
    Key::Enter,
    Key::Escape,
    Key::Tab,
    Key::Arrow(Arrow::Down),
    Key::Arrow(Arrow::Up),
    Key::Other,
];
const PAUSES: [Millis; 8] = [0, 60, 200, 399, 450, 520, 1_100, 6_000];

/// Types a sentence after a pause, while other things may happen.
fn say(desk: &mut Desk, sentence: &str, gap: Millis, meanwhile: usize) {
    desk.pause(1_100);
    let Some(index) = desk.view.as_ref().map(|view| view.index) else { return };
    // It is unique, so that it can be looked for in every answer.
    let sentence = format!("{sentence} #{}#", desk.now);
    let has_just_come = desk.view.as_ref().unwrap().seen_since.is_some_and(|since| desk.now < since + 500);
    let (start, rest) = sentence.split_at(1 + meanwhile % 4);
    let (answer, picked) = (desk.dialogs[index].answer.clone(), desk.dialogs[index].draft.picked.clone());
    let was_in_other = desk.view.as_ref().unwrap().focus == Focus::Line;
    desk.type_text(start, gap);
    assert_eq!(desk.dialogs[index].answer, answer, "typing answered");
    match meanwhile % 7 {
        0 => desk.withdraw(index),
        1 => desk.arrive(meanwhile % KINDS),
        2 => desk.patch(),
        3 => desk.set_covered(true),
        _ => {}
    }
    let answer = desk.dialogs[index].answer.clone();
    desk.type_text(rest, gap);

    let dialog = &mut desk.dialogs[index];
    assert_eq!((desk.view.as_ref().map(|view| view.index), &dialog.answer), (Some(index), &answer), "typing answered");
    if !has_just_come {
        assert!(
            dialog.screen.in_words(&dialog.draft).contains(&sentence),
            "{sentence:?} is not whole in {:?}",
            dialog.draft
        );
        assert!(was_in_other || dialog.draft.picked == picked, "typing picked an option");
        dialog.said.push(sentence);
    }
}

fn play(desk: &mut Desk, kind: u8, number: usize) {
    let button =
        desk.shown().map(|dialog| &dialog.screen.buttons).map(|buttons| buttons[number % buttons.len()].id.clone());
    let any_dialog = number.checked_rem(desk.dialogs.len());
    match (kind, button, any_dialog) {
        (0..=2, ..) => desk.arrive(number % KINDS),
        (3..=5, ..) => say(desk, SENTENCES[number % SENTENCES.len()], PAUSES[number / 10 % 4], number / 40),
        (6..=11, ..) => desk.key(KEYS[number % KEYS.len()], false),
        (12, ..) => desk.key(Key::Enter, true),
        (13..=14, Some(id), _) => desk.click(Target::Button(id), 1 + u32::from(number.is_multiple_of(5))),
        (15, ..) => {
            desk.click([Target::Back, Target::Discard, Target::Dismiss, Target::Option(1)][number % 4].clone(), 1)
        }
        (16, ..) => desk.point(Focus::Body),
        (17, ..) => desk.patch(),
        (18, ..) => desk.set_covered(number.is_multiple_of(3)),
        (19, _, Some(index)) => desk.withdraw(index),
        (20, _, Some(index)) if desk.dialogs[index].answer.is_none() => desk.choose(index),
        (21, ..) => _ = desk.send(Event::Blur),
        (22, Some(id), _) => desk.tab_to(id),
        _ => {}
    }
    desk.pause(PAUSES[number / 7 % PAUSES.len()]);
}

#[test]
fn the_four_rules_hold_whatever_a_hurried_person_and_their_agents_do() {
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        cases: 400,
        ..ProptestConfig::default()
    };
    let (approvals, answers_with_words) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let moves = prop::collection::vec((0..23_u8, 0..10_000_usize), 1..80);
    let result = TestRunner::new(config).run(&moves, |moves| {
        let mut desk = Desk::default();
        for (kind, number) in moves {
            play(&mut desk, kind, number);
        }
        for (dialog, answer) in desk.dialogs.iter().filter_map(|dialog| Some((dialog, dialog.answer.as_ref()?))) {
            approvals.fetch_add(usize::from(["approved", "allow"].contains(&&*answer.action)), Ordering::Relaxed);
            answers_with_words
                .fetch_add(usize::from(answer.is_answered() && !dialog.said.is_empty()), Ordering::Relaxed);
        }
        Ok(())
    });
    result.unwrap();
    // Rules that let nothing through would hold too.
    let counts = [approvals.into_inner(), answers_with_words.into_inner()];
    assert!(counts.iter().all(|count| *count > 50), "{counts:?}");
}
