import { RetickError } from '../../../bindings/errors.js';

export type Class<T extends object = object> = abstract new (...args: never[]) => T;

/** A decorator for a class, under TypeScript's `experimentalDecorators` or the standard ones. */
export type InjectableDecorator = (target: Class, context?: unknown) => void;

const PARAMETER_TYPES = 'design:paramtypes';

interface MetadataApi {
  metadata?: (key: string, value: unknown) => (target: object) => void;
  getMetadata?: (key: string, target: object) => unknown;
}

const reflect = Reflect as MetadataApi;
const recorded = new WeakMap<object, unknown>();

function record(key: string, value: unknown): (target: object) => void {
  return (target) => {
    if (key === PARAMETER_TYPES) recorded.set(target, value);
  };
}

/**
 * TypeScript hands a constructor's types to `Reflect.metadata`, if there is one, after it calls a decorator's
 * factory and before it applies the decorator. We stand in for just that moment, so that games need no
 * polyfill and one that loads `reflect-metadata` later finds `Reflect` as it was.
 */
export function injectable(): InjectableDecorator {
  reflect.metadata ??= record;
  return () => {
    if (reflect.metadata === record) delete reflect.metadata;
  };
}

function declaredDependencies(Dependent: Class): unknown {
  for (let kind: object | null = Dependent; kind; kind = Object.getPrototypeOf(kind) as object | null) {
    if (Object.hasOwn(kind, 'inject')) return (kind as { readonly inject: unknown }).inject;
    if (recorded.has(kind)) return recorded.get(kind);
  }
  return reflect.getMetadata?.(PARAMETER_TYPES, Dependent) ?? [];
}

/** What TypeScript records for a type that is no class of the game's or the engine's. */
const NOT_INJECTABLE: readonly unknown[] = [Object, Function, Number, String, Boolean, Array];

export function dependenciesOf(Dependent: Class): readonly Class[] {
  const declared = declaredDependencies(Dependent);
  if (!Array.isArray(declared) || declared.length < Dependent.length) {
    throw new RetickError(
      'BadDependency',
      `${Dependent.name} takes ${Dependent.length} constructor arguments, and Retick cannot tell what they are. ` +
        'List their classes in `static inject = […]`, or decorate it with @ECSSystem() and build with the ' +
        "retick/vite plugin or TypeScript's emitDecoratorMetadata.",
    );
  }
  const bad = declared.findIndex(
    (dependency) => typeof dependency !== 'function' || NOT_INJECTABLE.includes(dependency),
  );
  if (bad >= 0) {
    throw new RetickError(
      'BadDependency',
      `Argument ${bad + 1} of ${Dependent.name}'s constructor is not a class that can be injected. ` +
        'An interface, an `import type` or an import cycle can cause this.',
    );
  }
  return declared as Class[];
}
