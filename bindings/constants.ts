// V8 builds a typed array's address into a loop, and calls WebAssembly directly, only where it can take them for
// constants. That halves the time of a system. No field of an instance is a constant to it, but a property of a
// prototype is. So while a world is the only one open, its values stand on their classes, in place of getters.

/** How many ticks a world runs alone before a value becomes a constant. */
export const Wait = { none: 1, untilCompiled: 256, forever: Infinity } as const;

interface Entry {
  readonly read: () => object;
  readonly waitTicks: number;
}

const open = new Set<object>();
const forgetting = new FinalizationRegistry<object>(close);
/** A world counts as open for as long as any of its objects can be reached. */
const owners = new WeakMap<object, Constants>();
const hiddenGetters: [prototype: object, name: string, getter: PropertyDescriptor | undefined][] = [];
let ticksAlone = 0;

function replace(prototype: object, name: string, property: PropertyDescriptor | undefined): void {
  // Redefining it in place would leave the prototype a hash table.
  Reflect.deleteProperty(prototype, name);
  if (property) Object.defineProperty(prototype, name, property);
}

function publish(target: object, values: object): void {
  const prototype = Object.getPrototypeOf(target) as object;
  for (const [name, value] of Object.entries(values) as [string, unknown][]) {
    hiddenGetters.unshift([prototype, name, Object.getOwnPropertyDescriptor(prototype, name)]);
    replace(prototype, name, { value, configurable: true });
  }
}

/** Gives an object its values as its own, so that those of a later world do not show through. */
function keep(target: object, values: object): void {
  for (const [name, value] of Object.entries(values) as [string, unknown][])
    Object.defineProperty(target, name, { value });
}

function withdraw(): void {
  ticksAlone = 0;
  for (const hidden of hiddenGetters.splice(0)) replace(...hidden);
}

function close(token: object): void {
  if (open.delete(token)) withdraw();
}

/** Those objects of one world whose getters can be constants. Every instance of their classes must be added. */
export class Constants {
  private readonly entries = new Map<object, Entry>();
  private readonly token = {};

  constructor() {
    withdraw();
    open.add(this.token);
    forgetting.register(this, this.token);
  }

  /** `target` is its world's only instance of its class, and `read` gives what its getters always will. */
  add(target: object, read: () => object, waitTicks: number): void {
    if (!open.has(this.token)) return keep(target, read());
    owners.set(target, this);
    this.entries.set(target, { read, waitTicks });
    if (ticksAlone >= waitTicks) publish(target, read());
  }

  beforeTick(): void {
    if (ticksAlone === Wait.untilCompiled || open.size > 1 || !open.has(this.token)) return;
    ticksAlone++;
    for (const [target, { read, waitTicks }] of this.entries)
      if (waitTicks === ticksAlone) publish(target, read());
  }

  /** The objects stay usable. If a game has frozen one, the world has to count as open until it is collected. */
  close(): void {
    const targets = [...this.entries];
    if (targets.some(([target]) => !Object.isExtensible(target))) return;
    close(this.token);
    for (const [target, { read }] of targets) keep(target, read());
    this.entries.clear();
  }
}
