import { adviseOnKey, type KeysOf, nearestName } from '../schema/known-keys.js';
import { closest } from '../schema/suggest.js';
import type { RoomHooks } from './hooks.js';
import { expectKind, SettingsError } from './settings.js';

const HOOKS: KeysOf<RoomHooks> = {
  onRoomCreated: true,
  onRoomLoad: true,
  onRoomData: true,
  onRoomResumed: true,
  onRoomDisposed: true,
  onJoinRequest: true,
  onPlayerJoin: true,
  onPlayerLeave: true,
  onPlayerDisconnect: true,
  onPlayerReconnect: true,
  onInput: true,
  onMessage: true,
  onProperties: true,
  onTick: true,
  onDivergence: true,
  onDesyncReport: true,
  onClientFailure: true,
  onMatchStart: true,
  onMatchEnd: true,
  onVerifiedSignal: true,
  onFinalState: true,
  onRefereeStatus: true,
};
const NAMES = Object.keys(HOOKS) as (keyof RoomHooks)[];
const HOOK_PREFIX = /^(on|should)[A-Z_]/;
const QUESTION_PREFIX = /^(should|can|may|allow|accept|validate)[A-Z_]/;

/** Refuses a hook that would never be called. The object may keep state, and a class may have helpers too. */
export function checkHooks(hooks: RoomHooks = {}): RoomHooks {
  expectKind('hooks', hooks, 'an object');
  for (const name of NAMES)
    if (name in hooks) expectKind(`hooks.${name}`, Reflect.get(hooks, name), 'a function');

  const layers = layersOf(hooks);
  const isInstance = layers.some((layer) => Object.hasOwn(layer, 'constructor'));
  const members = layers.flatMap((layer) => Object.entries(Object.getOwnPropertyDescriptors(layer)));
  for (const [name, { value }] of members) {
    if (Object.hasOwn(HOOKS, name)) continue;
    const [isFunction, looksLikeHook] = [typeof value === 'function', resemblesHook(name)];
    if (!(isInstance ? isFunction && looksLikeHook : isFunction || looksLikeHook)) continue;
    const advice = adviseOnKey(name, NAMES, hookMeantBy(name));
    const ifHelper = isInstance ? ' If it is a helper, give it a name unlike a hook, or a #private one.' : '';
    throw new SettingsError(`hooks has no ${JSON.stringify(name)}. ${advice}${ifHelper}`);
  }
  return hooks;
}

/** An object and its prototypes, without the one that all objects share. */
function layersOf(object: object | null): object[] {
  if (object === null || Object.hasOwn(object, 'isPrototypeOf')) return [];
  return [object, ...layersOf(Object.getPrototypeOf(object) as object | null)];
}

function resemblesHook(name: string): boolean {
  return HOOK_PREFIX.test(name) || closest(name, NAMES) !== undefined;
}

/** A name that asks a question can only mean one of the hooks that answer. */
function hookMeantBy(name: string): string | undefined {
  if (!QUESTION_PREFIX.test(name)) return nearestName(name, NAMES);
  if (/input/i.test(name)) return 'onInput';
  if (/propert/i.test(name)) return 'onProperties';
  if (/message|chat/i.test(name)) return 'onMessage';
  return /join|player|spectat/i.test(name) ? 'onJoinRequest' : undefined;
}
