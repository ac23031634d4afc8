//! The MCP server, on stdio. Each call runs on a thread of its own, through the same client as the commands.

mod calls;
mod resources;
mod warmth;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CancelledNotificationParam, ContentBlock, Implementation,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ProgressNotificationParam, ReadResourceRequestParams, ReadResourceResponse, RequestId, ServerCapabilities,
    ServerConfig, Tool,
};
use rmcp::service::{NotificationContext, RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::json;
use shared::answer::DialogId;
use tokio::sync::watch;

use self::calls::Call;
use self::warmth::Warmth;
use crate::agent::Agent;
use crate::client::Client;
use crate::failure::Failure;
use crate::time::Millis;
use crate::wire;

/// Flat, and written out, since clients drop or mangle a schema with references, unions or over 4 KB.
const TOOLS: &str = include_str!("tools.json");
const INSTRUCTIONS: &str = "Opens a window on the person's screen and returns their answer. Use it when they must \
    choose, approve something risky, fill in several values, review work or see a result, since they may not be \
    watching the conversation. Do not ask what you can decide yourself. An action that starts with __ is never consent.";
const PROGRESS: Duration = Duration::from_secs(5);

/// What a cancellation needs to know of a call in flight.
#[derive(Default)]
struct Flight {
    dialog: Option<DialogId>,
    cancelled: bool,
}

struct Server {
    client: Client,
    /// The longest that a call waits before it returns `__pending`.
    patience: Millis,
    flights: Arc<Mutex<HashMap<RequestId, watch::Sender<Flight>>>>,
    warmth: Warmth,
}

/// Serves until stdin ends. Dialogs outlive that, as they do a killed command.
pub fn serve(mut client: Client, patience: Millis) -> Result<(), Failure> {
    client.over_mcp = true;
    let server = Server { warmth: Warmth::new(client.clone()), client, patience, flights: Arc::default() };
    let failed = |cause: &dyn std::fmt::Display| Failure::local("The MCP server failed", cause);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| failed(&error))?;
    let served = runtime.block_on(async {
        let running = match server.serve(rmcp::transport::stdio()).await {
            Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
            started => started.map_err(|error| failed(&error))?,
        };
        running.waiting().await.map(drop).map_err(|error| failed(&error))
    });
    // A read of stdin, or a wait for the person, would hold up an ordinary shutdown.
    runtime.shutdown_background();
    served
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn tools() -> Result<Vec<Tool>, ErrorData> {
    serde_json::from_str(TOOLS).map_err(|error| ErrorData::internal_error(error.to_string(), None))
}

/// A client's name for itself, such as `claude-code`, as the person knows it.
fn agent_name(client: Implementation) -> String {
    let own = client.name.to_lowercase();
    let known = Agent::ALL.into_iter().find(|agent| own.starts_with(agent.word()) && own != "claude-ai");
    known.map(|agent| agent.name().to_owned()).or(client.title).unwrap_or(client.name)
}

impl Server {
    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Client) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, ErrorData> {
        let client = self.client.clone();
        match tokio::task::spawn_blocking(move || work(&client)).await {
            Ok(Ok(value)) => Ok(value),
            Ok(Err(failure)) if failure.status == 404 => Err(ErrorData::resource_not_found(failure.to_string(), None)),
            Ok(Err(failure)) => Err(ErrorData::internal_error(failure.to_string(), None)),
            Err(error) => Err(ErrorData::internal_error(error.to_string(), None)),
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("agent-interact", wire::VERSION))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        tools().map(ListToolsResult::with_all_items)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (flight, mut news) = watch::channel(Flight::default());
        lock(&self.flights).insert(context.id.clone(), flight.clone());
        // The cancellation may have overtaken this call.
        flight.send_modify(|flight| flight.cancelled = context.ct.is_cancelled());
        let call = Call {
            client: self.client.clone(),
            agent: context.client_info().map(agent_name),
            arguments: request.arguments.unwrap_or_default(),
            longest_wait: self.patience,
            flight,
        };
        let (flights, id, warmth) = (Arc::clone(&self.flights), context.id.clone(), self.warmth.clone());
        let mut work = tokio::task::spawn_blocking(move || {
            let result = call.run(&request.name);
            lock(&flights).remove(&id);
            warmth.renew();
            result
        });
        let (started, mut reports) = (Instant::now(), 0.0);
        news.mark_unchanged();
        let result = loop {
            tokio::select! {
                result = &mut work => break result.map_err(|error| ErrorData::internal_error(error.to_string(), None))?,
                Ok(()) = news.changed() => {}
                () = tokio::time::sleep(PROGRESS) => {}
            }
            if let Some(token) = context.meta.get_progress_token().filter(|_| !context.ct.is_cancelled()) {
                let dialog = news.borrow().dialog.as_ref().map(|id| format!(" on {id}")).unwrap_or_default();
                let message = format!("waiting for the person{dialog}, after {} s", started.elapsed().as_secs());
                reports += 1.0;
                let _ = context
                    .peer
                    .notify_progress(ProgressNotificationParam::new(token, reports).with_message(message))
                    .await;
            }
        };
        let refuse =
            |failure: Failure| CallToolResult::error(vec![ContentBlock::text(json!(failure.refusal).to_string())]);
        Ok(result.map_or_else(refuse, CallToolResult::success).into())
    }

    /// Only this closes a dialog. A request's own token also fires as the server shuts down.
    async fn on_cancelled(&self, notice: CancelledNotificationParam, _: NotificationContext<RoleServer>) {
        let flight = notice.request_id.and_then(|id| lock(&self.flights).get(&id).cloned());
        let Some(flight) = flight else { return };
        flight.send_modify(|flight| flight.cancelled = true);
        let dialog = flight.borrow().dialog.clone();
        if let Some(id) = dialog {
            let _ = self.blocking(move |client| client.cancel(id.as_str())).await;
        }
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        self.blocking(resources::list).await.map(ListResourcesResult::with_all_items)
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(resources::templates()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        self.blocking(move |client| resources::read(client, &request.uri)).await.map(Into::into)
    }
}
