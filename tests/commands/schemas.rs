//! `schema` and the OpenAPI document, held against an independent validator and the real routes.

use crate::support::*;

/// What Ajv makes of each value.
fn validated(machine: &Machine, schema: &Value, values: &[Value]) -> Value {
    let script =
        "const Ajv = require('ajv-2020/dist/2020'), [schema, values] = JSON.parse(require('fs').readFileSync(0));
        const check = new Ajv({strict: false, logger: false}).compile(schema);
        console.log(JSON.stringify(values.map((value) => check(value))));";
    let mut node = machine.tool("node");
    node.args(["-e", script]).env("NODE_PATH", node_modules());
    Running::new(node, json!([schema, values]).to_string().into()).answer()
}

#[test]
fn the_schemas_take_every_example_and_refuse_a_wrong_kind() {
    let machine = Machine::new();
    let mut values: Vec<Value> = shared::examples::EXAMPLES.iter().map(|(name, _)| example(name)).collect();
    values.extend([note_form("A field with no type"), custom(json!([{"kind": "progress", "value": 3}]))]);
    assert_eq!(validated(&machine, &machine.json(&["schema"]), &values), json!(vec![true; values.len()]));
    let values = [example("report"), example("form"), custom(json!([{"kind": "tabel"}]))];
    assert_eq!(validated(&machine, &machine.json(&["schema", "custom"]), &values), json!([true, false, false]));
    let answer = machine.json(&["notify", "Done"]);
    assert_eq!(validated(&machine, &machine.json(&["schema", "answer"]), &[answer, json!({})]), json!([true, false]));
    assert!(machine.error(&["schema", "comfirm"]).to_string().contains("did you mean \\\"confirm\\\""));
}

#[test]
fn the_openapi_document_names_real_routes_and_whole_schemas() {
    let machine = Machine::new();
    let api = machine.trusted_api();
    let mut document = api.get("/api/openapi.json").1;
    for (path, methods) in document["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            let (status, body) = api.call(&method.to_uppercase(), &path.replace(['{', '}'], ""), "");
            assert!(status != 405 && body["error"] != "No such route", "{method} {path}");
        }
    }
    document["$ref"] = "#/components/schemas/Request".into();
    assert_eq!(validated(&machine, &document, &[example("report"), json!({"type": "x"})]), json!([true, false]));
}
