// The entry point of a worker thread.
import { workerData } from 'piscina';
import { serve } from './serve.ts';

// What a user's module logs must not mix with the result on standard output.
globalThis.console = new console.Console(process.stderr);

export default serve(workerData);
