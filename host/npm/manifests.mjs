// Writes the package.json of the main package and of this system's, into their folders.
// Usage: node manifests.mjs VERSION MAIN_FOLDER SYSTEM_FOLDER
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [version, mainFolder, systemFolder] = process.argv.slice(2);
/** @type {{name: string, license: string, optionalDependencies: Record<string, string>}} */
const main = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));
const { platform, arch } = process;

/**
 * @param {string} folder
 * @param {object} manifest
 */
function write(folder, manifest) {
  writeFileSync(join(folder, "package.json"), `${JSON.stringify({ ...manifest, version }, null, 2)}\n`);
}

const systems = Object.keys(main.optionalDependencies);
write(mainFolder, { ...main, optionalDependencies: Object.fromEntries(systems.map((name) => [name, version])) });
write(systemFolder, {
  name: `${main.name}-${platform}-${arch}`,
  description: `The programs of ${main.name}, for ${platform} on ${arch}`,
  license: main.license,
  os: [platform],
  cpu: [arch],
  libc: platform === "linux" ? ["glibc"] : undefined,
  // Yarn would keep the programs in an archive.
  preferUnplugged: true,
});
