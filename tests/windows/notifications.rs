//! Notifications: the system's service, else our own toast, else the inbox.

use crate::support::*;

#[test]
fn dunst_gets_the_text_as_text_and_no_window_opens() {
    let desktop = Desktop::new();
    let bus = format!(
        "<busconfig><type>session</type><listen>{}</listen><policy context='default'>\
         <allow send_destination='*'/><allow receive_sender='*'/><allow own='*'/></policy></busconfig>",
        desktop.env["DBUS_SESSION_BUS_ADDRESS"]
    );
    desktop.write("shop/bus.conf", bus);
    desktop.service("dbus-daemon --config-file bus.conf --nofork --print-address");
    desktop.write("shop/dunstrc", "[global]\nmarkup = full\n");
    desktop.service("sh -c 'echo; exec stdbuf -oL dunst -config dunstrc -print > printed'");
    let owner = ["--session", "--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"];
    until("dunst", || desktop.output("dbus-send", &owner).contains("org.freedesktop.Notifications"));

    let request = json!({"type": "notification", "level": "error", "title": "部署 <i>", "message": "a <b>b</b> && $(c)", "autoClose": 30});
    assert_eq!(outcome(&desktop.ask(&request).answer()), ("delivered", &Value::Null));
    until("dunst to print it", || desktop.read("shop/printed").contains("timeout: 30000"));
    let printed = desktop.read("shop/printed");
    assert!(
        printed.contains("summary: '部署 <i>'") && printed.contains("body: 'a &lt;b&gt;b&lt;/b&gt; &amp;&amp; $(c)'"),
        "{printed}"
    );
    assert!(desktop.processes("WebKit").is_empty());
}

#[test]
fn with_no_service_our_toast_shows_without_focus_and_goes_by_itself() {
    let desktop = Desktop::new();
    let (running, toast) = desktop.show(&json!({"type": "notification", "title": "Done", "autoClose": 3}));
    assert_eq!(running.answer()["action"], "delivered");
    assert!(!desktop.has_focus(&toast) && toast.x > 800 && toast.y < 100, "{toast:?}");
    until("the toast and the host to go", || desktop.processes("agent-interact").is_empty());
}

#[test]
fn with_no_display_it_waits_in_the_inbox_as_unread() {
    let machine = Machine::new();
    assert_eq!(machine.ask(&example("notification")).answer()["action"], "queued");
    let browser = Browser::paired(&machine);
    browser.see("title", "(1)");
    browser.click(".item[data-unread]");
    browser.see(".frame .message", "no new errors");
    until("it to count as read", || !browser.has("[data-unread]"));
}
