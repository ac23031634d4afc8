//! The protocol's requests and notifications: tool calls with their progress and cancellation, and resources.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CancelledNotificationParam, ContentBlock, Implementation,
    InitializeRequestParams, InitializeResult, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ReadResourceRequestParams, ReadResourceResponse, RequestId,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use shared::problem::quote;
use tokio::sync::watch;

use super::arguments::Arguments;
use super::invocation::{Invocation, InvocationState};
use super::{resources, tools, working};
use crate::agents::Agent;
use crate::base::error::{Error, ErrorKind};
use crate::base::time::Millis;
use crate::base::wire;
use crate::client::Client;

const INSTRUCTIONS: &str = "Use it when the person must choose, approve, fill in values or review work.";
const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);

pub(super) struct Server {
    client: Client,
    /// The longest that a tool call waits before it returns `__pending`.
    longest_wait: Millis,
    running: RunningInvocations,
}

/// The tool calls that have not returned, for a cancellation to find.
#[derive(Clone, Default)]
struct RunningInvocations(Arc<Mutex<HashMap<RequestId, watch::Sender<InvocationState>>>>);

impl RunningInvocations {
    fn lock(&self) -> MutexGuard<'_, HashMap<RequestId, watch::Sender<InvocationState>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Server {
    pub fn new(mut client: Client, longest_wait: Millis) -> Self {
        client.over_mcp = true;
        Self { client, longest_wait, running: RunningInvocations::default() }
    }

    /// The client blocks, so it is used on a thread of its own.
    async fn with_client<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Client) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, ErrorData> {
        let client = self.client.clone();
        match tokio::task::spawn_blocking(move || work(&client)).await.map_err(internal_error)? {
            Ok(value) => Ok(value),
            Err(error) if error.kind == ErrorKind::NotFound => {
                Err(ErrorData::resource_not_found(error.to_string(), None))
            }
            Err(error) => Err(internal_error(error)),
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("agent-interact", wire::VERSION))
            .with_instructions(INSTRUCTIONS)
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(request.clone());
        let mut result = self.negotiate_initialize(&request)?;
        let agent = Agent::of_mcp_client(&request.client_info.name);
        working::begin(self.client.clone().run_by(agent));
        if agent.is_some_and(|agent| !agent.profile().wants_resources()) {
            result.capabilities.resources = None;
        }
        Ok(result)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        tools::list(known_agent(&context)).map(ListToolsResult::with_all_items).map_err(internal_error)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = tools::parse_name(&request.name).map_err(|advice| {
            ErrorData::invalid_params(format!("No such tool: {}: {advice}", quote(&request.name)), None)
        })?;
        let state = watch::Sender::new(InvocationState::default());
        self.running.lock().insert(context.id.clone(), state.clone());
        // The cancellation may have overtaken this call.
        state.send_modify(|state| state.cancelled = context.ct.is_cancelled());
        let state_changes = state.subscribe();

        let invocation = Invocation {
            client: self.client.clone().run_by(known_agent(&context)),
            agent: context.client_info().map(agent_name),
            arguments: Arguments::new(request.arguments.unwrap_or_default()),
            longest_wait: self.longest_wait,
            state,
        };
        let running = self.running.clone();
        let request_id = context.id.clone();
        let client = invocation.client.clone();
        let work = tokio::task::spawn_blocking(move || {
            let result = invocation.run(tool);
            running.lock().remove(&request_id);
            working::begin(client);
            result
        });

        let result = match report_progress_until(work, state_changes, &context).await.map_err(internal_error)? {
            Ok(content) => CallToolResult::success(content),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(json!(error.refusal).to_string())]),
        };
        Ok(result.into())
    }

    /// Only this notification closes a dialog. A request's own token would not do: it also fires at shutdown.
    async fn on_cancelled(&self, notice: CancelledNotificationParam, _: NotificationContext<RoleServer>) {
        let Some(request_id) = notice.request_id else { return };
        let Some(state) = self.running.lock().get(&request_id).cloned() else { return };
        state.send_modify(|state| state.cancelled = true);
        let dialog = state.borrow().dialog.clone();
        if let Some(id) = dialog {
            let _ = self.with_client(move |client| client.cancel(id.as_str())).await;
        }
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        self.with_client(resources::list).await.map(ListResourcesResult::with_all_items)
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
        self.with_client(move |client| resources::read(client, &request.uri)).await.map(Into::into)
    }
}

/// Awaits `work`. A client that asked for progress gets a report as the dialog opens, and then at intervals.
async fn report_progress_until<T>(
    mut work: impl Future<Output = T> + Unpin,
    mut state: watch::Receiver<InvocationState>,
    context: &RequestContext<RoleServer>,
) -> T {
    let started = Instant::now();
    let mut reports = 0.0;
    loop {
        tokio::select! {
            result = &mut work => return result,
            Ok(()) = state.changed() => {}
            () = tokio::time::sleep(PROGRESS_INTERVAL) => {}
        }
        if let Some(token) = context.meta.get_progress_token()
            && !context.ct.is_cancelled()
        {
            let dialog = state.borrow().dialog.as_ref().map(|id| format!(" on {id}")).unwrap_or_default();
            let message = format!("waiting for the person{dialog}, after {} s", started.elapsed().as_secs());
            reports += 1.0;
            let report = ProgressNotificationParam::new(token, reports).with_message(message);
            let _ = context.peer.notify_progress(report).await;
        }
    }
}

fn known_agent(context: &RequestContext<RoleServer>) -> Option<Agent> {
    Agent::of_mcp_client(&context.client_info()?.name)
}

/// The name that the person knows an MCP client by.
fn agent_name(client: Implementation) -> String {
    match Agent::of_mcp_client(&client.name) {
        Some(agent) => agent.name().to_owned(),
        None => client.title.unwrap_or(client.name),
    }
}

fn internal_error(cause: impl Display) -> ErrorData {
    ErrorData::internal_error(cause.to_string(), None)
}
