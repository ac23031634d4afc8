// Writes the reference pages that the program can describe itself: from its help, its schemas, its MCP server and its
// OpenAPI document. With --check it writes nothing, and fails with the names of the pages that differ.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

const USAGE = "node docs/reference/generate.mjs PROGRAM";

/** @typedef {Record<string, any>} Schema A JSON Schema, or a part of one. */
/** @typedef {string[]} Row The cells of a table's row. The first names a field or a flag. */
/** @typedef {{ link: string, rows: Row[] }} Listed A table that a later one can refer to. */

// Markdown

/** @param {string} text */
const code = (text) => `\`${text}\``;

/** @param {string} name */
const anchor = (name) => `#${name.toLowerCase().replaceAll(" ", "-")}`;

/** @param {string[]} blocks */
const paragraphs = (blocks) => blocks.filter(Boolean).join("\n\n");

/** Leaves out the last column if it is empty. @param {string[]} header @param {Row[]} rows @returns {string} */
function table(header, rows) {
  if (rows.length === 0) return "";
  const withoutLast = (/** @type {Row} */ row) => row.slice(0, -1);
  if (header.length > 1 && rows.every((row) => !row.at(-1))) return table(withoutLast(header), rows.map(withoutLast));
  const cell = (/** @type {string} */ text) => text.replaceAll("|", "\\|").replaceAll("\n", " ");
  return [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}

/** @param {Row[]} rows @param {Row} row */
const includesRow = (rows, row) => rows.some((other) => other.join() === row.join());

/**
 * A table that names, and does not repeat, the rows that an earlier one has. It is then added to the earlier ones.
 * @param {string[]} header @param {Listed} own @param {Listed[]} earlier
 */
function tableWithoutRepeats(header, own, earlier) {
  let rows = own.rows;
  const references = [];
  for (const other of earlier) {
    const common = rows.filter((row) => includesRow(other.rows, row));
    // A link is only worth following if it leads to several rows, and to a description.
    if (common.length < 2 || !common.some((row) => row.at(-1))) continue;
    references.push(`As in ${other.link}: ${common.map(([name]) => name).join(", ")}.`);
    rows = rows.filter((row) => !includesRow(common, row));
  }
  earlier.push({ link: own.link, rows });
  return paragraphs([table(header, rows), references.join(" ")]);
}

// The program, in a home of its own, with no display and none of the user's settings

class Program {
  /** @param {string} path */
  constructor(path) {
    this.path = resolve(path);
    this.home = mkdtempSync(join(tmpdir(), "agent-interact-reference-"));
    const env = { HOME: this.home, AGENT_INTERACT_HOME: join(this.home, "state"), AGENT_INTERACT_PORT: "0" };
    this.options = { cwd: this.home, env };
  }

  /** @param {string[]} words */
  text(...words) {
    return execFileSync(this.path, words, { ...this.options, encoding: "utf8", stdio: "pipe" });
  }

  /** @param {string[]} words @returns {Schema} */
  json(...words) {
    return JSON.parse(this.text(...words));
  }

  /** Claude Code is the one client that gets every tool in full. @returns {Promise<Schema[]>} */
  async mcpTools() {
    const server = spawn(this.path, ["mcp"], { ...this.options, stdio: ["pipe", "pipe", "inherit"] });
    const exited = once(server, "exit");
    const clientInfo = { name: "claude-code", version: "0" };
    const messages = [
      { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
      { method: "notifications/initialized" },
      { id: 2, method: "tools/list" },
    ];
    for (const message of messages) server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    try {
      for await (const line of createInterface({ input: server.stdout })) {
        const reply = JSON.parse(line);
        if (reply.id === 2) return reply.result.tools;
      }
      throw new Error("the MCP server ended without listing its tools");
    } finally {
      server.stdin.end();
      await exited;
    }
  }

  /** @returns {Promise<Schema>} */
  async openApi() {
    const { port, tokenFile } = this.json("start");
    try {
      const headers = { Authorization: `Bearer ${readFileSync(tokenFile, "utf8").trim()}` };
      const reply = await fetch(`http://127.0.0.1:${port}/api/openapi.json`, { headers });
      if (!reply.ok) throw new Error(`/api/openapi.json gave status ${reply.status}`);
      return await reply.json();
    } finally {
      this.text("stop");
    }
  }

  removeHome() {
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

// Commands

/** @param {string} help What clap prints, in its short or its long layout. */
function parseHelp(help) {
  const [about, usage, ...rest] = help.trimEnd().split(/\n\s*\n(?=\S)/);
  /** @type {Record<string, Row[]>} */
  const lists = {};
  const notes = [];
  for (const block of rest) {
    const [heading, ...lines] = block.split("\n");
    const isList = heading === "Commands:" || (heading.endsWith(":") && /^ +[-<[]/.test(lines[0] ?? ""));
    if (isList) lists[heading.slice(0, -1)] = parseEntries(lines);
    else notes.push(block);
  }
  const { Commands: commands = [], "Global options": global = [], ...own } = lists;
  return {
    about,
    usage: usage.replace("Usage: ", "").replace(" [OPTIONS]", ""),
    commands: commands.map(([name]) => name).filter((name) => name !== "help"),
    global: flagRows(global),
    own: flagRows(Object.values(own).flat()),
    notes: notes.join("\n\n"),
  };
}

/** Each entry's name and description. A deeply indented line continues the entry above it. @param {string[]} lines */
function parseEntries(lines) {
  /** @type {Row[]} */
  const entries = [];
  for (const line of lines.filter((line) => line.trim())) {
    if (/^ {8}/.test(line)) entries[entries.length - 1].push(line.trim());
    else entries.push(line.trim().split(/ {2,}/));
  }
  return entries.map(([name, ...description]) => [name, description.join(" ")]);
}

/** An argument with no description is left to the usage line. @param {Row[]} entries */
function flagRows(entries) {
  const worthARow = entries.filter(([name, text]) => name !== "-h, --help" && (text || name.startsWith("-")));
  return worthARow.map(([name, text]) => [code(name), plainText(text)]);
}

/** Keeps Markdown from reading the signs of plain text, such as `__pending`, as emphasis. @param {string} text */
function plainText(text) {
  return text.replace(/`[^`]*`|__|[*<]/g, (sign) => (sign.startsWith("`") ? sign : sign.replace(/./g, "\\$&")));
}

/** @param {Program} program */
function commandsPage(program) {
  const header = ["Argument", "Meaning"];
  /** @type {Listed[]} */
  const earlier = [];
  /** @param {string[]} words @returns {string} */
  function describe(words) {
    const help = parseHelp(program.text(...words, "--help"));
    const name = words.join(" ");
    const usage = help.commands.length > 0 ? "" : `${code(help.usage)}: `;
    return paragraphs([
      `${"#".repeat(words.length + 1)} ${name}`,
      `${usage}${plainText(help.about)}.`,
      tableWithoutRepeats(header, { link: `[${code(name)}](${anchor(name)})`, rows: help.own }, earlier),
      help.notes && `\`\`\`text\n${help.notes}\n\`\`\``,
      ...help.commands.map((command) => describe([...words, command])),
    ]);
  }
  const top = parseHelp(program.text("--help"));
  return paragraphs([
    "# Commands",
    "[Output and status codes](output.md) says what each command prints, and how it exits.",
    top.commands.map((name) => `[${code(name)}](${anchor(name)})`).join(" · "),
    "## Options of every command",
    table(header, top.global),
    ...top.commands.map((command) => describe([command])),
  ]);
}

// Schemas

const FIELD_HEADER = ["Field", "Value", "Meaning"];
const BOLD_IS_REQUIRED = "Fields in **bold** are required.";

/** Describes the fields of one schema document, and collects the named objects that they lead to. */
class SchemaReader {
  /**
   * @param {Schema} root @param {string} page The page that it writes for.
   * @param {Record<string, string>} links For each definition that is described elsewhere, where.
   */
  constructor(root, page = "", links = {}) {
    this.root = root;
    this.page = page;
    this.links = links;
    /** @type {Set<string>} */
    this.objects = new Set();
  }

  /** With the page's name, so that a row reads the same on another page. @param {string} heading */
  link(heading) {
    return `${this.page}${anchor(heading)}`;
  }

  /**
   * A schema together with what it refers to, leaving out that it may be null.
   * @param {Schema} schema @returns {Schema}
   */
  resolve(schema) {
    const { $ref, anyOf, ...own } = schema;
    if ($ref) {
      const name = $ref.split("/").at(-1);
      const { description, ...target } = this.resolve(this.root.$defs[name]);
      return { ...target, name, about: description, ...own };
    }
    const shapes = anyOf?.filter((/** @type {Schema} */ shape) => shape.type !== "null");
    if (shapes?.length === 1) return { ...this.resolve(shapes[0]), ...own };
    return shapes ? { ...own, anyOf: shapes } : own;
  }

  /** @param {Schema} unresolved @returns {string} */
  valueOf(unresolved) {
    const schema = this.resolve(unresolved);
    const { name } = schema;
    if (name && objectShape(schema) && !this.links[name]) {
      this.objects.add(name);
      this.links[name] = this.link(name);
    }
    if (this.links[name]) return `[${name}](${this.links[name]})${shorthandOf(schema)}`;
    if (schema.enum) return schema.enum.map(code).join(", ");
    if (schema.anyOf) return schema.anyOf.map((/** @type {Schema} */ shape) => this.valueOf(shape)).join(" or ");
    if (schema.properties) return code(`{${Object.keys(schema.properties).join(", ")}}`);
    const type = [schema.type].flat().find((type) => type !== "null") ?? "any JSON";
    if (type === "array") return `list${range(schema.minItems, schema.maxItems)} of ${this.valueOf(schema.items)}`;
    const unit = schema["x-unit"] ?? type;
    return schema.maximum ? `${unit}${range(schema.minimum, schema.maximum)}` : unit;
  }

  /** A row for each field, with the required ones first. @param {Schema} object @returns {Row[]} */
  rows(object) {
    const orFile = object["x-or-file"] ?? [];
    const required = [];
    const optional = [];
    for (const [name, field] of Object.entries(object.properties ?? {})) {
      const schema = this.resolve(field);
      if (schema.const) continue;
      const isRequired = object.required?.includes(name) || orFile.includes(name) || "x-aliases" in schema;
      const value = [this.valueOf(field), defaultOf(schema), orFile.includes(name) ? "not needed with `file`" : ""];
      const meaning = schema.description ?? (objectShape(schema) ? "" : schema.about) ?? "";
      const cells = [value.filter(Boolean).join("; "), plainText(meaning)];
      if (isRequired) required.push([`**${code(name)}**`, ...cells]);
      else optional.push([code(name), ...cells]);
    }
    return [...required, ...optional];
  }

  /**
   * The sections for the tagged variants of one type.
   * @param {Variant[]} variants @param {Row[]} common What they all have. @param {Listed[]} earlier
   */
  variantSections(variants, common, earlier) {
    return variants.map(({ name, schema }) => {
      const rows = this.rows(schema).filter((row) => !includesRow(common, row));
      const own = { link: `[${code(name)}](${this.link(name)})`, rows };
      const fields = tableWithoutRepeats(FIELD_HEADER, own, earlier) || "It has no fields.";
      return paragraphs([`### ${name}`, schema.description, fields]);
    });
  }

  /** The sections for the objects that have been linked to, and for those that these link to in turn. */
  objectSections() {
    const sections = ["## Objects"];
    for (const name of this.objects) {
      const definition = this.resolve(this.root.$defs[name]);
      const rows = this.rows(objectShape(definition) ?? {});
      sections.push(`### ${name}`, definition.description, table(FIELD_HEADER, rows));
    }
    return sections;
  }
}

/**
 * The schema itself if it has fields, or else the one of its shapes that does.
 * @param {Schema} schema @returns {Schema | undefined}
 */
function objectShape(schema) {
  return [schema, ...(schema.anyOf ?? [])].find((shape) => shape.properties);
}

/** Some objects can be given as a string. @param {Schema} schema */
function shorthandOf(schema) {
  return schema.anyOf?.some((/** @type {Schema} */ shape) => shape.type === "string") ? " or string" : "";
}

/** @param {number | undefined} least @param {number | undefined} most */
function range(least, most) {
  const [low, high] = [least, most].map((number) => number?.toLocaleString("en-US"));
  if (low && high) return ` (${low} to ${high})`;
  if (high) return ` (at most ${high})`;
  return low ? ` (at least ${low})` : "";
}

/** Leaves out the defaults that go without saying: nothing, false, and what is empty. @param {Schema} schema */
function defaultOf(schema) {
  return schema.default && typeof schema.default !== "object" ? `default ${code(schema.default)}` : "";
}

/** @typedef {{ name: string, schema: Schema }} Variant */

/** @param {SchemaReader} reader @param {Schema} union @param {string} tag @returns {Variant[]} */
function variantsOf(reader, union, tag) {
  return union.oneOf.map((/** @type {Schema} */ variant) => {
    const { about, ...schema } = reader.resolve(variant);
    const target = variant.$ref ? reader.resolve({ $ref: variant.$ref }) : {};
    const required = [...(target.required ?? []), ...(variant.required ?? [])];
    const properties = { ...target.properties, ...variant.properties };
    return { name: properties[tag].const, schema: { description: about, ...schema, required, properties } };
  });
}

/** @typedef {{ tables: Listed[], links: Record<string, string> }} Described What an earlier page has described. */

/** @param {Schema} request @param {Described} described */
function nodesPage(request, described) {
  const reader = new SchemaReader(request, "nodes.md", described.links);
  const nodes = variantsOf(reader, request.$defs.Node, "kind");
  const inputs = variantsOf(reader, request.$defs.FormField, "type");
  const isInput = (/** @type {Variant} */ node) => node.schema.required.includes("id");
  const rowsOfInputs = inputs.map(({ schema }) => reader.rows(schema));
  const common = rowsOfInputs[0].filter((row) => rowsOfInputs.every((rows) => includesRow(rows, row)));
  // `text` is also the name of a node, so the inputs go by the names that they have as nodes.
  return paragraphs([
    "# Nodes and form fields",
    `${BOLD_IS_REQUIRED} [Content](content.md) says how nodes are shown, ` +
      "and [Dialog behaviour](dialog-behaviour.md#inputs) what inputs return.",
    "## Content and layout",
    "A node is an object whose `kind` is one of these, or one of the [inputs](#inputs).",
    ...reader.variantSections(nodes.filter((node) => !isInput(node)), [], described.tables),
    "## Inputs",
    "As a node, an input is named by `kind`. In a form's `fields` it is named by `type`, " +
      "where `input` is called `text` and is the default. Every input has these fields:",
    table(FIELD_HEADER, common),
    ...reader.variantSections(nodes.filter(isInput), common, []),
    ...reader.objectSections(),
  ]);
}

/** @param {Schema} request @param {Schema} liveWindow @param {Described} described */
function requestsPage(request, liveWindow, described) {
  const reader = new SchemaReader(request, "requests.md", described.links);
  const common = reader.rows(request);
  return paragraphs([
    "# Requests",
    `${BOLD_IS_REQUIRED} [Dialog behaviour](dialog-behaviour.md) says what each type returns.`,
    "## Every request",
    table(FIELD_HEADER, [["**`type`**", "one of the [types](#types)", ""], ...common]),
    "## Types",
    ...reader.variantSections(variantsOf(reader, request, "type"), common, described.tables),
    ...reader.objectSections(),
    "## A live window",
    "This is the body of `POST /api/window`.",
    table(FIELD_HEADER, new SchemaReader(liveWindow).rows(liveWindow)),
  ]);
}

/** @param {Schema} answer @param {Schema} error */
function answersPage(answer, error) {
  const reader = new SchemaReader({ $defs: { ...answer.$defs, ...error.$defs } });
  return paragraphs([
    "# Answers",
    "Fields in **bold** are always there. " +
      "[Dialog behaviour](dialog-behaviour.md#actions-and-data) gives each type's `action` and `data`.",
    "## An answer",
    table(FIELD_HEADER, reader.rows(answer)),
    "## An error",
    error.description,
    table(FIELD_HEADER, reader.rows(error)),
    ...reader.objectSections(),
  ]);
}

// MCP and HTTP

/** @param {Schema[]} tools @param {Schema} request */
function mcpPage(tools, request) {
  const variants = variantsOf(new SchemaReader(request), request, "type");
  const objects = [request, ...variants.map(({ schema }) => schema)];
  const requestFields = objects.flatMap(({ properties }) => Object.keys(properties));
  const sections = tools.map(({ name, description, inputSchema }) => {
    const isDialog = name === "dialog";
    const all = Object.entries(inputSchema.properties);
    const own = isDialog ? all.filter(([field]) => !requestFields.includes(field)) : all;
    const rows = new SchemaReader(inputSchema).rows({ ...inputSchema, properties: Object.fromEntries(own) });
    const more = isDialog ? "It takes the fields of a [request](requests.md), and:" : "";
    const header = ["Argument", "Value", "Meaning"];
    return paragraphs([`## ${name}`, `> ${plainText(description)}`, more, table(header, rows)]);
  });
  return paragraphs([
    "# MCP tools",
    "Each tool of the [MCP server](../mcp.md) is quoted as it is described to the model. " +
      "Arguments in **bold** are required.",
    ...sections,
  ]);
}

/** @param {Schema} openApi */
function httpPage(openApi) {
  const routes = [];
  const parameters = new Map();
  for (const [path, operations] of Object.entries(openApi.paths)) {
    for (const [method, { summary, security, parameters: all }] of Object.entries(operations)) {
      /** @type {Schema[]} */
      const query = all.filter((/** @type {Schema} */ parameter) => parameter.in === "query");
      for (const { name, description } of query) parameters.set(code(name), description);
      const needsToken = security.every((/** @type {Schema} */ way) => "token" in way);
      const names = query.map(({ name }) => code(name)).join(", ");
      routes.push([code(`${method.toUpperCase()} ${path}`), names, needsToken ? "Yes" : "No", summary]);
    }
  }
  return paragraphs([
    "# HTTP routes",
    "The Token column is for the host's own user on Linux. " +
      "See [when else it is needed](../http.md#send-the-token), and the [replies and status codes](output.md#http).",
    table(["Route", "Query", "Token", "Does"], routes),
    table(["Query parameter", "Meaning"], [...parameters]),
  ]);
}

/** @param {Program} program @returns {Promise<Record<string, string>>} */
async function pages(program) {
  const request = program.json("schema");
  /** @type {Described} */
  const described = { tables: [], links: { Node: "nodes.md#content-and-layout", FormField: "nodes.md#inputs" } };
  return {
    "commands.md": commandsPage(program),
    "nodes.md": nodesPage(request, described),
    "requests.md": requestsPage(request, program.json("schema", "window"), described),
    "answers.md": answersPage(program.json("schema", "answer"), program.json("schema", "error")),
    "mcp-tools.md": mcpPage(await program.mcpTools(), request),
    "http-routes.md": httpPage(await program.openApi()),
  };
}

const [path, flag, ...surplus] = process.argv.slice(2);
if (!path || path.startsWith("-") || (flag && flag !== "--check") || surplus.length > 0) {
  console.error(`Usage: ${USAGE} [--check]`);
  process.exit(2);
}

const program = new Program(path);
const generated = await pages(program).finally(() => program.removeHome());
const differing = [];
for (const [name, body] of Object.entries(generated)) {
  const file = new URL(name, import.meta.url);
  const withLocalLinks = body.replaceAll(`](${name}#`, "](#");
  const text = `*This page is generated. To refresh it, run ${code(USAGE)}.*\n\n${withLocalLinks}\n`;
  if (existsSync(file) && readFileSync(file, "utf8") === text) continue;
  if (flag) differing.push(name);
  else writeFileSync(file, text);
}
if (differing.length > 0) {
  console.error(`These pages of docs/reference are out of date: ${differing.join(", ")}`);
  console.error(`To refresh them, run: node docs/reference/generate.mjs ${path}`);
  process.exitCode = 1;
}
