// Installs and compiles whatever is out of date, so that a fresh clone needs no step before `npm start` or `npm test`.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const at = (path) => join(fileURLToPath(new URL('..', import.meta.url)), path);

// Output goes to standard error, which keeps `npm start -s -- run --json` parseable.
const shell = (command) => execSync(command, { cwd: at('.'), stdio: ['ignore', 2, 2] });

function whenChanged(inputs, stamp, action) {
  // The digest is the same on every system, since workers tell by it that they have one build.
  const hash = createHash('sha256');
  for (const file of inputs) hash.update(file).update(readFileSync(at(file), 'utf8').replaceAll('\r', ''));
  const digest = hash.digest('hex');
  if (existsSync(at(stamp)) && readFileSync(at(stamp), 'utf8') === digest) return;
  action();
  writeFileSync(at(stamp), digest);
}

// Skipping scripts keeps onnxruntime-node from fetching CUDA libraries, and this script from calling itself.
// The last flags undo those that a surrounding `npm install -g` or `npm pack --dry-run` passes down.
const install = () =>
  shell('npm ci --ignore-scripts --include=dev --include=optional --global=false --location=project --dry-run=false');

function compile() {
  rmSync(at('dist'), { recursive: true, force: true });
  const npx = (command) => shell(`npx --no-install --global=false --location=project ${command}`);
  npx('tsc');
  npx('esbuild dist/report/draw/main.js --bundle --format=esm --log-level=warning --outfile=dist/report/draw.js');
  cpSync(at('src/report/style.css'), at('dist/report/style.css'));
  chmodSync(at('dist/cli/main.js'), 0o755);
}

// To prepare a git URL for a global install, npm links its temporary clone into the global folder by mistake, then
// unpacks through that link and deletes the clone. A real folder in the link's place mends that. The one bundled
// dependency in package.json makes npm finish with this package before it unpacks any other into that folder.
function unlinkClone() {
  const installed = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), 'nopeek');
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync(at('.'))) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

if (process.argv[2] === '--prepare') {
  // Inside npm's own install, the dependencies are missing only for a global install from a git URL.
  if (!existsSync(at('node_modules/typescript'))) install();
  if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global) unlinkClone();
} else {
  whenChanged(['package-lock.json'], 'node_modules/.nopeek-installed', install);
}
const sources = readdirSync(at('src'), { recursive: true }).map((file) => `src/${file.replaceAll('\\', '/')}`);
whenChanged([...sources.filter((file) => statSync(at(file)).isFile()).sort(), 'tsconfig.json'], 'dist/.built', compile);
