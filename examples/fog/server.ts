import type { RelayOptions } from 'retick/server';
import { schema } from './game/gen/core.js';

export const relayOptions: RelayOptions = {
  schema,
  referee: new URL('game/index.ts', import.meta.url),
  telemetry: true,
  hooks: {
    onVerifiedSignal(ctx, { name, data }) {
      if (name === 'Won') ctx.endMatch({ winner: data.slot });
    },
  },
};
