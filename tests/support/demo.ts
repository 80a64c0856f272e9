import type { RelayOptions } from 'retick/server';
import { DEMOS } from '../../examples/site/demos.js';
import { serveDemos } from '../../examples/site/server.js';

/** One demo as `npm start` serves it, with these options over those of its relay. */
export async function serveDemo(folder: string, relayOptions: Partial<RelayOptions> = {}) {
  const demos = DEMOS.filter((demo) => demo.folder === folder).map((demo) => ({ ...demo, relayOptions }));
  const site = await serveDemos('127.0.0.1', 0, demos);
  const [relay] = site.relays.values();
  return { url: `http://127.0.0.1:${site.port}/${folder}/`, relay, close: () => site.close() };
}
