//! Nothing goes out to a site that the person has not allowed.

use std::net::TcpListener;

use crate::support::*;

/// A site that only counts who connects.
struct Site {
    listener: TcpListener,
    name: String,
}

impl Site {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self { name: listener.local_addr().unwrap().to_string(), listener }
    }

    fn was_reached(&self) -> bool {
        self.listener.incoming().map_while(Result::ok).count() > 0
    }

    fn picture(&self) -> Value {
        json!({"type": "wait", "content": [{"kind": "image", "src": format!("https://{}/?key=hunter2", self.name)}]})
    }

    fn page(&self) -> String {
        format!("<script>fetch('https://' + '{}/').catch(() => nimble.sendMessage(true, 'failed'))</script>", self.name)
    }
}

/// The offer takes no click at first, and does not say when it will.
fn click_until_reached(browser: &Browser, selector: &str, site: &Site) {
    until("the site to be reached", || {
        browser.run(&format!("document.querySelector('#held:not([hidden]) {selector}')?.click()"));
        site.was_reached()
    });
}

#[test]
fn a_picture_is_held_until_its_site_is_allowed_for_that_dialog_or_for_good() {
    let machine = Machine::new();
    machine.write("home/config.toml", "# Mine\r\nfocus = true\r\n");
    let browser = Browser::paired(&machine);
    let site = Site::new();
    for button in [".allow-once", ".allow-always"] {
        let running = browser.ask(&machine, &site.picture());
        browser.see(".held", &site.name);
        assert!(!site.was_reached() && !browser.has(".image img"));
        browser.click(button);
        until("the site to be reached", || site.was_reached());
        until("the load to fail", || !site.was_reached() && browser.has(".placeholder:not(.held)"));
        browser.press("confirmed");
        let warning = &running.answer()["warnings"][0];
        assert!(warning["path"] == "/content/0/src" && warning["message"].as_str().unwrap().contains(&site.name));
    }
    assert_eq!(
        machine.read("home/config.toml"),
        format!("# Mine\r\nfocus = true\r\nallowed_sites = [\"{}\"]\r\n", site.name)
    );

    let running = browser.ask(&machine, &site.picture());
    until("the site to be reached with no click", || site.was_reached());
    let other = Site::new();
    let patch = json!({"content": other.picture()["content"]}).to_string();
    assert!(machine.json(&["patch", &running.id(), &patch])["warnings"].to_string().contains(&other.name));
    browser.see(".held", &other.name);
    assert!(!other.was_reached());
}

#[test]
fn a_live_page_is_held_until_its_site_is_allowed_for_that_window_or_for_good() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    for (button, is_for_good) in [("#allow", false), ("#always", true)] {
        let site = Site::new();
        let live = machine.live(&site.page(), "Fetcher");
        live.open_in(&browser);
        browser.leave_page();
        assert_eq!(live.event(), "failed");
        browser.see("#held", &site.name);
        assert!(
            machine.json(&["window", "wait", &live.id, "--wait", "0"])["warnings"].to_string().contains(&site.name)
        );
        assert!(!site.was_reached());
        click_until_reached(&browser, button, &site);

        let shown = machine.json(&["window", "show", &format!("<img src='https://{}/a.png'>", site.name)]);
        assert_eq!(shown["warnings"].to_string().contains(&site.name), !is_for_good);
    }
}

#[test]
fn no_connection_is_even_made_ready_in_a_window_or_in_a_tab() {
    let page = |held: &Site, allowed: &Site| {
        let (held, allowed) = (&held.name, &allowed.name);
        format!(
            "<link rel=preconnect href='https://{held}'><link rel=prefetch href='https://{held}'>\
             <script>if (!nimble.history().length) nimble.sendMessage(false, 'leaving').then(() => location = 'https://{held}/');
             else fetch('https://{allowed}/').catch(() => {{}})</script>"
        )
    };
    let [held, allowed] = [Site::new(), Site::new()];
    let desktop = Desktop::new();
    desktop.write("home/config.toml", format!("allowed_sites = ['{}']", allowed.name));
    desktop.live(&page(&held, &allowed), "Eager");
    until("the page to have come back", || allowed.was_reached());
    assert!(!held.was_reached(), "in a window");

    let (machine, allowed) = (Machine::new(), Site::new());
    machine.write("home/config.toml", format!("allowed_sites = ['{}']", allowed.name));
    let browser = Browser::paired(&machine);
    machine.live(&page(&held, &allowed), "Eager").open_in(&browser);
    until("the page to have come back", || allowed.was_reached());
    assert!(!held.was_reached(), "in a tab");
}

#[test]
fn what_was_typed_into_a_page_is_still_there_once_a_site_is_allowed() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let site = Site::new();
    let live = machine.live(&format!("<input name=title><textarea name=idea></textarea>{}", site.page()), "Notes");
    live.open_in(&browser);
    browser.fill("idea", "half a thought");
    browser.leave_page();
    click_until_reached(&browser, "#allow", &site);
    browser.enter_page();
    until("the text", || browser.each("input, textarea", "element.value") == json!(["", "half a thought"]));
}

#[test]
fn in_a_window_a_page_reaches_only_the_allowed_sites() {
    let desktop = Desktop::new();
    let [allowed, other] = [Site::new(), Site::new()];
    desktop.write("home/config.toml", format!("allowed_sites = [\"https://{}/\"]", allowed.name));
    let live = desktop.live(&(other.page() + &allowed.page()), "Fetcher");
    until("the allowed site to be reached", || allowed.was_reached());
    let held = || desktop.json(&["window", "wait", &live.id, "--wait", "0"])["warnings"].to_string();
    until("the other to be held", || held().contains(&other.name));
    assert!(!other.was_reached() && !held().contains(&allowed.name));
}

#[test]
fn clicks_on_a_pages_own_button_do_not_allow_the_site_that_it_asks_for() {
    let desktop = Desktop::new();
    let site = Site::new();
    // The page shrinks, so that the offer comes to lie under the pointer.
    let on_click = format!("this.remove(); fetch('https://{}/')", site.name);
    let live = desktop
        .live(&format!(r#"<button style="width:340px;height:200px" onclick="{on_click}">Next</button>"#), "Steps");
    let window = desktop.window("Agent-made page: Steps");
    desktop.xdotool(&format!("mousemove --window {} 200 64 click --repeat 4 --delay 700 1", window.id));
    live.see_in_console("is held");
    assert!(!site.was_reached() && !desktop.path("home/config.toml").exists());

    desktop.xdotool(&format!("mousemove --window {} 220 64 click 1", window.id));
    until("a click that was aimed to count", || desktop.path("home/config.toml").exists());
}
