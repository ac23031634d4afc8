//! The host is killed at random moments, while dialogs are opened and answered as fast as they can be.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::Dice;
use crate::support::*;

const KILLS: usize = 1_000;

/// Asks one form after another while `asking` holds. Gives each answer with its form's title.
fn ask_forms(machine: &Machine, caller: usize, asking: &AtomicBool) -> Vec<(Value, String)> {
    let mut answers = Vec::new();
    while asking.load(Ordering::Relaxed) {
        let title = format!("{caller}-{}", answers.len());
        answers.push((machine.ask(&note_form(&title)).answer(), title));
    }
    answers
}

/// Answers every form that shows, on one host after another. Gives the note that each dialog took, by its id.
fn answer_forms(machine: &Machine, secret: &str, answering: &AtomicBool) -> HashMap<String, String> {
    let mut taken = HashMap::new();
    let mut presses = 0;
    while answering.load(Ordering::Relaxed) {
        let Some(mut socket) = PageSocket::greet(machine, &json!({"hello": {"secret": secret}})) else {
            std::thread::sleep(Duration::from_millis(5));
            continue;
        };
        let mut notes = HashMap::new();
        while let Some(message) = socket.read() {
            if let Some(view) = message.get("show") {
                // Each press has a text of its own, so that the one which counted can be told from the others.
                presses += 1;
                let note = format!("{} {presses}", view["screen"]["title"].as_str().unwrap());
                // The host may be dead by now. The next one shows the dialog again.
                let _ = socket.submit(&view["id"], &note);
                notes.entry(view["id"].to_string()).or_insert(note);
            } else if message["pressed"]["result"] == "taken" {
                let id = message["pressed"]["id"].to_string();
                assert_eq!(taken.insert(id.clone(), notes[&id].clone()), None, "{id} took two answers");
            }
        }
    }
    taken
}

pub fn kills() -> String {
    let machine = &Machine::new();
    let (_, secret) = PageSocket::pair(machine);
    let asking = &AtomicBool::new(true);
    let answering = AtomicBool::new(true);
    let (answers, taken) = std::thread::scope(|scope| {
        let callers = [0, 1, 2].map(|caller| scope.spawn(move || ask_forms(machine, caller, asking)));
        let person = scope.spawn(|| answer_forms(machine, &secret, &answering));
        let mut dice = Dice(9);
        for _ in 0..KILLS {
            std::thread::sleep(Duration::from_millis(dice.below(250) as u64));
            kill(wait_for("a host", || machine.processes("\0host\0").pop()));
        }
        asking.store(false, Ordering::Relaxed);
        let answers: Vec<(Value, String)> = callers.into_iter().flat_map(|caller| caller.join().unwrap()).collect();
        answering.store(false, Ordering::Relaxed);
        machine.json(&["stop"]);
        (answers, person.join().unwrap())
    });

    assert!(!taken.is_empty(), "no press was reported as taken");
    let history = machine.json(&["history", "--limit", "1000000"]);
    assert_eq!(history.as_array().unwrap().len(), answers.len(), "a dialog was opened twice, or lost");
    for (answer, title) in &answers {
        let note = answer["data"]["note"].as_str().unwrap_or_else(|| panic!("{title}: {answer}"));
        assert!(note.starts_with(&format!("{title} ")), "{title} got {note}");
        assert!(
            taken.get(&answer["dialogId"].to_string()).is_none_or(|taken| taken == note),
            "{title} lost the answer that was taken"
        );
    }
    format!(
        "through {KILLS} SIGKILLs, each of {} dialogs was opened once and gave its caller the answer that was taken",
        answers.len()
    )
}
