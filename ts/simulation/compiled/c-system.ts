import { CoreGame, type SystemInstance } from '../../../bindings/compiled/game.js';
import { RetickError } from '../../../bindings/errors.js';
import { DataStore } from '../data/data-store.js';
import type { IECSSystem } from '../phases/system.js';
import { WorldService, type World } from '../world/world.js';

/** A game's C systems and the core, as `retick build` linked them. */
export interface CompiledModule {
  readonly schemaHash: string;
  /** Names the build of the core that is inside. */
  readonly coreDigest: string;
  /** Names the game's C sources, whatever compiled them. */
  readonly sourceDigest: string;
  readonly base64: string;
}

class SharedGame extends WorldService {
  readonly game = CoreGame.of(this.world.core, this.world.config.fps);

  constructor(world: World) {
    super(world);
    const { arrays, guard } = world.get(DataStore);
    // A stray write in C is then found as one in TypeScript is.
    for (const [index, copy] of this.game?.lendData(arrays).entries() ?? []) guard.add(arrays[index], copy);
  }
}

/** The base of each class that `retick build` generates. List it among the `systems` like any other. */
export abstract class CSystem extends WorldService implements IECSSystem {
  declare static readonly module: CompiledModule;
  /** The name in its `RT_SYSTEM`. */
  declare static readonly systemName: string;
  private readonly game: CoreGame;
  private readonly instance: SystemInstance;

  constructor(world: World) {
    super(world);
    const { systemName } = new.target;
    // A generated class is known to the build's id by its C sources alone.
    if (Object.getPrototypeOf(new.target) === CSystem && 'runIf' in new.target) {
      throw new RetickError(
        'BadSystem',
        `Give the C system ${systemName} its runIf in a class that extends it, and list that class.`,
      );
    }
    const { game } = world.get(SharedGame);
    if (!game?.has(systemName)) {
      throw new RetickError(
        'BadSystem',
        `The C system ${systemName} is not in this runner's module. List one from the same build in \`systems\`.`,
      );
    }
    this.game = game;
    this.instance = game.create(systemName);
  }

  update(): void {
    this.game.update(this.instance);
  }
}
