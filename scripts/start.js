// `npm start`: builds, then runs the given command, or the demo, in the folder where it was typed.
import './build.js';

process.chdir(process.env.INIT_CWD ?? '.');
if (process.argv.length === 2) process.argv.push('demo');
await import('../dist/cli/main.js');
