//! A review of a page, in a browser.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::support::*;

fn review(machine: &Machine, browser: &Browser, page: &str) -> Running {
    let running = machine.start(&["review", "--page", page]);
    browser.ready(&running.id());
    running
}

#[track_caller]
fn see_in_page(browser: &Browser, expression: &str, wanted: impl Into<Value>) {
    let wanted = wanted.into();
    until(&format!("{expression} to be {wanted}"), || browser.run_in_review(&format!("return {expression}")) == wanted);
}

/// With the real pointer, in the middle of what a selector finds there.
fn click_in_page(browser: &Browser, selector: &str) {
    let script = format!(
        "const {{x, y, width, height}} = document.querySelector({}).getBoundingClientRect();
         return [x + width / 2, y + height / 2].map((at) => at / innerWidth)",
        json!(selector)
    );
    let [x, y]: [f64; 2] = wait_for(selector, || serde_json::from_value(browser.run_in_review(&script)).ok());
    let [left, top, width, _] = browser.rectangle(".sheet");
    let point = [left + x * width, top + y * width];
    browser.drag_between(point, point);
}

/// Gives each request this reply, after its status line.
fn serve(listener: TcpListener, reply: &'static str) {
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map_while(Result::ok) {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let _ = write!(stream, "HTTP/1.0 {reply}");
        }
    });
}

#[test]
fn a_click_at_phone_width_names_its_button_and_a_change_of_the_source_shows() {
    let machine = Machine::new();
    let (vite, browser) = (Vite::start(&machine), Browser::paired(&machine));
    let running = review(&machine, &browser, &vite.url);
    browser.click(".devices [title=Phone]");
    see_in_page(&browser, "document.querySelector('button').offsetWidth", 120);
    click_in_page(&browser, "li + li b");
    browser.keys("Too close");
    browser.see(".comment", "Buy coffee");
    let draft = wait_for("the element", || machine.draft(&running.id()).pointer("/__comments/0/element").cloned());
    let found = format!("[...document.querySelectorAll({})].map((found) => found.innerText)", draft["selector"]);
    see_in_page(&browser, &found, json!(["Buy coffee"]));
    see_in_page(&browser, "document.title", "");

    browser.run_in_review("window.isSameLoad = true");
    vite.paint([1, 2, 3]);
    let colour = "isSameLoad && getComputedStyle(document.querySelector('li + li button')).backgroundColor";
    see_in_page(&browser, colour, "rgb(1, 2, 3)");

    browser.press("changes_requested");
    let review = running.finish().json()["review"].take();
    let comment = &review["comments"][0];
    assert_eq!([&comment["text"], &comment["url"]], ["Too close", &vite.url]);
    assert_eq!(comment["viewport"]["width"], 390);
    assert_eq!(
        comment["element"],
        json!({"selector": draft["selector"], "text": "Buy coffee", "tag": r#"<button class="buy">"#})
    );
    assert_eq!(review["consoleErrors"], json!([r#"No stock for {"item":"tea"}"#]));
}

#[test]
fn links_and_forms_work_and_keys_in_the_page_answer_nothing() {
    let machine = Machine::new();
    let (vite, browser) = (Vite::start(&machine), Browser::paired(&machine));
    let running = review(&machine, &browser, &vite.url);
    see_in_page(&browser, "document.querySelectorAll('button').length", 2);
    browser.keys(key::F2);
    browser.find("[data-using]");
    click_in_page(&browser, "a");
    browser.see(".whereabouts", "/about.html");
    browser.click(".stage-tools > [title='Go back']");
    click_in_page(&browser, "input");
    browser.keys(&format!("y{}", key::ENTER));
    browser.see(".whereabouts", "/about.html?q=y");
    browser.keys(key::CONTROL_ENTER);
    browser.keys(key::F2);
    browser.find(".viewport:not([data-using])");
    click_in_page(&browser, "h1");
    browser.keys("Say more");
    browser.see(".comment", "About us");
    browser.press("changes_requested");
    assert_eq!(running.finish().json()["review"]["comments"][0]["url"], format!("{}about.html?q=y", vite.url));
}

#[test]
fn a_server_that_is_down_is_named_and_its_page_shows_once_it_is_up_though_it_refuses_frames() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let address = TcpListener::bind("127.0.0.7:0").unwrap().local_addr().unwrap();
    let _running = review(&machine, &browser, &format!("http://{address}"));
    see_in_page(&browser, &format!("document.body.innerText.includes('{address}')"), true);
    let reply = "200 OK\r\nContent-Type: text/html\r\nX-Frame-Options: DENY\r\n\
                 Content-Security-Policy: frame-ancestors 'none'\r\n\r\n<!doctype html><h1>Up</h1>";
    serve(TcpListener::bind(address).unwrap(), reply);
    see_in_page(&browser, "document.body.innerText", "Up");
}

#[test]
fn an_empty_error_and_a_redirect_to_elsewhere_are_put_in_words() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    for (reply, words) in [
        ("404 Not Found\r\n\r\n", "404"),
        ("302 Found\r\nLocation: https://login.example.test/\r\n\r\n", "login.example.test"),
    ] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let page = listener.local_addr().unwrap().to_string();
        serve(listener, reply);
        let running = review(&machine, &browser, &page);
        see_in_page(&browser, &format!("document.body.innerText.includes('{words}')"), true);
        browser.press("changes_requested");
        running.finish();
    }
}

#[test]
fn a_file_has_its_folder_and_nothing_else_and_only_the_person_reaches_it() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let (bystander, port) = (TcpListener::bind("127.0.0.1:0").unwrap(), machine.json(&["status"])["port"].take());
    machine.json(&["rules", "add", "Read(**/keys.json)", "--deny"]);
    for name in ["shop/site/open.json", "shop/site/keys.json", "shop/site/.env", "shop/above.json"] {
        machine.write(name, "1");
    }
    std::os::unix::fs::symlink("../above.json", machine.path("shop/site/link.json")).unwrap();
    machine.write("shop/site/index.html", "<!doctype html><h1>Größe</h1>");
    let running = review(&machine, &browser, "site/index.html");
    see_in_page(&browser, "document.body.innerText", "Größe");

    let attempts = format!(
        "const host = 'http://127.0.0.1:{port}', file = (path) => async () => (await fetch(path)).json();
         const attempts = {{
             open: file('/open.json'), denied: file('keys.json'), hidden: file('.env'), link: file('link.json'),
             above: file('/..%2fabove.json'), list: file(host + '/api/dialogs'), outside: () => fetch('https://cdn.example.test/a'),
             local: () => fetch('http://{}/', {{mode: 'no-cors'}}), app: () => top.localStorage.length,
             socket: () => new Promise((onopen, onerror) => Object.assign(new WebSocket('ws://127.0.0.1:{port}/api/page'), {{onopen, onerror}})),
         }};
         const outcomes = Object.entries(attempts).map(([name, attempt]) => Promise.resolve().then(attempt).then(() => [name], () => []));
         return Promise.all(outcomes).then((reached) => [reached.flat(), document.cookie, location.origin])",
        bystander.local_addr().unwrap()
    );
    let outcome = browser.run_in_review(&attempts);
    assert_eq!([&outcome[0], &outcome[1]], [&json!(["open"]), &json!("")]);
    browser.see(".offer", "cdn.example.test");
    bystander.set_nonblocking(true).unwrap();
    assert!(bystander.accept().is_err());

    let mut stranger = machine.api();
    assert_eq!(stranger.with("sec-fetch-site", "same-site").get("/api/dialogs").0, 401);
    outcome[2].as_str().unwrap().clone_into(&mut stranger.origin);
    assert_eq!(stranger.get("/open.json").0, 403);
    browser.press("changes_requested");
    running.finish();
    let address = stranger.origin.trim_start_matches("http://");
    until("the page's port to close", || std::net::TcpStream::connect(address).is_err());
}

#[test]
fn only_this_machine_is_taken() {
    let machine = Machine::new();
    for (page, advice) in [("https://example.test/", "not on this machine"), ("missing.html", "missing.html")] {
        let error = machine.error(&["review", "--page", page]);
        assert!(error.to_string().contains(advice), "{error}");
    }
    machine.write("shop/index.html", "<p>");
    let (status, refusal) = machine.api().post("/api/dialog", &json!({"type": "review", "page": "index.html"}));
    assert_eq!((status, &refusal["details"][0]["path"]), (400, &json!("/page")));
}
