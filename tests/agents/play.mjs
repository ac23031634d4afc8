// Plays one scenario with one agent, and prints a line about it. Usage: node play.mjs NAME-VERSION SCENARIO

import { scenarios } from "./scenarios.mjs";
import { Stage } from "./stage.mjs";

const [release, name] = process.argv.slice(2);
const scenario = scenarios[name];
const stage = await Stage.prepare(release);
try {
  const before = await scenario.before?.(stage);
  await stage.install();
  console.log((await scenario.play(stage, before)) ?? "");
  process.exit(0);
} catch (error) {
  console.log(error.message);
  console.error(`${error.stack}\n\nThe terminal:\n${stage.terminal?.screen.replace(/\s+\n/g, "\n")}`);
  console.error("Our dialogs:", stage.person?.seen.map((dialog) => dialog.screen.title));
  process.exit(1);
}
