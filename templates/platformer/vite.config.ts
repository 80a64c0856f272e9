import retick from 'retick/vite';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [retick({ schema: 'src/game/ecs.yaml', relay: 'src/relay.ts' })],
});
