//! The host is killed at random moments, while dialogs are opened and answered as fast as they can be.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::Dice;
use crate::person::Person;
use crate::support::*;

const KILLS: usize = 100;

pub fn kills() -> String {
    let machine = Machine::new();
    let secret = Person::pair(&machine).secret;
    let (killing, asking) = (AtomicBool::new(true), AtomicBool::new(true));
    let (answers, taken) = std::thread::scope(|scope| {
        let call = |caller: usize| {
            let titles = (0..).map(|turn| format!("{caller}-{turn}")).take_while(|_| killing.load(Ordering::Relaxed));
            titles.map(|title| (machine.ask(&note_form(&title)).answer(), title)).collect::<Vec<_>>()
        };
        let callers = [0, 1, 2].map(|caller| scope.spawn(move || call(caller)));
        // Each press has a text of its own, so that the one which counted can be told from the others.
        let person = scope.spawn(|| {
            let (mut taken, mut presses) = (HashMap::new(), 0);
            while asking.load(Ordering::Relaxed) {
                let Some(mut person) = Person::greet(&machine, json!({"hello": {"secret": secret}})) else {
                    std::thread::sleep(Duration::from_millis(5));
                    continue;
                };
                let mut notes = HashMap::new();
                while let Some(message) = person.any() {
                    if let Some(view) = message.get("show") {
                        presses += 1;
                        let note = format!("{} {presses}", view["screen"]["title"].as_str().unwrap());
                        person.submit(&view["id"], &note);
                        notes.entry(view["id"].to_string()).or_insert(note);
                    } else if message["verdict"]["verdict"] == "taken" {
                        let id = message["verdict"]["id"].to_string();
                        assert_eq!(taken.insert(id.clone(), notes[&id].clone()), None, "{id} took two answers");
                    }
                }
            }
            taken
        });
        let mut dice = Dice(9);
        for _ in 0..KILLS {
            std::thread::sleep(Duration::from_millis(dice.below(250) as u64));
            kill(wait_for("a host", || machine.processes("\0host\0").pop()));
        }
        killing.store(false, Ordering::Relaxed);
        let answers: Vec<(Value, String)> = callers.into_iter().flat_map(|caller| caller.join().unwrap()).collect();
        asking.store(false, Ordering::Relaxed);
        machine.json(&["stop"]);
        (answers, person.join().unwrap())
    });

    let history = machine.json(&["history", "--limit", "1000000"]);
    assert_eq!(history.as_array().unwrap().len(), answers.len(), "a dialog was opened twice, or lost");
    for (answer, title) in &answers {
        let note = answer["data"]["note"].as_str().unwrap_or_else(|| panic!("{title}: {answer}"));
        assert!(note.starts_with(&format!("{title} ")), "{title} got {note}");
        assert!(
            taken.get(&answer["dialogId"].to_string()).is_none_or(|own| own == note),
            "{title} lost the answer that was taken"
        );
    }
    format!(
        "through {KILLS} SIGKILLs, each of {} dialogs was opened once and gave its caller the answer that was taken",
        answers.len()
    )
}
