//! The world's own assertions hold at every step, so this only has to stir, and look at how all has ended.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

fn request(number: usize) -> Value {
    let stays = json!([{"id": "approved", "label": "A", "closeOnSubmit": false}, {"id": "rejected", "label": "B"}]);
    [
        json!({"type": "approval"}),
        json!({"type": "approval", "key": "k"}),
        json!({"type": "approval", "timeout": 2}),
        json!({"type": "progress", "actions": stays}),
        json!({"type": "custom", "content": [], "actions": stays, "key": "c"}),
        json!({"type": "notification", "autoClose": 1}),
    ][number % 6]
        .clone()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, cases: 300, ..ProptestConfig::default() })]

    #[test]
    fn every_dialog_ends_exactly_once_whatever_the_order(moves in prop::collection::vec((0..19_u8, 0..60_usize), 1..70)) {
        let mut world = World::new();
        let mut approved = Vec::new();
        // Callers that are still owed a reply.
        let mut callers: Vec<CallerId> = Vec::new();
        for (kind, number) in moves {
            let ids: Vec<DialogId> = world.disk.keys().cloned().collect();
            let id = ids.get(number % ids.len().max(1)).cloned().unwrap_or(DialogId::new(0, 999));
            match kind {
                0..=2 => callers.push(world.submit_as(Trust::Token, request(number), [None, Some(0), Some(700)][kind as usize])),
                3 => callers.push(world.wait(&id, [None, Some(0), Some(1)][number % 3])),
                4 if !callers.is_empty() => world.step(Event::Left(callers.remove(number % callers.len()))),
                5 => {
                    if matches!(world.press(&id, 0, "approved"), PressResult::Taken | PressResult::TakenUnsaved(_)) {
                        approved.push(id);
                    }
                }
                6 => _ = world.press(&id, number as u64 % 2, "rejected"),
                7 => _ = world.cancel(&id),
                8 => _ = world.patch(&id, json!({"actions": [{"id": "new", "label": "N"}]})),
                9 => world.window(&id, [WindowEvent::Started, WindowEvent::Shown, WindowEvent::Dismissed][number % 3].clone()),
                10 => world.window(&id, WindowEvent::Failed(String::new())),
                11 => world.window(&id, WindowEvent::Impossible(String::new())),
                12 => world.step(Event::Notified(id, number % 2 == 0)),
                13 => world.disk_is_full = number % 3 == 0,
                14 => world.pass(number as Millis * 100),
                16 => world.step(Event::PutOff(id)),
                17 => world.step(Event::Quiet { until: world.now + number as Millis % 3 * 1_000 }),
                _ => {}
            }
            if world.has_exited() || (kind == 15 && number < 20) {
                callers.clear();
                world.restart();
            }
            let snapshot = world.broker.snapshot(world.now);
            let mut deferred = snapshot.dialogs.iter().filter(|dialog| dialog.status.deferred.is_some());
            prop_assert!(deferred.all(|dialog| !world.windows.contains_key(&dialog.record.id)), "it was put off, and shows");
        }
        world.disk_is_full = false;
        world.pass(2_000);
        world.stop();

        prop_assert!(world.has_exited() && world.windows.is_empty());
        for caller in callers {
            prop_assert!(!matches!(world.update(caller), Ok(WaitUpdate::Waiting(_))), "a caller was left waiting");
            if let Some(answer) = world.answer(caller).filter(|answer| !answer.open) {
                prop_assert_eq!(&world.disk[&answer.dialog_id].answer().unwrap().action, &answer.action);
            }
        }
        for record in world.disk.values() {
            let consented = record.answer().is_some_and(|answer| answer.action == "approved");
            prop_assert!(!consented || approved.contains(&record.id), "consent that nobody gave");
        }
        world.restart();
        world.stop();
        prop_assert!(world.disk.values().all(|record| record.end.is_some()));
    }
}
