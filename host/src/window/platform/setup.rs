//! What every platform's `attach` is given.

/// What a webview is attached to, and how.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only WebKitGTK has these choices"))]
pub struct WebViewSetup<'a> {
    pub window: &'a tao::window::Window,
    /// Another of our own pages, whose web process this one may share.
    pub sibling: Option<&'a wry::WebView>,
    pub accelerated: bool,
    pub has_title_bar: bool,
}
