import { type ECSRunner, EntitiesManager, Prefab, PRNG } from 'retick';
import { MathOps } from 'retick/math';
import { Body, Bounds, Drone, Position, Velocity } from './gen/core.js';
import { CELL_WIDTH, Terrain } from './terrain.js';

const NEST_SPACING = 2 * CELL_WIDTH;
const DRONE = Prefab.create().with(Position).with(Velocity).with(Body).with(Drone);

/** Fills every row that no player may need. A nest's drones get neighbouring rows, so they upload as one range. */
export function setup(runner: ECSRunner): void {
  const terrain = runner.get(Terrain);
  runner.get(Bounds).width = terrain.width;
  for (let z = 0; z < terrain.cellsPerSide; z++) {
    for (let x = 0; x < terrain.cellsPerSide; x++) terrain.grid.materialize({ x, z });
  }
  const nestsPerSide = Math.max(1, Math.floor(terrain.width / NEST_SPACING));
  let dronesLeft = runner.config.maxEntities - 2 * runner.config.maxPlayers;
  for (let nest = nestsPerSide * nestsPerSide; nest > 0; nest--) {
    const drones = Math.floor(dronesLeft / nest);
    buildNest(runner, (nest - 1) % nestsPerSide, Math.floor((nest - 1) / nestsPerSide), drones);
    dronesLeft -= drones;
  }
}

function buildNest(runner: ECSRunner, column: number, row: number, drones: number): void {
  const random = runner.get(PRNG);
  const nestX = (column + 0.4 + 0.2 * random.getFloat()) * NEST_SPACING;
  const nestY = (row + 0.4 + 0.2 * random.getFloat()) * NEST_SPACING;
  const hue = random.getFloat();
  const direction = random.getFloat() < 0.5 ? -1 : 1;
  for (let i = 0; i < drones; i++) {
    const entity = runner.get(EntitiesManager).createEntity(DRONE);
    const distance = 25 + 135 * random.getFloat();
    const angle = 2 * Math.PI * random.getFloat();
    const x = nestX + distance * MathOps.cos(angle);
    const y = nestY + distance * MathOps.sin(angle);
    const radius = 2 + 1.5 * random.getFloat();
    runner.get(Position).set(entity, { x, y, previousX: x, previousY: y });
    runner.get(Body).set(entity, { radius, hue: hue + 0.1 * random.getFloat(), inverseMass: 1 / radius });
    runner.get(Drone).set(entity, { nestX, nestY, orbit: distance * direction });
  }
}
