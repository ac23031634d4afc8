//! `doctor`: looks at all that a dialog depends on, and says how to mend each problem. It changes nothing.

mod agents;
mod desktop;
mod diagnosis;
mod host;

pub use self::diagnosis::Diagnosis;
use crate::base::error::Error;
use crate::client::Client;

pub fn examine(client: Result<Client, Error>) -> Vec<Diagnosis> {
    let mut diagnoses = desktop::examine();
    diagnoses.push(host::sandbox());
    match client {
        Ok(client) => {
            diagnoses.extend([host::port(&client), host::settings(&client)].into_iter().chain(host::push(&client)))
        }
        Err(error) => diagnoses.push(Diagnosis::of_error("settings", error)),
    }
    match agents::examine() {
        Ok(of_agents) => diagnoses.extend(of_agents),
        Err(error) => diagnoses.push(Diagnosis::of_error("agents", error)),
    }
    diagnoses
}

pub fn report(diagnoses: &[Diagnosis]) -> String {
    diagnoses.iter().map(Diagnosis::to_string).collect()
}
