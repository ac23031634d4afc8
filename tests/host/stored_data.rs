//! Stored data is safe from our own commands, whatever a caller sends and whichever version wrote it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::support::*;

const FROM_A_LATER_VERSION: &str = "The dialog's record is from a later agent-interact";

#[derive(Debug, PartialEq)]
struct StoredFile {
    text: String,
    modified: SystemTime,
}

fn files(folder: &Path) -> BTreeMap<PathBuf, StoredFile> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files(&path));
        } else {
            let text = fs::read_to_string(&path).unwrap();
            let modified = path.metadata().unwrap().modified().unwrap();
            found.insert(path, StoredFile { text, modified });
        }
    }
    found
}

#[test]
fn an_id_that_is_a_path_is_refused_and_reaches_no_file() {
    let machine = Machine::new();
    let api = machine.trusted_api();
    // A path leads out of a folder only if that folder exists, so there is an open dialog and a past one.
    let past = machine.post(&custom(json!([{"kind": "table", "columns": ["n"], "rows": [[1]]}])));
    machine.json(&["cancel", &past]);
    machine.post(&json!({"type": "wait"}));
    let bystanders = ["home/x.json", "shop/x.json"];
    for path in bystanders {
        machine.write(path, "{ \"not\": \"a record\" }\n");
    }

    let (_, secret) = PageSocket::pair(&machine);
    let caller_env = json!({"ui": "auto", "session": {}, "system_language": "en", "theme": "auto", "focus": true, "acceleration": false});
    let wait = |id: &str, opens: Value| {
        let body = json!({"id": id, "opens": opens, "timeout": 0, "caller_env": caller_env});
        api.post("/api/command/wait", &body).0
    };
    let query = |id: &str| {
        api.with("x-page-secret", &secret).post("/api/data", &json!({"id": id, "pointing": {}, "want": "count"})).0
    };
    let recall = |id: &str| {
        let mut socket = PageSocket::greet(&machine, &json!({"hello": {"secret": secret}})).unwrap();
        socket.next("welcome").unwrap();
        socket.send(&json!({"recall": {"id": id}})).unwrap();
        socket.next("recalled")
    };
    let item = json!({"item": {"dialog": {"type": "wait", "title": "New"}}, "warnings": [], "bound": false, "shown_files": []});

    // The same messages work with real ids, so it is the id that is refused below.
    assert_eq!([wait(&past, Value::Null), wait("d-1", item.clone()), query(&past)], [200; 3]);
    assert_eq!(recall(&past).unwrap()["found"]["line"]["id"], past);

    let absolute = machine.path("shop/x");
    for id in ["../../x", "../../../shop/x", absolute.to_str().unwrap()] {
        assert_eq!([wait(id, Value::Null), wait(id, item.clone()), query(id)], [400; 3], "{id}");
        assert_eq!(recall(id), None, "{id}");
    }
    for path in bystanders {
        assert_eq!(machine.read(path), "{ \"not\": \"a record\" }\n", "{path}");
    }
    assert!(!machine.path("home/journal/damaged").exists());
    assert_eq!(machine.open_count(), 2);
}

/// A way in which a later version's record differs from ours.
type Change = fn(&mut Value);

const NEW_VERSION_OR_KIND: [Change; 2] =
    [|record| record["version"] = json!(3), |record| record["request"]["content"][0]["kind"] = json!("hologram")];
const NEW_KEYS: [Change; 2] =
    [|record| record["priority"] = json!("high"), |record| record["request"]["content"][0]["glow"] = json!(true)];

/// A dialog's record on disk.
struct StoredRecord {
    id: String,
    path: PathBuf,
}

/// One folder of the journal, with a record of each kind.
struct Records {
    good: StoredRecord,
    damaged: StoredRecord,
    later: Vec<StoredRecord>,
}

impl Records {
    /// Has a host write them into `open` or `done`, all still good.
    fn create(machine: &Machine, folder: &str, later_count: usize) -> Self {
        let create = |title: &str| {
            let content = json!([{"kind": "text", "value": "Some text"}]);
            let id =
                machine.post(&json!({"type": "wait", "title": format!("{title} in {folder}"), "content": content}));
            if folder == "done" {
                machine.json(&["cancel", &id]);
            }
            StoredRecord { path: machine.path(&format!("home/journal/{folder}/{id}.json")), id }
        };
        let later = (0..later_count).map(|index| create(&format!("Later {index}"))).collect();
        Self { good: create("Good"), damaged: create("Damaged"), later }
    }

    fn spoil(&self, changes: &[Change]) {
        fs::write(&self.damaged.path, &fs::read(&self.damaged.path).unwrap()[..60]).unwrap();
        for (record, change) in self.later.iter().zip(changes) {
            let mut value = serde_json::from_slice(&fs::read(&record.path).unwrap()).unwrap();
            change(&mut value);
            fs::write(&record.path, value.to_string()).unwrap();
        }
    }
}

/// Leaves the machine with no host, and with these open and past records.
fn spoiled_journal(machine: &Machine, changes: &[Change]) -> [Records; 2] {
    let folders = ["open", "done"].map(|folder| Records::create(machine, folder, changes.len()));
    machine.kill_host();
    until("the host to die", || machine.processes("").is_empty());
    for records in &folders {
        records.spoil(changes);
    }
    folders
}

fn ids(lines: &Value) -> Vec<&str> {
    lines.as_array().unwrap().iter().map(|line| line["id"].as_str().unwrap()).collect()
}

fn check_that_commands_change_no_file(changes: &[Change]) {
    let machine = Machine::new();
    let [open, done] = spoiled_journal(&machine, changes);
    let before = files(&machine.path("home"));
    let run = |arguments: &[&str]| {
        let finished = machine.run(arguments);
        assert_eq!(files(&machine.path("home")), before, "after {arguments:?}");
        finished
    };

    let listed = run(&["list"]);
    assert_eq!((listed.code, ids(&listed.json())), (Some(0), vec![open.good.id.as_str()]));
    let is_named_as_later = |record: &StoredRecord| {
        listed.stderr.lines().any(|line| line.contains(&record.id) && line.contains("from a later agent-interact"))
    };
    assert!(open.later.iter().all(is_named_as_later) && !is_named_as_later(&open.damaged), "{}", listed.stderr);
    assert_eq!(ids(&run(&["history"]).json()), [&done.good.id]);
    assert_eq!(run(&["window", "list"]).json(), json!([]));
    for records in [&open, &done] {
        for record in records.later.iter().chain([&records.damaged]) {
            assert_eq!(run(&["cancel", &record.id]).json()["cancelled"], false);
        }
    }
    assert_eq!(machine.json(&["status"])["status"], "stopped");
}

fn check_that_a_host_sets_aside_only_what_is_not_json(changes: &[Change]) {
    let machine = Machine::new();
    let [open, done] = spoiled_journal(&machine, changes);
    let before = files(&machine.path("home/journal"));
    machine.json(&["start", "--linger", "forever"]);
    assert_eq!(ids(&machine.json(&["list"])), [&open.good.id]);
    assert_eq!(ids(&machine.json(&["history"])), [&done.good.id]);
    for records in [&open, &done] {
        assert_eq!(machine.error(&["wait", &records.damaged.id])["error"], "The dialog's record is damaged");
        for record in &records.later {
            assert_eq!(machine.error(&["wait", &record.id])["error"], FROM_A_LATER_VERSION, "{:?}", record.path);
            assert_eq!(machine.json(&["cancel", &record.id])["cancelled"], false);
        }
    }
    machine.json(&["stop"]);

    let after = files(&machine.path("home/journal"));
    for record in open.later.iter().chain(&done.later) {
        assert_eq!(after.get(&record.path), Some(&before[&record.path]), "{:?}", record.path);
    }
    let set_aside: Vec<PathBuf> = files(&machine.path("home/journal/damaged")).into_keys().collect();
    let expected = [format!("done-{}.json", done.damaged.id), format!("open-{}.json", open.damaged.id)];
    assert_eq!(set_aside, expected.map(|name| machine.path("home/journal/damaged").join(name)));
}

#[test]
fn with_no_host_commands_leave_a_damaged_record_and_a_later_version_or_kind_alone() {
    check_that_commands_change_no_file(&NEW_VERSION_OR_KIND);
}

#[test]
fn with_no_host_commands_leave_a_record_with_an_unknown_key_alone() {
    check_that_commands_change_no_file(&NEW_KEYS);
}

#[test]
fn a_host_leaves_a_later_version_or_kind_alone() {
    check_that_a_host_sets_aside_only_what_is_not_json(&NEW_VERSION_OR_KIND);
}

#[test]
fn a_host_leaves_a_record_with_an_unknown_key_alone() {
    check_that_a_host_sets_aside_only_what_is_not_json(&NEW_KEYS);
}

#[test]
fn a_host_whose_state_folder_is_deleted_exits_and_does_not_make_it_again() {
    let machine = Machine::new();
    machine.json(&["start", "--linger", "forever"]);
    let host = machine.host_pid();
    let caller = machine.ask(&json!({"type": "wait"}));
    caller.id();
    fs::remove_dir_all(machine.path("home")).unwrap();

    let has_exited = || (!machine.processes("").contains(&host)).then_some(());
    assert!(within(Duration::from_secs(8), has_exited).is_some(), "the host stayed");
    assert_eq!(caller.answer()["action"], "__shutdown");
    until("every process to end", || machine.processes("").is_empty());
    assert!(!machine.path("home").exists());
}
