import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { MARKET_SERVICES } from './market.ts';
import { POST_SERVICES } from './posts.ts';
import { addresses } from './variables.ts';

/**
 * Serves `world` on loopback as the services would, until the test ends. `interfere(call)` may answer in their place,
 * with `{ status, headers, body }`, or with `{ handle(response) }` to misbehave.
 */
export async function mockServices(world, keys = {}) {
  const mock = { world, calls: [], pauses: [], interfere: () => undefined };
  const server = createServer((request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const [, service, path] = /^\/([^/]+)(.*)/.exec(url.pathname);
    const call = {
      service,
      path,
      url,
      query: Object.fromEntries(url.searchParams),
      headers: request.headers,
      at: Date.now(),
    };
    mock.calls.push(call);
    const reply = mock.interfere(call) ?? { ...MARKET_SERVICES, ...POST_SERVICES }[service](call, world);
    if (reply.handle) return reply.handle(response);
    response.writeHead(reply.status ?? 200, reply.headers);
    response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  mock.env = { ...addresses((name) => `http://127.0.0.1:${server.address().port}/${name}`), ...keys };
  mock.network = { env: mock.env, now: () => world.now, pause: async (time) => mock.pauses.push(time) };
  mock.callsTo = (name) => mock.calls.filter(({ service }) => service === name);
  return mock;
}
