import { checkOptionKeys } from '../../../bindings/check-options.js';
import { isReference, newArray } from '../../../bindings/columns.js';
import { RetickError } from '../../../bindings/errors.js';
import { describeUnknownKey } from '../../../schema/known-keys.js';
import { valueAt } from '../../../schema/members.js';
import type { FieldSchema, ScalarType } from '../../../schema/model.js';
import type { AddRPC } from '../inputs/input.js';
import { computeStateHash } from '../state/state-hash.js';
import type { Class } from '../world/injection.js';
import { placeInSchema, type World } from '../world/world.js';
import type { ReadingMethod, Subsystem, SubsystemClass, WritingMethod } from './subsystem.js';

export type Method = (...args: unknown[]) => unknown;

type Signature = Partial<ReadingMethod & WritingMethod>;

function refuseArguments(label: string, problem: string): never {
  throw new RetickError('BadArguments', `${label} ${problem}.`);
}

function fitsInteger(value: unknown, type: ScalarType): boolean {
  if (isReference(type)) return Number.isInteger(value) || typeof value === 'bigint';
  return typeof value === 'number' && newArray(type, 1).fill(value)[0] === value;
}

/** Those of an array of structs, with the arrays inside it. */
function elementsOf(value: unknown): unknown[] {
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  return isList ? Array.from(value as ArrayLike<unknown>).flatMap(elementsOf) : [value];
}

function fits(given: unknown, { type, length, variable, within }: FieldSchema): boolean {
  const value = within && Array.isArray(given) ? elementsOf(given) : given;
  if (variable?.kind === 'string' && typeof value === 'string') return true;
  const fitsOne = (element: unknown): boolean =>
    type === 'bool' && (length === undefined || (within && typeof element === 'boolean'))
      ? typeof element === 'boolean'
      : type === 'float32' || type === 'float64'
        ? Number.isFinite(element)
        : fitsInteger(element, type);
  if (length === undefined) return fitsOne(value);
  const list = value as ArrayLike<unknown> | null;
  return (
    typeof list === 'object' && list !== null && list.length <= length && Array.from(list).every(fitsOne)
  );
}

/** An optional value, or the length or flag that follows from the field before it. */
function mayBeLeftOut(fields: readonly FieldSchema[], index: number): boolean {
  const flag = `${fields[index].name.split('.')[0]}Present`;
  return (
    fields.some(({ variable }) => variable?.countField === flag) || fields[index - 1]?.variable !== undefined
  );
}

/** A runner's subsystems: one of each class, in the order they were first listed. */
export class Subsystems implements Iterable<Subsystem> {
  private readonly byName = new Map<string, Subsystem>();

  /** @internal */
  constructor(
    private readonly world: World,
    private readonly addRPC: AddRPC,
    private readonly development: boolean,
  ) {}

  /** @internal */
  register(Kind: SubsystemClass): void {
    const subsystem = this.world.get(Kind);
    const { name } = subsystem;
    if (typeof name !== 'string' || (this.byName.get(name) ?? subsystem) !== subsystem) {
      throw new RetickError('BadSubsystem', `${Kind.name} needs a \`name\` that no other subsystem has.`);
    }
    const missing = Object.keys(Kind.methods ?? {}).find(
      (method) => typeof Reflect.get(subsystem, method) !== 'function',
    );
    if (missing !== undefined)
      throw new RetickError(
        'UnknownMethod',
        `${Kind.name}.methods lists ${missing}, which it does not have.`,
      );
    for (const [method, signature] of Object.entries(Kind.methods ?? {}))
      checkOptionKeys<Signature>(`${Kind.name}.methods.${method}`, signature, { args: true, input: true });
    this.byName.set(name, subsystem);
  }

  [Symbol.iterator](): Iterator<Subsystem> {
    return this.byName.values();
  }

  /** By class or by name. */
  find<T extends Subsystem>(Kind: Class<T>): T | undefined;
  find(name: string): Subsystem | undefined;
  find(wanted: string | Class<Subsystem>): Subsystem | undefined {
    return typeof wanted === 'string'
      ? this.byName.get(wanted)
      : [...this].find((subsystem) => subsystem instanceof wanted);
  }

  /**
   * Calls one of a subsystem's `methods`, as a console or a script would. One that reads returns its result.
   * One that changes state is sent as an input, and runs on every client when its tick comes.
   */
  dispatch(name: string, method: string, ...args: unknown[]): unknown {
    const subsystem = this.byName.get(name);
    if (!subsystem) {
      throw new RetickError(
        'UnknownSubsystem',
        `No subsystem is named ${JSON.stringify(name)}. There are: ${[...this.byName.keys()].join(', ') || 'none'}.`,
      );
    }
    const { methods = {} } = subsystem.constructor as SubsystemClass;
    if (!Object.hasOwn(methods, method)) {
      throw new RetickError(
        'UnknownMethod',
        `${name} has no method ${JSON.stringify(method)}. It has: ${Object.keys(methods).join(', ') || 'none'}.`,
      );
    }
    const signature = methods[method];
    if ('input' in signature) return this.send(`${name}.${method}`, signature, args);
    return this.call(subsystem, method, signature, args);
  }

  private call(
    subsystem: Subsystem,
    method: string,
    { args: types }: ReadingMethod,
    args: unknown[],
  ): unknown {
    const label = `${subsystem.name}.${method}`;
    const given = args.map((arg) => typeof arg).join(', ');
    if (given !== types.join(', ')) refuseArguments(label, `takes (${types.join(', ')}), not (${given})`);
    const hashBefore = this.development && computeStateHash(this.world.core.buffer);
    const result = (Reflect.get(subsystem, method) as Method).apply(subsystem, args);
    if (hashBefore && hashBefore !== computeStateHash(this.world.core.buffer)) {
      throw new RetickError(
        'WrongPhase',
        `${label} changed the state on this client alone. Declare it with \`input\`, so that it travels.`,
      );
    }
    return result;
  }

  private send(label: string, { input }: WritingMethod, args: unknown[]): void {
    const { schema } = this.world;
    const { fields } = schema.inputs[placeInSchema(schema, 'inputs', input)];
    const [data = {}] = args as [Readonly<Record<string, unknown>> | null | undefined];
    if (args.length > 1 || typeof data !== 'object' || data === null) {
      refuseArguments(label, `takes one object, with the fields of ${input.schemaName}`);
    }
    const extra = describeUnknownKey(
      label,
      data,
      Object.fromEntries(fields.map(({ name }) => [name.split('.')[0], true])),
    );
    if (extra !== undefined) throw new RetickError('BadArguments', extra);
    const wrong = fields.find((field, index) =>
      valueAt(data, field.name) === undefined
        ? !mayBeLeftOut(fields, index)
        : !fits(valueAt(data, field.name), field),
    );
    if (wrong)
      refuseArguments(
        label,
        `needs ${wrong.name} as ${wrong.type}${wrong.length ? `[${wrong.length}]` : ''}`,
      );
    this.addRPC(input, data);
  }
}
