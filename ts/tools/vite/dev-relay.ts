import { readFileSync } from 'node:fs';
import type { Server } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ViteDevServer } from 'vite';
import type { CarriedRooms } from '../../../relay-server/core/carried-rooms.js';
import type { Relay } from '../../../relay-server/create-relay.js';
import { cannotBeRebound } from '../../../relay-server/net/hosts.js';
import type { RelayOptions } from '../../../relay-server/options.js';
import { jsonLogger, type Logger, messageOf } from '../../../relay-server/support/logger.js';
import { HOLD_EVENT, type PageState, STATES_EVENT } from '../../network/protocol/dev-messages.js';
import { modulePath } from '../../project/load-game.js';
import type { GameRules } from '../../simulation/runner/options.js';
import { type Failure, SETTLE_MS } from './dev-server.js';
import { isStartingPoint, startingPointOf } from './starting-point.js';
import { failureAt, failureInImports, failureInNode, showEverywhere } from './mistakes.js';

const DEFAULT_PATH = '/relay';
const SCRIPT = /\.([cm]?[jt]sx?|json|wasm|tm[xj])$/;
/** How long an edit waits for a page that is frozen, or stopped in a debugger. */
const PAGE_PATIENCE_MS = 3000;

/** Its pages are the developer's own, so an edit to the data must not shut a saved room. */
function acceptingNewData(options: RelayOptions): RelayOptions {
  const dropped: unknown = options.room?.dropped ?? [];
  if (!options.room || !Array.isArray(dropped)) return options;
  return { ...options, room: { ...options.room, dropped: [...(dropped as string[]), '$data'] } };
}

class LoadFailure extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

/** A relay on the development server's port. An edit to the rules starts another, which takes over its matches. */
export class DevRelay {
  private relay: Relay | undefined;
  private carried: CarriedRooms | undefined;
  /** What the matches that it has were started from. Undefined if that cannot be told. */
  private startingPoint: string | undefined;
  /** Why it is not running, or else the first throw of a hook or the referee. */
  private failure: Failure | undefined;
  private latestRun = Promise.resolve();
  private newestEdit = 0;

  constructor(
    private readonly server: ViteDevServer,
    private readonly modulePath: string,
  ) {
    server.environments.client.hot.on('vite:client:connect', (_data, client) => {
      if (this.failure) client.send({ type: 'error', err: this.failure });
    });
  }

  start(httpServer: Server): void {
    // By then the schema's classes have been generated.
    httpServer.once('listening', () => void this.enqueue(() => this.open()));
  }

  stop(): Promise<void> {
    this.newestEdit++;
    return this.enqueue(() => this.close());
  }

  /** A room's log holds only for the code that made it, so no relay may outlive an edit to that. */
  isAffectedBy(file: string): boolean {
    const { client, ssr } = this.server.environments;
    if (ssr.moduleGraph.getModulesByFile(file)) return true;
    if (!SCRIPT.test(file)) return false;
    if (this.failure && !this.relay) return true;
    // Unless the relay imports the game's module, any of the page's scripts might be a system.
    return this.games.length === 0 && client.moduleGraph.getModulesByFile(file) !== undefined;
  }

  /** The old rooms close at once, and the pages reload only when the new relay is there to take them. */
  restart(file: string): Promise<void> {
    const edit = ++this.newestEdit;
    return this.enqueue(async () => {
      if (isStartingPoint(file, this.modulePath)) this.startingPoint = undefined;
      await this.carried?.takeStates(() => this.askPages());
      if (this.startingPoint !== undefined) this.carried?.pickUp();
      this.server.ws.send(HOLD_EVENT);
      await this.close();
      await sleep(SETTLE_MS);
      if (edit !== this.newestEdit) return;
      await this.open();
      if (!this.relay) return;
      const outcome = this.carried?.size ? 'the match goes on' : 'the next match is a new one';
      this.server.config.logger.info(`rules reloaded: ${outcome}`, { timestamp: true });
      this.server.ws.send({ type: 'full-reload' });
    });
  }

  private get games(): GameRules[] {
    const modules = [...this.server.environments.ssr.moduleGraph.idToModuleMap.values()];
    return modules.flatMap(({ ssrModule }) =>
      Array.isArray(ssrModule?.systems) ? (ssrModule as GameRules) : [],
    );
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    return (this.latestRun = this.latestRun.then(step));
  }

  private async open(): Promise<void> {
    this.failure = undefined;
    try {
      const [{ startRelay }, { CarriedRooms }, options] = await Promise.all([
        import('../../../relay-server/create-relay.js'),
        import('../../../relay-server/core/carried-rooms.js'),
        this.loadOptions(),
      ]);
      const carried = (this.carried ??= new CarriedRooms());
      const startingPoint = startingPointOf(options, this.games);
      if (startingPoint === undefined || startingPoint !== this.startingPoint) carried.clear();
      this.startingPoint = startingPoint;
      const server = this.server.httpServer as Server;
      const { path = DEFAULT_PATH, log } = options;
      this.relay = await startRelay(
        { ...acceptingNewData(options), server, path, log: this.showingThrows(log) },
        { servesHost: (hostname) => this.serves(hostname), carried },
      );
    } catch (error) {
      this.fail(error instanceof LoadFailure ? error.failure : this.failureInOptions(error));
    }
  }

  private async loadOptions(): Promise<RelayOptions> {
    this.server.environments.ssr.moduleGraph.invalidateAll();
    const options = (await this.load(this.modulePath)).default as RelayOptions | null;
    if (typeof options !== 'object' || options === null)
      throw new Error(`${this.modulePath} has no default export. Add: export default { schema };`);
    // The referee's thread loads it for itself. This is to learn which files it is made of.
    if (options.referee) await this.load(modulePath(options.referee));
    return options;
  }

  private async load(path: string): Promise<Record<string, unknown>> {
    const { server } = this;
    const failure = await failureInImports(server, server.environments.ssr, [path]);
    if (failure) throw new LoadFailure(failure);
    try {
      return await server.ssrLoadModule(path);
    } catch (error) {
      const { message = String(error), stack = '', loc, id } = Object(error) as Partial<Failure>;
      if (loc) throw new LoadFailure(failureAt(message, [{ ...loc, file: loc.file ?? id ?? path }]));
      throw new LoadFailure(
        id ? { message, id, stack: '' } : failureInNode(server, message, this.inSource(stack)),
      );
    }
  }

  /** The relay quotes an option that it refuses, which is then likely to be on the line that has its name. */
  private failureInOptions(error: unknown): Failure {
    const message = `The relay cannot start: ${messageOf(error)}`;
    const name = /"(\w+)"/.exec(message)?.[1];
    const lines = name ? readFileSync(this.modulePath, 'utf8').split('\n') : [];
    const places = lines.flatMap((text, index) => {
      const column = text.search(new RegExp(`\\b${name}\\s*[:(]`)) + 1;
      return column > 0 ? { file: this.modulePath, line: index + 1, column } : [];
    });
    return { id: this.modulePath, ...failureAt(message, places.slice(0, 1)) };
  }

  private showingThrows(own: Logger | undefined): Logger {
    // The relay refuses what is no function, by name.
    if (own !== undefined && typeof own !== 'function') return own;
    const log = own ?? jsonLogger('warn', process.stderr);
    return (level, event, fields) => {
      const isHook = event === 'hook failed';
      // The page has said that itself, with the line.
      if (event === 'client failed') return own?.(level, event, fields);
      if (!isHook && event !== 'referee failed') return log(level, event, fields);
      const text = String(isHook ? fields.error : fields.reason);
      const message = `The ${isHook ? `hook ${fields.hook}` : 'referee'} failed: ${text.split('\n')[0]}`;
      const stack = isHook ? this.inSource(text) : text;
      if (!this.failure) this.fail(failureInNode(this.server, message, stack));
      return own?.(level, event, fields);
    };
  }

  /** For a stack of the modules that Vite runs. Node has mapped it already if it reads source maps. */
  private inSource(stack: string): string {
    return process.sourceMapsEnabled ? stack : this.server.ssrRewriteStacktrace(stack);
  }

  private fail(failure: Failure): void {
    this.failure = failure;
    showEverywhere(this.server, failure);
  }

  private askPages(): Promise<PageState[]> {
    const { ws } = this.server;
    const states: PageState[] = [];
    let unanswered = ws.clients.size;
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(patience);
        ws.off(STATES_EVENT, onAnswer);
        resolve(states);
      };
      const onAnswer = (answer: unknown): void => {
        if (Array.isArray(answer)) states.push(...answer.filter(isPageState));
        if (--unanswered === 0) finish();
      };
      const patience = setTimeout(finish, unanswered > 0 ? PAGE_PATIENCE_MS : 0);
      ws.on(STATES_EVENT, onAnswer);
      ws.send(STATES_EVENT);
    });
  }

  /** Vite's rule for its own pages, which it does not apply to the sockets of others. */
  private serves(hostname: string): boolean {
    const { allowedHosts, https } = this.server.config.server;
    if (allowedHosts === true || https || cannotBeRebound(hostname)) return true;
    return allowedHosts.some(
      (host) => host === hostname || (host[0] === '.' && `.${hostname}`.endsWith(host)),
    );
  }

  private async close(): Promise<void> {
    await this.relay?.close();
    this.relay = undefined;
  }
}

function isPageState(value: Partial<PageState> | null): value is PageState {
  return Number.isInteger(value?.tick) && typeof value?.base64 === 'string';
}
