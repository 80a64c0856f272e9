import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Inspection, InspectionQuery } from '../../ts/simulation/inspection/inspection.js';
import type { RefereeFigures, RoomSummary, RoomTelemetry } from '../../ts/network/replication/telemetry.js';
import { cannotBeRebound, hostnameOf } from '../net/hosts.js';
import { sendJson } from '../net/http-routes.js';
import type { TelemetryOptions } from '../options.js';
import type { Referee } from '../room/referee.js';
import type { Room } from '../room/room.js';
import { messageOf } from '../support/logger.js';

const STREAM_INTERVAL_MS = 250;
const MAX_CONNECTIONS = 64;
/** Each costs a referee a pass over its world. */
const MAX_OPEN_QUESTIONS = 32;
const ROOM_PATH = /^\/rooms\/([^/]+)(\/entities|\/stream)?$/;
const PAGE_SCRIPT = "import { showTelemetry } from './telemetry/page.js'; showTelemetry(document.body);";

function summaryOf({ plan, log, roster, referee }: Room): RoomSummary {
  const { status, tick } = referee as Referee;
  const { players } = roster;
  return {
    code: plan.code,
    matchId: plan.matchId,
    status,
    sealedTick: log.sealedTick,
    refereeTick: tick,
    players: players.length,
    replicas: players.filter((member) => !member.readsLog).length,
  };
}

function queryOf(parameters: URLSearchParams): InspectionQuery | undefined {
  const [offset, entity] = ['offset', 'entity'].map((name) => parameters.get(name) ?? undefined);
  if ([offset, entity].some((text) => text !== undefined && !/^\d{1,9}$/.test(text))) return undefined;
  const component = parameters.get('component') ?? undefined;
  return { component, offset: Number(offset ?? 0), entity: entity === undefined ? entity : Number(entity) };
}

/** Shows the refereed rooms as JSON, as a stream of events, and as a page. */
export class TelemetryServer {
  private readonly server: Server = createServer((request, response) => {
    this.route(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else sendJson(response, 500, { error: messageOf(error) });
    });
  });
  private page: Promise<string> | undefined;
  private openQuestions = 0;

  private constructor(
    private readonly rooms: ReadonlyMap<string, Room>,
    private readonly host: string,
  ) {}

  static async listen(
    rooms: ReadonlyMap<string, Room>,
    { host = '127.0.0.1', port = 0 }: TelemetryOptions,
  ): Promise<TelemetryServer> {
    const telemetry = new TelemetryServer(rooms, host);
    telemetry.server.maxConnections = MAX_CONNECTIONS;
    await once(telemetry.server.listen(port, host), 'listening');
    return telemetry;
  }

  get address(): AddressInfo {
    return this.server.address() as AddressInfo;
  }

  async close(): Promise<void> {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  private isOwnName(hostHeader: string | undefined): boolean {
    const name = hostnameOf(hostHeader);
    return cannotBeRebound(name) || name === this.host.toLowerCase();
  }

  private async route(
    { method, url = '', headers }: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    if (!this.isOwnName(headers.host))
      return sendJson(response, 403, { error: 'Ask for telemetry by its address, or as localhost' });
    if (method !== 'GET') return sendJson(response.setHeader('allow', 'GET'), 405, { error: 'Only GET' });
    const [path, search] = url.split('?');
    if (path === '/') return this.sendPage(response);
    if (path === '/health') return sendJson(response, 200, { status: 'ok' });
    if (path === '/rooms') return sendJson(response, 200, [...this.rooms.values()].map(summaryOf));

    const [, matchId, part] = ROOM_PATH.exec(path) ?? [];
    const room = [...this.rooms.values()].find(({ plan }) => plan.matchId === matchId);
    if (!room) return sendJson(response, 404, { error: matchId ? 'No room has that match id' : 'Not found' });
    if (this.openQuestions >= MAX_OPEN_QUESTIONS)
      return sendJson(response, 503, { error: `${MAX_OPEN_QUESTIONS} questions already wait for a referee` });
    if (part === '/stream') return this.stream(room, response);
    if (part === undefined) return sendJson(response, 200, await this.read(room));

    const query = queryOf(new URLSearchParams(search));
    if (!query) return sendJson(response, 400, { error: 'offset and entity are whole numbers' });
    const inspection = await this.ask<Inspection>(room, { about: 'entities', query });
    if (inspection) sendJson(response, 200, inspection);
    else
      sendJson(response, 503, { error: `The referee has no world: its status is ${room.referee?.status}` });
  }

  private async ask<Answer>(
    room: Room,
    question: Parameters<Referee['ask']>[0],
  ): Promise<Answer | undefined> {
    this.openQuestions++;
    const answer = await room.referee?.ask<Answer>(question);
    this.openQuestions--;
    return answer;
  }

  private async read(room: Room): Promise<RoomTelemetry> {
    const figures = await this.ask<RefereeFigures>(room, { about: 'figures' });
    return { ...summaryOf(room), ...figures };
  }

  /** Server-sent events until the room closes. A slow reader misses some, and nothing piles up. */
  private async stream(room: Room, response: ServerResponse): Promise<void> {
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
    while (!room.closed && !response.destroyed) {
      if (!response.writableNeedDrain) response.write(`data: ${JSON.stringify(await this.read(room))}\n\n`);
      await new Promise((resolve) => setTimeout(resolve, STREAM_INTERVAL_MS));
    }
    response.end('event: closed\ndata: {}\n\n');
  }

  /** The bundler is loaded only if somebody looks. */
  private async sendPage(response: ServerResponse): Promise<void> {
    this.page ??= import('../../ts/project/debug-page.js').then(({ buildDebugPage }) =>
      buildDebugPage('Retick telemetry', PAGE_SCRIPT),
    );
    const page = await this.page;
    response
      .writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'x-frame-options': 'DENY' })
      .end(page);
  }
}
