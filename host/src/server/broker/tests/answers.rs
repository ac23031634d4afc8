use serde_json::json;
use shared::item::Listing;

use super::*;

#[test]
fn the_first_outcome_wins_and_is_given_as_often_as_asked() {
    let mut world = World::new();
    let (id, caller) = world.open(json!({"type": "approval"}));
    assert_eq!(world.press(&id, 0, "rejected"), PressResult::Taken);
    assert_eq!(world.press(&id, 0, "approved"), PressResult::TooLate);
    assert!(!world.cancel(&id));
    let later = world.wait(&id, None);
    assert_eq!((world.action(caller), world.action(later)), (Some("rejected"), Some("rejected")));
}

#[test]
fn a_press_that_comes_after_the_timeout_is_no_consent_even_before_the_tick() {
    let mut world = World::new();
    let (id, caller) = world.open(json!({"type": "approval", "timeout": 1}));
    world.now = 1000;
    assert_eq!(world.press(&id, 0, "approved"), PressResult::TooLate);
    assert_eq!(world.action(caller), Some("__timeout"));
}

#[test]
fn a_press_on_buttons_that_have_changed_is_refused() {
    let mut world = World::new();
    let (id, caller) = world.open(json!({"type": "progress", "actions": [{"id": "go", "label": "Test"}]}));
    assert!(world.patch(&id, json!({"actions": [{"id": "go", "label": "Deploy"}]})));
    assert_eq!(world.press(&id, 0, "go"), PressResult::Stale);
    assert!(world.patch(&id, json!({"percent": 50})));
    assert_eq!(world.press(&id, 1, "go"), PressResult::Taken);
    assert_eq!(world.action(caller), Some("go"));
}

#[test]
fn a_patch_that_was_worked_out_before_another_is_sent_back() {
    let mut world = World::new();
    let (id, _) = world.open(json!({"type": "progress"}));
    let before = world.ask(|reply| Ask::OpenRecord { id: id.clone(), reply }).unwrap();
    assert!(world.patch(&id, json!({"percent": 50})));
    let item = Arc::clone(&before.item);
    let replaced = world.ask(|reply| Ask::Replace { id, old: Arc::clone(&item), new: item, reply });
    assert_eq!(replaced, Err(BrokerError::Outdated));
}

#[test]
fn submissions_are_numbered_and_each_can_be_waited_for() {
    let mut world = World::new();
    let actions = json!([{"id": "try", "label": "Try", "closeOnSubmit": false}, {"id": "end", "label": "End"}]);
    let (id, first) = world.open(json!({"type": "custom", "content": [], "actions": actions}));
    let closing = world.wait(&id, None);
    for button in ["try", "try", "end"] {
        world.press(&id, 0, button);
    }
    let (second, third) = (world.wait(&id, Some(1)), world.wait(&id, Some(2)));
    let seen = [first, second, third, closing]
        .map(|caller| world.answer(caller).map(|answer| (answer.seq.unwrap(), answer.open)).unwrap());
    assert_eq!(seen, [(1, true), (2, true), (3, false), (3, false)]);
}

#[test]
fn the_same_request_attaches_only_while_nobody_waits() {
    let mut world = World::new();
    let (first, caller) = world.open(json!({"type": "wait"}));
    assert_ne!(world.open(json!({"type": "wait"})).0, first);
    world.step(Event::Left(caller));
    assert_ne!(world.open(json!({"type": "wait", "source": {"project": "other"}})).0, first);
    assert_eq!(world.open(json!({"type": "wait"})).0, first);
}

#[test]
fn a_key_finds_its_dialog_open_or_ended_but_not_across_trust_or_requests() {
    let mut world = World::new();
    let request = json!({"type": "wait", "key": "k"});
    let (id, _) = world.open(request.clone());
    assert_eq!(world.open(request.clone()).0, id);
    let other = world.submit_as(Trust::Token, json!({"type": "wait", "key": "k", "title": "Other"}), None);
    assert_eq!(world.error(other), Some(&BrokerError::KeyInUse(id.clone())));
    world.press(&id, 0, "confirmed");
    let (_, again) = world.open(request.clone());
    assert_eq!(world.action(again), Some("confirmed"));
    let anonymous = world.submit_as(Trust::Anonymous, request, None);
    assert_eq!(world.action(anonymous), None);
}

#[test]
fn consent_is_delivered_once_and_never_replayed() {
    let mut world = World::new();
    let request = json!({"type": "approval", "key": "k"});
    let (id, caller) = world.open(request.clone());
    world.step(Event::Left(caller));
    world.press(&id, 0, "approved");
    let (_, collector) = world.open(request.clone());
    assert_eq!(world.action(collector), Some("approved"));
    world.restart();
    let (next, replayer) = world.open(request);
    assert!(next != id && world.action(replayer).is_none());
}

#[test]
fn on_a_full_disk_the_host_keeps_an_answer_until_it_is_collected() {
    let mut world = World::new();
    let (id, caller) = world.open(json!({"type": "wait"}));
    world.step(Event::Left(caller));
    world.disk_is_full = true;
    assert_eq!(world.press(&id, 0, "confirmed"), PressResult::TakenUnsaved("full".into()));
    world.pass(60_000);
    assert!(!world.has_exited());
    let late = world.wait(&id, None);
    assert!(world.answer(late).unwrap().warnings[0].message.contains("full"));
    world.pass(500);
    assert!(world.has_exited());
}

#[test]
fn the_host_exits_half_a_second_after_its_last_dialog_and_takes_no_more() {
    let mut world = World::new();
    world.ask(|reply| Ask::Start { linger: None, reply }).unwrap();
    world.pass(100_000);
    let (id, _) = world.open(json!({"type": "wait"}));
    world.press(&id, 0, "confirmed");
    world.pass(499);
    assert!(!world.has_exited());
    world.pass(1);
    assert!(world.has_exited());
    let late = world.submit_as(Trust::Token, json!({"type": "wait"}), None);
    assert_eq!(world.error(late), Some(&BrokerError::Exiting));
}

#[test]
fn the_sixty_fifth_dialog_is_refused() {
    let mut world = World::new();
    let callers: Vec<_> = (0..65).map(|_| world.submit_as(Trust::Token, json!({"type": "wait"}), None)).collect();
    assert_eq!(world.error(callers[63]), None);
    assert_eq!(world.error(callers[64]), Some(&BrokerError::TooMany(Listing::Dialogs)));
}

#[test]
fn a_reminder_runs_once_across_restarts_and_a_left_caller_is_told_of_after_a_pause() {
    let mut world = World::new();
    let (id, caller) = world.open(json!({"type": "wait"}));
    world.window(&id, WindowEvent::Shown);
    world.step(Event::Left(caller));
    assert!(!world.broker.snapshot(world.now).dialogs[0].status.caller_left);
    world.pass(60_000);
    assert!(world.broker.snapshot(world.now).dialogs[0].status.caller_left);
    world.restart();
    assert_eq!(world.count(|effect| matches!(effect, Effect::Remind(_))), 1);
}
