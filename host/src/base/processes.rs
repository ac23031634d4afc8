//! Other processes of the user's: how an agent was started, and in which desktop session.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

/// Between an agent and us there are a shell or two, and perhaps a sandbox.
const MAX_GENERATIONS: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Process {
    pub id: u32,
    pub arguments: Vec<String>,
    pub folder: Option<PathBuf>,
    /// Each as `NAME=value`, as they were when it started.
    pub environment: Vec<String>,
}

impl Process {
    fn of(process: &sysinfo::Process) -> Self {
        let texts = |items: &[OsString]| items.iter().map(|item| item.to_string_lossy().into_owned()).collect();
        Self {
            id: process.pid().as_u32(),
            arguments: texts(process.cmd()),
            folder: process.cwd().map(Path::to_owned),
            environment: texts(process.environ()),
        }
    }

    /// The nearest of our ancestors that is this program.
    pub fn ancestor(program: &str) -> Option<Self> {
        let mut system = System::new().ok()?;
        let mut id = sysinfo::get_current_pid().ok()?;
        for generation in 0..=MAX_GENERATIONS {
            load(&mut system, &[id]);
            let process = system.process(id)?;
            let found = Self::of(process);
            if generation > 0 && found.is(program) {
                return Some(found);
            }
            id = process.parent()?;
        }
        None
    }

    /// All that have this name, the oldest first.
    pub fn named(name: &str) -> Vec<Self> {
        let Ok(mut system) = System::new() else { return Vec::new() };
        system.refresh_processes_specifics(
            ProcessesToUpdate::All,
            false,
            ProcessRefreshKind::nothing().without_tasks(),
        );
        let mut found: Vec<(u64, Pid)> = system
            .processes_by_exact_name(name.as_ref())
            .map(|process| (process.start_time(), process.pid()))
            .collect();
        found.sort();
        let ids: Vec<Pid> = found.into_iter().map(|(_, id)| id).collect();
        load(&mut system, &ids);
        ids.iter().filter_map(|id| system.process(*id)).map(Self::of).collect()
    }

    /// By its own name, or by that of the script that it interprets.
    fn is(&self, program: &str) -> bool {
        let is_script = |word: &&String| word.contains(['/', '\\']);
        let script = self.arguments.iter().skip(1).find(|word| !word.starts_with('-')).filter(is_script);
        self.arguments
            .first()
            .into_iter()
            .chain(script)
            .any(|path| Path::new(path).file_stem() == Some(program.as_ref()))
    }

    /// Whether it was given one of these options, with or without `=value`.
    pub fn has_option(&self, names: &[&str]) -> bool {
        self.arguments.iter().any(|word| names.contains(&word.split('=').next().unwrap_or(word)))
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        let mut words = self.arguments.iter().flat_map(|word| word.splitn(2, '='));
        words.find(|word| *word == name).and_then(|_| words.next())
    }

    /// The values of an option that takes several, and may be repeated.
    pub fn values(&self, names: &[&str]) -> Vec<&str> {
        let mut values = Vec::new();
        let mut is_open = false;
        for word in &self.arguments {
            if word.starts_with('-') {
                let (name, value) = word.split_once('=').map_or((&**word, None), |(name, value)| (name, Some(value)));
                is_open = names.contains(&name);
                values.extend(value.filter(|_| is_open));
            } else if is_open {
                values.push(word);
            }
        }
        values
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.environment.iter().find_map(|entry| entry.strip_prefix(name)?.strip_prefix('='))
    }

    /// Whether its input or its output is known to be no terminal. Only Linux tells.
    pub fn is_piped(&self) -> bool {
        let is_terminal =
            |device: PathBuf| device.starts_with("/dev/pts") || device.to_string_lossy().starts_with("/dev/tty");
        [0, 1]
            .iter()
            .filter_map(|stream| std::fs::read_link(format!("/proc/{}/fd/{stream}", self.id)).ok())
            .any(|device| !is_terminal(device))
    }
}

pub fn is_running(id: u32) -> bool {
    let (Ok(mut system), id) = (System::new(), Pid::from_u32(id)) else { return true };
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[id]),
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    system.process(id).is_some_and(|process| process.status() != ProcessStatus::Zombie)
}

fn load(system: &mut System, ids: &[Pid]) {
    let details = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_cmd(UpdateKind::Always)
        .with_cwd(UpdateKind::Always)
        .with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(ids), false, details);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn started_as(line: &str) -> Process {
        Process { arguments: shlex::split(line).unwrap(), ..Process::default() }
    }

    #[test]
    fn a_program_is_known_by_its_name_or_its_scripts() {
        for line in ["gemini", "/opt/gemini.exe -y", "node --max-old-space-size=9 /lib/bundle/gemini.js -p x"] {
            assert!(started_as(line).is("gemini"), "{line}");
        }
        for line in ["cargo test gemini", "sh -c '/bin/agent-interact hook gemini'", "vim a.txt /notes/gemini"] {
            assert!(!started_as(line).is("gemini"), "{line}");
        }
    }

    #[test]
    fn an_option_has_its_value_after_a_blank_or_an_equals_sign() {
        for line in ["a --mode yolo", "a --mode=yolo"] {
            assert!(started_as(line).has_option(&["--mode"]));
            assert_eq!(started_as(line).option("--mode"), Some("yolo"));
        }
        assert_eq!(started_as("a --deny b c -p d --deny=e").values(&["--deny"]), ["b", "c", "e"]);
    }
}
