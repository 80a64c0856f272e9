import { DebugPanel } from 'retick/debug';
import { scripted } from './support.js';

const { runner, orders, tick } = await scripted();
new DebugPanel(runner);
tick(() => {
  for (let row = 0; row < 60; row++) orders.push({ id: 100 + row, cost: row / 4, route: [row, -1] });
});
document.title = 'ready';
