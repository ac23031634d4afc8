//! The MCP server, on stdio. Each tool call runs on a thread of its own, through the same client as the commands.

mod arguments;
mod invocation;
mod keep_alive;
mod pictures;
mod resources;
mod server;
mod tools;

use std::fmt::Display;
use std::process::ExitCode;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use self::server::Server;
use crate::base::error::Error;
use crate::base::log::note;
use crate::base::time::Millis;
use crate::client::Client;

/// Serves until stdin ends. Dialogs outlive that, as they do a killed command.
pub fn run(client: Result<Client, Error>, longest_wait: Millis) -> ExitCode {
    match client.and_then(|client| serve(Server::new(client, longest_wait))) {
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
    match server.serve(rmcp::transport::stdio()).await {
        Ok(running) => {
            running.waiting().await.map_err(server_failed)?;
            Ok(())
        }
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(server_failed(error)),
    }
}

fn server_failed(cause: impl Display) -> Error {
    Error::internal("The MCP server failed", cause)
}
