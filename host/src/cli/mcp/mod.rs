//! The MCP server, on stdio. Each tool call runs on a thread of its own, through the same client as the commands.

mod arguments;
mod invocation;
mod pictures;
mod resources;
mod server;
mod tools;
mod transport;
mod working;

use std::fmt::Display;
use std::process::ExitCode;
use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use self::server::Server;
use crate::base::error::Error;
use crate::base::log::note;
use crate::base::time::Millis;
use crate::client::Client;

/// How long the replies that are on their way may take, once stdin has ended.
const LAST_LINES: Duration = Duration::from_secs(1);

/// Serves until stdin ends. Dialogs outlive that, as they do a killed command.
pub fn run(client: Result<Client, Error>, longest_wait: Millis) -> ExitCode {
    match client.and_then(|client| serve(Server::new(client.clone(), longest_wait)).inspect(|()| working::end(&client)))
    {
        Ok(()) => ExitCode::SUCCESS,
        // Stdout belongs to the protocol, so the error goes to stderr.
        Err(error) => {
            note(error);
            ExitCode::FAILURE
        }
    }
}

fn serve(server: Server) -> Result<(), Error> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(server_failed)?;
    let served = runtime.block_on(serve_stdio(server));
    // A read of stdin, or a wait for the person, would hold up an ordinary shutdown.
    runtime.shutdown_background();
    served
}

async fn serve_stdio(server: Server) -> Result<(), Error> {
    let (lines, printing) = transport::over_stdio();
    let served = match server.serve(lines).await {
        Ok(running) => running.waiting().await.map(drop).map_err(server_failed),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(server_failed(error)),
    };
    let _ = tokio::time::timeout(LAST_LINES, printing).await;
    served
}

fn server_failed(cause: impl Display) -> Error {
    Error::internal("The MCP server failed", cause)
}
