use serde_json::json;
use shared::answer::Deferral;

use super::*;
use crate::base::wire::Worker;

#[test]
fn all_questions_share_a_window_but_one_that_is_heavy_or_keeps_failing() {
    let mut world = World::new();
    let waits: Vec<_> = (0..12).map(|_| world.open(json!({"type": "wait"})).0).collect();
    let (heavy, _) = world.open(json!({"type": "approval", "details": "x".repeat(200_000)}));
    let (progress, _) = world.open(json!({"type": "progress"}));
    assert!(waits.iter().all(|id| world.windows[id] == Position::Question(0)));
    assert_eq!((world.windows[&heavy], world.windows[&progress]), (Position::Question(1), Position::Status(0)));
    assert_eq!(world.broker.snapshot(0).dialogs[0].status.others, 12);
    for _ in 0..3 {
        world.window(&waits[0], WindowEvent::Shown);
        world.window(&waits[0], WindowEvent::Failed("killed".into()));
    }
    assert_eq!(world.windows[&waits[0]], Position::Question(2));
}

fn deferral(world: &World, caller: CallerId) -> Option<Deferral> {
    if let Ok(WaitUpdate::Waiting(pending)) = world.update(caller) { pending.deferred } else { panic!("it has ended") }
}

#[test]
fn what_is_put_off_comes_back_in_five_minutes_or_with_half_its_time_left() {
    for (timeout, away) in [(0, 300_000), (60, 30_000)] {
        let mut world = World::new();
        let (id, caller) = world.open(json!({"type": "approval", "timeout": timeout}));
        world.step(Event::PutOff(id.clone()));
        world.pass(away - 1);
        assert_eq!((deferral(&world, caller), world.windows.len()), (Some(Deferral::Later), 0));
        world.pass(1);
        assert_eq!((deferral(&world, caller), world.windows.len()), (None, 1));
    }
}

#[test]
fn quiet_holds_back_windows_notifications_and_reminders_but_no_timeout() {
    let mut world = World::new();
    let (_, before) = world.open(json!({"type": "wait"}));
    world.step(Event::Quiet { until: 100_000 });
    let (_, timed) = world.open(json!({"type": "approval", "timeout": 10}));
    let (_, notified) = world.open(json!({"type": "notification"}));
    world.open(json!({"type": "progress"}));
    world.pass(99_000);
    assert!(
        world.windows.is_empty() && world.count(|effect| matches!(effect, Effect::Remind(_) | Effect::Notify(_))) == 0
    );
    assert_eq!(deferral(&world, before), Some(Deferral::Quiet));
    assert_eq!([world.action(timed), world.action(notified)], [Some("__timeout"), Some("queued")]);
    world.pass(1_000);
    assert_eq!((deferral(&world, before), world.windows.len()), (None, 2));
}

#[test]
fn the_host_stays_while_any_agent_works_and_for_ten_minutes_at_the_most() {
    let mut world = World::new();
    for name in ["a", "b"] {
        world.ask(|reply| Ask::AtWork { worker: Worker { name: name.into(), process: None }, reply }).unwrap();
    }
    world.step(Event::Rests("a".into()));
    world.pass(600_000);
    assert!(!world.has_exited());
    world.pass(500);
    assert!(world.has_exited());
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
