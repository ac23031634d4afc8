//! Pictures and files, both ways.

use crate::support::*;

/// Pastes or drops a file on an element.
fn give(browser: &Browser, how: &str, selector: &str, name: &str, bytes: &str) {
    browser.run(&format!(
        "const data = new DataTransfer(), options = {{bubbles: true, clipboardData: data, dataTransfer: data}};
        data.items.add(new File([new Uint8Array({bytes})], {}));
        document.querySelector({}).dispatchEvent('{how}' === 'paste' ? new ClipboardEvent('paste', options) : new DragEvent('drop', options))",
        json!(name),
        json!(selector)
    ));
}

fn bytes_at(path: &Value) -> Vec<u8> {
    std::fs::read(path.as_str().unwrap()).unwrap()
}

#[test]
fn a_local_picture_is_uploaded_and_shown_also_by_a_patch() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    machine.write("shop/a.png", PIXEL);
    machine.write("shop/b.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='7' height='7'/>");
    let id = machine.post(&custom(json!([{"kind": "section", "children": [{"kind": "image", "file": "a.png"}]}])));
    until("the picture", || browser.each(".image img", "element.naturalWidth") == json!([1]));
    machine.json(&["patch", &id, r#"{"content":[{"kind":"image","file":"b.svg"}]}"#]);
    until("the next picture", || browser.each(".image img", "element.naturalWidth") == json!([7]));

    machine.write("shop/text.png", "not a picture");
    for (file, cause) in [("text.png", "not a PNG"), ("missing.png", "missing.png"), (".", "directory")] {
        let request = custom(json!([{"kind": "image", "file": file}])).to_string();
        for error in [machine.error(&["dialog", &request]), machine.error(&["patch", &id, &request])] {
            assert!(error["details"][0]["path"] == "/content/0/file" && error.to_string().contains(cause), "{error}");
        }
    }
}

#[test]
fn over_http_a_blob_stands_for_a_file_and_no_path_is_opened() {
    let machine = Machine::new();
    let anonymous = machine.api();
    let api = machine.trusted_api();
    let picture = |key: &str, value: Value| custom(json!([{"kind": "image", key: value}]));
    let (status, refusal) = api.post("/api/dialog?wait=0", &picture("file", json!(machine.write("a.png", PIXEL))));
    assert_eq!((status, &refusal["details"][0]["path"]), (400, &json!("/content/0/file")));
    assert_eq!((anonymous.call("POST", "/api/blobs", PIXEL).0, api.call("POST", "/api/files", PIXEL).0), (401, 403));
    assert_eq!(
        api.post("/api/dialog?wait=0", &picture("blob", api.call("POST", "/api/blobs", PIXEL).1["blob"].clone())).0,
        202
    );
    assert_eq!(api.post("/api/dialog?wait=0", &picture("blob", json!("../token"))).0, 400);
    let text = api.call("POST", "/api/blobs", "private").1["blob"].clone();
    assert_eq!(anonymous.get(&format!("/api/blobs/{}", text.as_str().unwrap())).0, 404);
}

#[test]
fn pasted_dropped_and_chosen_files_survive_a_crash_and_come_back_as_paths() {
    let machine = Machine::new();
    let browser = Browser::paired(&machine);
    let running = browser.ask(
        &machine,
        &json!({"type": "form", "fields": [{"id": "log", "label": "Log", "type": "file", "required": true}]}),
    );
    let id = running.id();
    browser.press("submitted");
    browser.see(".field-error", "Choose a file");
    browser.choose_file("[name=log]", &machine.write("first.txt", "first"));
    browser.see(".field .files", "first.txt");
    give(&browser, "drop", ".field .chooser", "../second.txt", "[50]");
    browser.see(".field .files", "second.txt");
    give(&browser, "paste", "h1", "shot.png", &json!(PIXEL).to_string());
    until("the thumbnail", || browser.each(".note img", "element.naturalWidth") == json!([1]));
    give(&browser, "drop", "h1", "huge.bin", "26 << 20");
    browser.see(".notice", "huge.bin was not attached: a file takes at most 25 MiB.");
    until("the draft", || machine.draft(&id).to_string().contains("shot.png"));

    machine.kill_host();
    machine.host_pid();
    browser.reload();
    browser.ready(&id);
    browser.press("submitted");
    let answer = running.answer();
    assert_eq!(
        (bytes_at(&answer["data"]["log"]), bytes_at(&answer["attachments"][0]["path"])),
        (b"2".to_vec(), PIXEL.to_vec())
    );
    assert_eq!(
        (&answer["attachments"][0]["mediaType"], answer["attachments"].as_array().unwrap().len()),
        (&json!("image/png"), 1)
    );
}

#[test]
fn a_screenshot_is_pasted_into_a_real_window_and_mcp_returns_it_as_an_image() {
    let desktop = Desktop::new();
    let mcp = Mcp::new(&desktop, &[]);
    let call = mcp.start("dialog", json!({"type": "wait", "title": "Show me"}));
    let id = mcp.dialog_of(call);
    let window = desktop.window("Show me");
    desktop.focus(&window);
    let mut clipboard = desktop.tool("xclip");
    assert!(
        clipboard
            .args(["-selection", "clipboard", "-t", "image/png"])
            .arg(desktop.write("shot.png", PIXEL))
            .status()
            .unwrap()
            .success()
    );
    desktop.press(&window, "ctrl+v");
    until("the attachment", || desktop.draft(&id)["__attachments"][0]["mediaType"] == "image/png");
    desktop.press(&window, "ctrl+Return");
    let image = &mcp.next(call, "result")["content"][1];
    assert!(
        image["type"] == "image"
            && image["mimeType"] == "image/png"
            && image["data"].as_str().unwrap().starts_with("iVBORw0KGgo"),
        "{image}"
    );
}
