use serde_json::json;

use super::*;

#[test]
fn four_questions_show_and_an_approval_goes_first_in_the_queue() {
    let mut world = World::new();
    let waits: Vec<_> = (0..5).map(|_| world.open(json!({"type": "wait"})).0).collect();
    let (approval, _) = world.open(json!({"type": "approval"}));
    let (progress, _) = world.open(json!({"type": "progress"}));
    assert!(world.windows.len() == 5 && world.windows.contains_key(&progress));
    assert_eq!(world.broker.snapshot(0).dialogs[0].status.queued, 2);
    world.press(&waits[1], 0, "confirmed");
    assert_eq!((world.windows.get(&approval), world.windows.get(&waits[4])), (Some(&Position::Question(1)), None));
}

#[test]
fn a_window_that_dies_comes_back_and_one_that_never_shows_ends_in_an_error() {
    let mut world = World::new();
    let (id, caller) = world.open(json!({"type": "wait"}));
    for _ in 0..4 {
        world.window(&id, WindowEvent::Shown);
        world.window(&id, WindowEvent::Failed("killed".into()));
        assert!(world.windows.contains_key(&id));
    }
    world.pass(100_000);
    assert!(matches!(world.error(caller), Some(BrokerError::CouldNotShow(_))));
    assert!(world.windows.is_empty());
}

#[test]
fn with_no_display_the_caller_gets_a_link_and_one_browser_opens() {
    let mut world = World::new();
    let callers =
        ["a", "b"].map(|title| world.submit_as(Trust::Token, json!({"type": "wait", "title": title}), Some(0)));
    for id in world.windows.clone().keys() {
        world.window(id, WindowEvent::Impossible("no display".into()));
    }
    assert!(
        callers
            .iter()
            .all(|caller| matches!(world.update(*caller), Ok(WaitUpdate::TimedOut(pending)) if pending.in_browser))
    );
    world.pass(10_000);
    assert_eq!(world.count(|effect| matches!(effect, Effect::OpenBrowser(_))), 1);
}

#[test]
fn a_notification_tries_the_service_then_a_toast_then_the_inbox() {
    let mut world = World::new();
    let mut notify = |service: bool, window: WindowEvent| {
        let (id, caller) = world.open(json!({"type": "notification"}));
        world.step(Event::Notified(id.clone(), service));
        world.window(&id, window);
        world.window(&id, WindowEvent::Shown);
        (world.action(caller).unwrap().to_owned(), world.windows.contains_key(&id))
    };
    assert_eq!(notify(true, WindowEvent::Started), ("delivered".into(), false));
    assert_eq!(notify(false, WindowEvent::Impossible(String::new())), ("queued".into(), false));
    assert_eq!(notify(false, WindowEvent::Started), ("delivered".into(), true));
    world.pass(8_000);
    assert!(world.windows.is_empty());
}
