import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AbstractInputProvider, EntitiesManager, LocalInputProvider, Prefab, type ECSRunner } from 'retick';
import { system } from './harness.js';
import { Bag, createRunner, Draft, Order, Ordered, Queue } from './values/gen/core.js';

interface Units {
  readonly units: ArrayLike<number>;
  readonly unitsLength: number;
  readonly goal: number;
  readonly goalPresent: boolean;
}

const shown = ({ units, unitsLength, goal, goalPresent }: Units): unknown[] => [
  Array.from(units).slice(0, unitsLength),
  goalPresent ? goal : undefined,
];

async function firstTick(update: (tick: number, runner: ECSRunner) => void = () => {}) {
  const inputProvider = new LocalInputProvider();
  const runner = await createRunner({ systems: [system(update)], inputProvider, config: { maxEntities: 8 } });
  return { runner, inputProvider, entities: runner.get(EntitiesManager) };
}

async function received(
  Kind: typeof Order | typeof Draft,
  send: (game: Awaited<ReturnType<typeof firstTick>>) => void,
) {
  let seen: unknown[] = [];
  const game = await firstTick((tick, runner) => {
    seen = shown(runner.get(AbstractInputProvider).collectTickRPCs(tick, Kind)[0].data);
  });
  send(game);
  game.runner.step();
  return seen;
}

/** Each way to give the engine an object of values, and what then comes out. */
const ROUTES: Record<string, (values: object) => Promise<unknown[]>> = {
  addRPC: (values) => received(Order, ({ runner }) => runner.addRPC(Order, values)),
  emitServerEvent: (values) =>
    received(Draft, ({ inputProvider }) => inputProvider.emitServerEvent(Draft, values)),
  async emit(values) {
    let seen: unknown[] = [];
    const { runner } = await firstTick((tick, game) =>
      game.get(Ordered).emit(tick, { units: [], ...values }),
    );
    runner.get(Ordered).Verified.subscribe(({ data }) => (seen = shown(data)));
    runner.step();
    return seen;
  },
  async set(values) {
    const { runner, entities } = await firstTick();
    runner.get(Bag).set(entities.createEntity(), values);
    return shown(runner.get(Bag).getCursor(0));
  },
  async 'Prefab.with'(values) {
    const { runner, entities } = await firstTick();
    entities.spawn(Prefab.create().with(Bag, values), 2);
    return shown(runner.get(Bag).getCursor(1));
  },
};

for (const [route, give] of Object.entries(ROUTES)) {
  test(`${route}: a length follows from its list, and a flag from its value`, async () => {
    assert.deepEqual(await give({ units: [1, 2, 3], goal: 0 }), [[1, 2, 3], 0]);
    assert.deepEqual(await give({ units: Uint16Array.of(1, 2, 0, 0) }), [[1, 2, 0, 0], undefined]);
    assert.deepEqual(await give({ units: undefined, goal: undefined }), [[], undefined]);
  });

  test(`${route}: a length that is given takes the start of the list, in either order`, async () => {
    const units = Uint16Array.of(1, 2, 0, 0);
    assert.deepEqual(await give({ units, unitsLength: 2, goal: 5, goalPresent: false }), [[1, 2], undefined]);
    assert.deepEqual(await give({ unitsLength: 0, units, goalPresent: true, goal: 5 }), [[], 5]);
    await assert.rejects(give({ units: [1, 2], unitsLength: 3 }), {
      code: 'BadValue',
      message: /\.units has 2 elements, but unitsLength is 3/,
    });
  });

  test(`${route}: a misspelt field is refused with the nearest name`, async () => {
    await assert.rejects(give({ goal: 1, unit: [1] }), {
      code: 'NoSuchField',
      message: /has no "unit"\. Did you mean "units"\?/,
    });
    await assert.rejects(give({ toString: 1 }), { code: 'NoSuchField', message: /It has units, / });
  });
}

test("assigning to a cursor's or a singleton's list sets its length, which can then be changed", async () => {
  const { runner, entities } = await firstTick();
  const cursor = runner.get(Bag).getCursor(entities.createEntity(Prefab.create().with(Bag)));
  for (const record of [cursor, runner.get(Queue)]) {
    Object.assign(record, { units: [4, 5, 6], goal: 7 });
    assert.deepEqual(shown(record), [[4, 5, 6], 7]);
    record.unitsLength = 1;
    assert.deepEqual(shown(record), [[4], 7]);
  }
  runner.get(Bag).set(0, { friends: [0] });
  assert.equal(cursor.friendsLength, 1);
  runner.get(Bag).set(entities.createEntity(), cursor);
  assert.deepEqual(shown(runner.get(Bag).getCursor(1)), [[4], 7]);
});

test("a misspelt option of a query or of a subsystem's method is refused", async () => {
  const { entities } = await firstTick();
  assert.throws(() => entities.query([], { excludes: [Bag] } as object), {
    code: 'UnknownOption',
    message: /Did you mean "exclude"\?/,
  });
  class Orders {
    static readonly methods = { order: { inputs: Order } };
    readonly name = 'orders';
    order(): void {}
  }
  await assert.rejects(createRunner({ systems: [], subsystems: [Orders as never] }), {
    code: 'UnknownOption',
    message: /Did you mean "input"\?/,
  });
});

test('dispatch takes a list without its length', async () => {
  class Orders {
    static readonly methods = { order: { input: Order } };
    readonly name = 'orders';
    seen: unknown[] = [];
    order(data: Units): void {
      this.seen = shown(data);
    }
  }
  const runner = await createRunner({ systems: [], subsystems: [Orders] });
  assert.throws(() => runner.subsystems.dispatch('orders', 'order', { unit: [1] }), /Did you mean "units"/);
  runner.subsystems.dispatch('orders', 'order', { units: [1, 2] });
  runner.step();
  assert.deepEqual(runner.get(Orders).seen, [[1, 2], undefined]);
});
