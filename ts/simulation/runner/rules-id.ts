import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { reservesOf, type Schema } from '../../../schema/model.js';
import { CSystem } from '../compiled/c-system.js';
import { DivergenceSignal } from '../hashing/divergence-signal.js';
import { HashVerificationSystem } from './hash-verification-system.js';
import { PHASE_NAMES } from '../phases/phases.js';
import { isSimulating } from '../phases/schedule.js';
import type { SubsystemClass } from '../phases/subsystem.js';
import type { GameRules } from './options.js';
import { markOf } from './rule-marks.js';

const ID_DIGITS = 16;

/** A page may list these and its referee not. */
const OPTIONAL: readonly unknown[] = [HashVerificationSystem, DivergenceSignal];

/** The same goes for a subsystem that only reads the state. */
function isView({ prototype, methods = {} }: SubsystemClass & { prototype: object }): boolean {
  const writes = [
    ...PHASE_NAMES.filter((hook) => hook in prototype).map(isSimulating),
    ...Object.values(methods).map((method) => 'input' in method),
  ];
  // One that shows nothing may have its hooks as fields, which only an instance has.
  return writes.length > 0 && !writes.includes(true);
}

function digestOf(rule: object): string | undefined {
  if (Object.getPrototypeOf(rule) !== CSystem) return markOf(rule);
  const { module, systemName } = rule as typeof CSystem;
  return `${module.sourceDigest} ${systemName}`;
}

/** 16 hex digits that name the code of a game's rules. Undefined unless a build tool has vouched for all of it. */
export function rulesIdOf(game: GameRules & { readonly schema?: Schema }): string | undefined {
  const { systems, subsystems = [], signals = [], setup, schema } = game;
  const digestsOf = (rules: readonly unknown[]): (string | undefined)[] =>
    rules
      .filter((rule) => !OPTIONAL.includes(rule))
      .map((rule) => (typeof rule === 'function' ? digestOf(rule) : undefined));
  const parts = [
    digestsOf(systems),
    digestsOf(subsystems.filter((Kind) => typeof Kind !== 'function' || !isView(Kind))),
    digestsOf(signals.filter((Kind) => typeof Kind !== 'function' || !('schemaName' in Kind))).sort(),
    digestsOf(setup ? [setup] : []),
  ];
  const digests = parts.flat();
  if (digests.length === 0 || digests.includes(undefined)) return undefined;
  // The schema's hash leaves these out, but they decide when a table or a list is full.
  const reserves = schema ? reservesOf(schema) : [];
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify([...parts, ...reserves])))).slice(0, ID_DIGITS);
}
