//! The global flags that override settings, and the client that is made with them.

use clap::Args;

use crate::base::error::Error;
use crate::base::home::Home;
use crate::base::settings::Settings;
use crate::client::{Client, Connect};

// The settings are read only when a client is made, so that a command that needs none works while they are broken.
#[derive(Args)]
pub struct Connector {
    /// Where dialogs show
    #[arg(long, global = true, value_name = "auto|window|terminal|browser")]
    ui: Option<String>,
    /// Where a new host listens; 0 takes any port
    #[arg(long, global = true)]
    port: Option<String>,
    /// The language of built-in words
    #[arg(long, global = true, value_name = "auto|en|zh")]
    language: Option<String>,
    /// Light or dark
    #[arg(long, global = true, value_name = "auto|light|dark")]
    theme: Option<String>,
}

impl Connect for Connector {
    fn client(&self) -> Result<Client, Error> {
        self.client_on(None)
    }
}

impl Connector {
    /// A port from the flag wins over `port_in_json`, which wins over the settings.
    pub fn client_on(&self, port_in_json: Option<u16>) -> Result<Client, Error> {
        let mut overrides = Vec::new();
        if let Some(port) = port_in_json {
            overrides.push(("port", port.to_string()));
        }
        let flags = [("ui", &self.ui), ("port", &self.port), ("language", &self.language), ("theme", &self.theme)];
        for (name, value) in flags {
            if let Some(value) = value {
                overrides.push((name, value.clone()));
            }
        }
        let home = Home::find()?;
        let settings = Settings::load(&home, &overrides)?;
        Ok(Client::new(home, settings))
    }
}
