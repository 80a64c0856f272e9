import type { RequestListener, ServerResponse } from 'node:http';
import type { RelayCore } from '../core/relay-core.js';
import type { RelayOptions } from '../options.js';
import { isLocalRequest } from './client-address.js';
import type { Metrics } from './metrics.js';

export function httpRoutes(
  core: RelayCore,
  metrics: Metrics | undefined,
  options: RelayOptions,
): RequestListener {
  const { devRoutes, requestListener: fallback } = options;
  return (request, response) => {
    const path =
      request.method === 'GET' || request.method === 'HEAD' ? request.url?.split('?')[0] : undefined;
    const isPrivate = path === '/metrics' ? options.metrics === 'local' : path === '/dev/rooms' && devRoutes;
    if (isPrivate && !isLocalRequest(request)) {
      const fix = path === '/metrics' ? ', unless it is started with --metrics or metrics: true' : '';
      sendJson(response, 403, { error: `The relay shows this to its own machine alone${fix}` });
    } else if (path === '/healthz') {
      // A directory that is down is no reason to restart a relay whose matches are running.
      const { draining, directoryReachable } = core.status;
      sendJson(response, draining ? 503 : 200, { status: draining ? 'draining' : 'ok', directoryReachable });
    } else if (path === '/metrics' && metrics) {
      metrics.registry.metrics().then(
        (text) => response.writeHead(200, { 'content-type': metrics.registry.contentType }).end(text),
        () => sendJson(response, 500, { error: 'The metrics could not be read' }),
      );
    } else if (path === '/dev/rooms' && devRoutes) {
      sendJson(response, 200, describeRooms(core));
    } else if (fallback) {
      fallback(request, response);
    } else {
      sendJson(response, 404, { error: 'Not found' });
    }
  };
}

function describeRooms(core: RelayCore): object[] {
  return [...core.rooms.values()].map(({ plan, phase, epoch, log, checkpoint, members }) => ({
    code: plan.code,
    matchId: plan.matchId,
    phase,
    epoch,
    sealedTick: log.sealedTick,
    checkpointTick: checkpoint?.tick ?? 0,
    logBytes: log.bytes,
    members: members.map(({ record: { role, slot }, link }) => ({
      role,
      slot,
      connected: link !== undefined,
    })),
  }));
}

export function sendJson(response: ServerResponse, status: number, body: object): void {
  const headers = {
    'content-type': 'application/json',
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  };
  response.writeHead(status, headers).end(JSON.stringify(body));
}
